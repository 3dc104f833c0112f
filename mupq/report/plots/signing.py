"""How the cost of signing is spread. Each retry shows as a further bar to the right."""

import math
import statistics
from collections import Counter

from mupq.report.cells import who
from mupq.report.plots.sheet import (
    COLOURS,
    MARGIN,
    QUIET,
    ROW,
    WIDTH,
    Sheet,
    fastest,
    log_ticks,
    short,
    text_width,
)
from mupq.report.view import View

_BINS = 140
_HEADINGS = 14
_COUNTS = 34  # the width of the column of n
_LOWEST_BAR, _TALLEST_BAR = 0.14, 0.86  # of a row
_EXPLANATION = (
    "A histogram for each scheme's fastest implementation. The smallest bars are enlarged, so that "
    "one retry shows. The triangle is the mean."
)


def signing_cost(view: View, about: str) -> Sheet | None:
    rows = [(r, median) for r, median in fastest(view, "sign") if len(r.speed["sign"]) > 1]
    if not rows:
        return None
    shown = {id(result) for result, _ in rows}
    view = view.only(lambda result: id(result) in shown)
    body = _HEADINGS + len(rows) * ROW + 30
    sheet = Sheet("signing-cost", f"Spread of signing cost{about}", view, body, (), _EXPLANATION)
    names = [short(" / ".join(who(result))) for result, _ in rows]
    top, left = sheet.top + _HEADINGS, MARGIN + max(map(text_width, names)) + 6
    width = WIDTH - MARGIN - _COUNTS - left
    sheet.row_names(left - 5, top, names)
    counts = ["n", *(f"{len(result.speed['sign']):,}" for result, _ in rows)]
    sheet.row_names(WIDTH - MARGIN, top - ROW, counts, color=QUIET)
    label = f"{view.run.counter.unit} of one signature, over the row's median (log scale)"
    sheet.text(left + width / 2, top + len(rows) * ROW + 19, label, ha="center")

    low = min(0.9, *(max(min(r.speed["sign"]), 1) / median for r, median in rows)) / 1.1
    high = max(2.0, *(max(r.speed["sign"]) / median for r, median in rows)) * 1.1
    axes = sheet.row_axes(left, top, width, len(rows))
    axes.set(xscale="log", xlim=(low, high))
    log_ticks(axes.xaxis, low, high, most=12, suffix="x")

    step = math.log(high / low) / _BINS
    xs: list[float] = []
    ys: list[float] = []
    for row, (result, median) in enumerate(rows):
        bins = Counter(round(math.log(max(s, 1) / median) / step) for s in result.speed["sign"])
        tallest = max(bins.values())
        for index, count in sorted(bins.items()):
            height = max(_LOWEST_BAR, _TALLEST_BAR * count / tallest)
            xs += [math.exp(index * step)] * 2 + [math.nan]
            ys += [row + 0.45, row + 0.45 - height, math.nan]
    axes.plot(xs, ys, color=COLOURS[0], linewidth=0.85 * width / _BINS, solid_capstyle="butt")
    means = [statistics.fmean(result.speed["sign"]) / median for result, median in rows]
    axes.plot(means, range(len(rows)), "v", color=COLOURS[1], markersize=3, markeredgewidth=0)
    return sheet
