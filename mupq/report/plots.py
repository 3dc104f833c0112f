"""The plots of a report: speed-ups, cost against size, and the spread of signing cost."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq.errors import UsageError
from mupq.kinds import DEFAULT_KIND, stored_kind
from mupq.report import labelling
from mupq.report.labels import on_chip
from mupq.report.model import (
    FLAG_MARK,
    are_ciphers,
    build_marked,
    first_names,
    flagged,
    is_cipher,
    is_flagged,
    is_weak,
    keys,
    mean_size,
)
from mupq.report.output import write_whole
from mupq.report.sheet import (
    ALONE,
    COLOURS,
    FONT,
    QUIET,
    ROW,
    Form,
    Sheet,
    fastest,
    log_ticks,
    series,
    short,
    styled,
    text_width,
)
from mupq.report.view import Cost, View, by_kind, is_withheld, transmitted
from mupq.stats import is_of_kernels
from mupq.store import Result

SUFFIXES = ("svg", "pdf", "png")
_GAP = 12
_MAX_PANELS = 4  # side by side
_HEADINGS = 24
_MIN_PANEL = 70
_OVERHANG = 9  # of the last tick's label
_TICK_LABELS, _ABOVE, _BELOW = 28, 16, 25
_FEW_POINTS = 40
_MAX_GROWTH = 16  # times that a panel is made taller for its names
_NAME_SIZE = 5.8
_BINS = 140
_SPREAD_HEADINGS = 14
_COUNTS = 34  # the width of the column of n
_MIN_BAR, _MAX_BAR = 0.14, 0.86  # of a row
_SPREAD_EXPLANATION = (
    "A histogram for each scheme's fastest implementation. The smallest bars are enlarged, so that "
    "one retry shows. The triangle is the mean, and the line through it its interval."
)


def of(seen: Sequence[View]) -> Iterator[Sheet]:
    """Draw each run's plots apart, so that no axis holds two units. Skip those without data."""
    for place, view in enumerate(seen, 1):
        run = f"-{place}-{view.run.machine.board}" if len(seen) > 1 else ""
        for kind, suffix, [part] in by_kind([view]):
            for draw in PLOTS.values():
                with styled():
                    sheet = draw(part, f"{suffix}: {view.label}")
                if sheet:
                    ending = ("" if kind is DEFAULT_KIND else f"-{kind.name}") + run
                    sheet.name += re.sub(r"[^A-Za-z0-9+_-]", "_", ending)[:100]
                    yield sheet


def inline(sheets: Iterable[Sheet]) -> list[tuple[str, str]]:
    """Return each plot's title and SVG element."""
    return [(sheet.title, "<svg" + sheet.svg().partition("<svg")[2]) for sheet in sheets]


def write(
    sheets: Iterable[Sheet], directory: Path, suffixes: Sequence[str] = SUFFIXES
) -> list[Path]:
    """Write each plot in each format. All are drawn first, so that a failure changes no file."""
    files = {
        directory / f"{sheet.name}.{end}": sheet.svg().encode() if end == "svg" else sheet.file(end)
        for sheet in sheets
        for end in suffixes
    }
    directory.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        write_whole(path, content)
    return list(files)


