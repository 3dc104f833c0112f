"""Speed-up over the baseline: a row for each parameter set, a panel for each operation."""

from mupq.report.cells import keys, who
from mupq.report.plots.sheet import (
    MARGIN,
    QUIET,
    ROW,
    WIDTH,
    Sheet,
    log_ticks,
    series,
    short,
    text_width,
)
from mupq.report.view import View

_GAP = 12
_HEADINGS = 24


def speed_ups(view: View, about: str) -> Sheet | None:
    operations = keys(each.speed for each in view.run.results)
    rows: dict[str, int] = {}
    points: dict[str, dict[str, list[tuple[float, int]]]] = {}  # by implementation and operation
    for result in view.run.results:
        for operation in operations if view.baseline_of(result) is not result else ():
            if ratio := view.speed_up(result, operation):
                row = rows.setdefault(who(result)[0], len(rows))
                its_points = points.setdefault(result.implementation, {})
                its_points.setdefault(operation, []).append((ratio, row))
    if not rows:
        return None

    legend = sorted(points)
    title = f"Speed-up over {view.baseline_name()} in {view.run.counter.unit}{about}"
    explanation = "Each point is the baseline's median over the implementation's, on a log scale."
    body = _HEADINGS + len(rows) * ROW + 20
    sheet = Sheet("speed-up", title, view, body, legend, explanation)
    names, top = [short(name) for name in rows], sheet.top + _HEADINGS
    left = MARGIN + max(map(text_width, names)) + 6
    sheet.row_names(left - 5, top, names)

    ratios = [1.0, *(x for each in points.values() for some in each.values() for x, _ in some)]
    spare = max(max(ratios) / min(ratios), 4) ** 0.07
    low, high = min(ratios) / spare, max(ratios) * spare
    width = (WIDTH - MARGIN - left + _GAP) / len(operations) - _GAP
    for panel, operation in enumerate(operations):
        x = left + panel * (width + _GAP)
        axes = sheet.row_axes(x, top, width, len(rows))
        heading = top - (19 if len(rows) > 25 else 9)
        sheet.text(x + width / 2, heading, short(operation), ha="center", weight="bold")
        axes.set(xscale="log", xlim=(low, high))
        log_ticks(axes.xaxis, low, high, most=6, suffix="x")
        axes.axvline(1, color=QUIET, linewidth=0.7)
        for index, implementation in enumerate(legend):
            if some := points[implementation].get(operation):
                axes.plot(*zip(*some, strict=True), **series(index))
    return sheet