def speed_ups(
    view: View, about: str, operations: Sequence[str] = (), form: Form = ALONE
) -> Sheet | None:
    """Plot the speed-ups: a row for each parameter set, a panel for each operation.

    Kernels are many, and of few sets, so there the two change places.
    """
    operations = operations or keys(each.speed for each in view.run.results)
    rows: dict[str, int] = {}
    panels: dict[str, dict[str, list[tuple[float, int]]]] = {}  # the points, by implementation
    withheld = []
    for result in view.run.results:
        for operation in operations if view.baseline_of(result) is not result else ():
            row, panel = form.scheme(result), form.rename(operation)
            if is_of_kernels(result):
                row, panel = panel, row
            points = panels.setdefault(panel, {})
            if is_withheld(result, view.baseline_of(result), operation):
                withheld.append(f"{result.label} {operation}")
            elif ratio := view.speed_up(result, operation):
                point = ratio, rows.setdefault(row, len(rows))
                points.setdefault(form.implementation(result), []).append(point)
    if not rows:
        return None
    alone = [
        f"{form.scheme(each)}/{form.implementation(each)}"
        for each in view.run.results
        if each.speed and not view.baseline_of(each)
    ]

    legend = sorted(keys(panels.values()))
    figure = "median" if all(map(is_of_kernels, view.run.results)) else "mean"
    title = f"Speed-up of {figure}s over {view.baseline_name()} in {view.run.counter.unit}{about}"
    explanation = (
        f"Each point is the baseline's {figure} over the implementation's, on a log scale."
    )
    if alone:
        explanation += f" Not shown, for lack of a baseline: {first_names(alone)}."
    if withheld:
        explanation += f" {FLAG_MARK} Withheld for a flag: {', '.join(withheld)}."
    names = [short(name) for name in rows]
    left = form.margin + max(map(text_width, names)) + 6
    room = _room(form, left + _OVERHANG * form.bare) + _GAP
    across = min(len(panels), _MAX_PANELS, max(1, int(room / (_MIN_PANEL + _GAP))))
    headings = _HEADINGS if len(rows) > 25 or not form.bare else 13
    band = headings + len(rows) * ROW + (14 if form.bare else 20)
    body = band * math.ceil(len(panels) / across)
    sheet = Sheet("speed-up", title, view, body, legend, explanation, form)

    ratios = [1.0, *(x for each in panels.values() for some in each.values() for x, _ in some)]
    spare = max((max(ratios) / min(ratios)) ** 0.07, 1.025)
    low, high = min(ratios) / spare, max(ratios) * spare
    width = room / across - _GAP
    for place, (panel, points) in enumerate(panels.items()):
        x = left + place % across * (width + _GAP)
        top = sheet.top + headings + place // across * band
        if x == left:
            sheet.row_names(left - 5, top, names)
        axes = sheet.row_axes(x, top, width, len(rows))
        heading = top - (19 if len(rows) > 25 else 8)
        sheet.text(x + width / 2, heading, short(panel), ha="center", weight="bold")
        axes.set(xscale="log", xlim=(low, high))
        log_ticks(axes.xaxis, low, high, width, suffix="x")
        axes.axvline(1, color=QUIET, linewidth=0.7)
        for index, implementation in enumerate(legend):
            if some := points.get(implementation):
                axes.plot(*zip(*some, strict=True), **series(index))
    return sheet


def _room(form: Form, taken: float) -> float:
    """Return the width that is left for the axes."""
    if (room := form.width - form.margin - taken) < _MIN_PANEL:
        raise UsageError("the names leave no room for the plot", "shorten them, or widen it")
    return room


@dataclass(frozen=True)
class _Point:
    result: Result
    size: int
    cost: Cost
    is_flagged: bool


def cost_against_size(
    view: View, about: str, operations: Sequence[str] = (), form: Form = ALONE
) -> Sheet | None:
    """Plot each operation's cost against the bytes that are transmitted, or a cipher's code."""
    results = view.run.results
    panels = {
        operation: points
        for operation in operations or keys(each.speed for each in results)
        if (points := _points(view, operation))
    }
    if not panels:
        return None
    families = list(dict.fromkeys(_family(p.result) for each in panels.values() for p in each))
    sent = " + ".join(n.replace("-", " ") for n in keys(map(transmitted, results)))
    if are_ciphers(results):
        sent = "flash" if on_chip(view.run) else "code size"
    explanation = "Each point is a scheme's fastest implementation, on log scales."
    if any(point.cost.interval for points in panels.values() for point in points):
        explanation += " A bar is the 95% interval of a mean."
    varying = (each for each in results if _bytes_sent(each) != sum(transmitted(each).values()))
    if taken := keys(
        ["its mean" if r.signature_lengths else "that of KAT count 0"] for r in varying
    ):
        explanation += f" A signature of varying length counts as {', or '.join(taken)}."
    if any(is_weak(each.security) for each in results):
        explanation += " Hollow points are the sets marked (!)."
    if any(point.is_flagged for points in panels.values() for point in points):
        explanation += f" Ringed points are the figures marked {FLAG_MARK}."
    # The notes on samples and flags are about the points, and not about the slower code.
    shown = {id(point.result) for points in panels.values() for point in points}
    view = view.only(lambda result: id(result) in shown)
    left = form.margin + _TICK_LABELS
    width = _room(form, left + _OVERHANG * form.bare)
    laid_out = {operation: _laid_out(points, width, form) for operation, points in panels.items()}
    body = sum(_ABOVE + panel.height + _BELOW for panel in laid_out.values())
    legend = () if form.bare else families  # the names say as much
    title = f"Cost against size{about}"
    sheet = Sheet("cost-and-size", title, view, body, legend, explanation, form)
    top = sheet.top
    for operation, panel in laid_out.items():
        top += _ABOVE
        heading = f"{short(form.rename(operation))} ({view.run.counter.unit})"
        sheet.text(left, top - 8, heading, weight="bold")
        sheet.text(left + width / 2, top + panel.height + 18, f"{sent} (bytes)", ha="center")
        _draw(sheet, (left, top), panel, families, _name_size(form))
        top += panel.height + _BELOW
    return sheet


def _points(view: View, operation: str) -> list[_Point]:
    return [
        _Point(result, size, cost, is_flagged(result, "speed", operation))
        for result, cost in fastest(view, operation)
        if (size := _code_bytes(view, result) if is_cipher(result.kind) else _bytes_sent(result))
    ]


def _code_bytes(view: View, result: Result) -> int:
    if not (code := result.code_size):
        return 0
    return code.flash if on_chip(view.run) else code.total


def _bytes_sent(result: Result) -> int:
    """Add up what is transmitted, with a real signature's length in place of its bound."""
    sizes = dict(transmitted(result))
    if (real := mean_size(result, "signature") or result.signature_seen) and "signature" in sizes:
        sizes["signature"] = round(real)
    return sum(sizes.values())


def _family(result: Result) -> str:
    """Name a result's series: its NIST round's group (snova-r3), else its name's stem (ml-dsa)."""
    rounds = (group for group in result.groups if re.search(r"-r\d+$", group))
    stem = re.match(r"(?:[a-z]{1,3}-(?=[a-z]{3}))?[a-z]+", result.scheme)
    return next(rounds, stem[0] if stem else "other")


@dataclass(frozen=True)
class _Panel:
    """One operation's points, laid out. Places are from the panel's top left."""

    points: Sequence[_Point]
    sizes: tuple[float, float]  # the limits of the axes
    costs: tuple[float, float]
    width: float
    height: float
    labels: Sequence[labelling.Label]


def _laid_out(points: Sequence[_Point], width: float, form: Form) -> _Panel:
    """Make a panel as tall as it must be for every point to have its name."""
    highs = (p.cost.interval[1] for p in points if p.cost.interval)
    sizes = _limits([p.size for p in points])
    costs = _limits([*(p.cost.value for p in points), *highs])
    names = [
        short(build_marked(form.scheme(p.result), p.result) + f" {FLAG_MARK}" * p.is_flagged)
        for p in points
    ]
    size = _name_size(form)
    widths = [text_width(name, size) for name in names]
    least = max(min(0.45 * width, 150), 5 * len(points))
    # A few points are worth some height, so that no line crosses a name.
    tries = [(step, False) for step in range(4) if len(points) <= _FEW_POINTS]
    for step, may_cross in tries + [(step, True) for step in range(_MAX_GROWTH)]:
        height = least * 1.25**step
        places = [
            (width * _share(p.size, sizes), height * (1 - _share(p.cost.value, costs)))
            for p in points
        ]
        if labels := labelling.placed(names, widths, places, (width, height), size, may_cross):
            return _Panel(points, sizes, costs, width, height, labels)
    raise UsageError("the plot has no room for the names", "shorten them, or choose fewer")


def _name_size(form: Form) -> float:
    return FONT if form.bare else _NAME_SIZE


def _draw(
    sheet: Sheet, corner: tuple[float, float], panel: _Panel, families: Sequence[str], size: float
) -> None:
    from matplotlib.collections import LineCollection

    (left, top), points = corner, panel.points
    axes = sheet.axes(left, top, panel.width, panel.height)
    axes.set(xscale="log", yscale="log", xlim=panel.sizes, ylim=panel.costs)
    log_ticks(axes.xaxis, *panel.sizes, panel.width)
    log_ticks(axes.yaxis, *panel.costs, panel.height)
    alike: dict[tuple[int, bool], list[tuple[int, float]]] = {}
    for p in points:
        style = families.index(_family(p.result)), is_weak(p.result.security)
        alike.setdefault(style, []).append((p.size, p.cost.value))
    for style, some in alike.items():
        axes.plot(*zip(*some, strict=True), **series(*style))
    for p, (low, high) in ((p, p.cost.interval) for p in points if p.cost.interval):
        colour = series(families.index(_family(p.result)))["color"]
        ends = max(low, panel.costs[0]), high
        axes.plot(
            [p.size] * 2, ends, color=colour, linewidth=0.6, marker="_", markersize=6, mew=0.6
        )
    if ringed := [(p.size, p.cost.value) for p in points if p.is_flagged]:
        axes.plot(*zip(*ringed, strict=True), "o", color=QUIET, markersize=8, fillstyle="none")
    for label in panel.labels:
        sheet.text(left + label.x, top + label.y, label.name, size=size)
    leaders = [
        [(x / panel.width, 1 - y / panel.height) for x, y in label.leader]
        for label in panel.labels
        if label.leader
    ]
    lines = LineCollection(leaders, colors=QUIET, linewidths=0.3, transform=axes.transAxes)
    axes.add_collection(lines, autolim=False)


def _limits(values: Sequence[float]) -> tuple[float, float]:
    spare = max((max(values) / min(values)) ** 0.1, 1.2)
    return min(values) / spare, max(values) * spare


def _share(value: float, limits: tuple[float, float]) -> float:
    return math.log(value / limits[0]) / math.log(limits[1] / limits[0])


def cost_spread(
    view: View, about: str, operations: Sequence[str] = (), form: Form = ALONE
) -> Sheet | None:
    """Plot a histogram of the operation that retries. Each retry is a further bar to the right."""
    operation = (
        operations[0] if operations else stored_kind(view.run.results[0].kind).retrying_operation
    )
    rows = [
        (result, median)
        for result, _ in fastest(view, operation)
        if len(result.speed[operation]) > 1
        and (median := statistics.median(result.speed[operation]))
    ]
    if not rows:
        return None
    shown = {id(result) for result, _ in rows}
    view = view.only(lambda result: id(result) in shown)
    body = _SPREAD_HEADINGS + len(rows) * ROW + 30
    title = f"Spread of the cost of {operation}{about}"
    sheet = Sheet("signing-cost", title, view, body, (), _SPREAD_EXPLANATION, form)
    names = [
        short(flagged(f"{form.scheme(r)} / {form.implementation(r)}", r, "speed", operation))
        for r, _ in rows
    ]
    top, left = sheet.top + _SPREAD_HEADINGS, form.margin + max(map(text_width, names)) + 6
    width = _room(form, left + _COUNTS)
    sheet.row_names(left - 5, top, names)
    counts = ["n", *(f"{len(result.speed[operation]):,}" for result, _ in rows)]
    sheet.row_names(form.width - form.margin, top - ROW, counts, color=QUIET)
    label = f"{view.run.counter.unit} of one call, over the row's median" + " (log scale)" * (
        not form.bare
    )
    middle = min(left + width / 2, form.width - form.margin - text_width(label) / 2)
    sheet.text(middle, top + len(rows) * ROW + 19, label, ha="center")

    low = min(0.9, *(max(min(r.speed[operation]), 1) / median for r, median in rows)) / 1.1
    high = max(2.0, *(max(r.speed[operation]) / median for r, median in rows)) * 1.1
    axes = sheet.row_axes(left, top, width, len(rows))
    axes.set(xscale="log", xlim=(low, high))
    log_ticks(axes.xaxis, low, high, width, suffix="x")

    step = math.log(high / low) / _BINS
    xs: list[float] = []
    ys: list[float] = []
    for row, (result, median) in enumerate(rows):
        bins = Counter(round(math.log(max(s, 1) / median) / step) for s in result.speed[operation])
        tallest = max(bins.values())
        for index, count in sorted(bins.items()):
            height = max(_MIN_BAR, _MAX_BAR * count / tallest)
            xs += [math.exp(index * step)] * 2 + [math.nan]
            ys += [row + 0.45, row + 0.45 - height, math.nan]
    axes.plot(xs, ys, color=COLOURS[0], linewidth=0.85 * width / _BINS, solid_capstyle="butt")
    means = [statistics.fmean(result.speed[operation]) / median for result, median in rows]
    axes.plot(means, range(len(rows)), "v", color=COLOURS[1], markersize=3, markeredgewidth=0)
    for row, (result, median) in enumerate(rows):
        if (cost := view.cost(result, operation)) and cost.interval:
            ends = [max(low, end / median) for end in cost.interval]
            axes.plot(ends, [row] * 2, color=COLOURS[1], linewidth=0.6)
    return sheet


PLOTS = {"speed-up": speed_ups, "cost-and-size": cost_against_size, "signing-cost": cost_spread}
