"""What each operation costs, against the bytes that must be sent."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mupq.report.cells import keys, who
from mupq.report.model import is_weak
from mupq.report.plots.sheet import (
    MARGIN,
    WIDTH,
    Sheet,
    fastest,
    log_ticks,
    series,
    short,
    text_width,
)
from mupq.report.tables import SENT
from mupq.report.view import View
from mupq.store import Result

_LEFT, _ABOVE, _BELOW = 44, 16, 28
_PANEL_WIDTH = WIDTH - MARGIN - _LEFT
_NAME_SIZE = 5.8
_CELL = 1.5  # the side of a square in the map of what is taken


@dataclass(frozen=True)
class _Point:
    result: Result
    size: int
    cost: float


def cost_against_size(view: View, about: str, operations: Sequence[str] = ()) -> Sheet | None:
    results = view.run.results
    panels = {
        operation: points
        for operation in operations or keys(each.speed for each in results)
        if (points := _points(view, operation))
    }
    if not panels:
        return None
    families = list(dict.fromkeys(_family(p.result) for each in panels.values() for p in each))
    sent = " + ".join(n.replace("-", " ") for n in keys(r.sizes for r in results) if n in SENT)
    height = 230 if max(map(len, panels.values())) > 25 else 150
    explanation = (
        "Each point is the median of a scheme's fastest implementation, on log scales. Names are "
        "given where there is room."
    )
    if any(is_weak(each.security) for each in results):
        explanation += " Hollow points are the sets marked (!)."
    step = _ABOVE + height + _BELOW
    title = f"Cost against size{about}"
    sheet = Sheet("cost-and-size", title, view, step * len(panels), families, explanation)
    for index, (operation, points) in enumerate(panels.items()):
        top = sheet.top + index * step + _ABOVE
        sheet.text(_LEFT, top - 8, f"{short(operation)} ({view.run.counter.unit})", weight="bold")
        sheet.text(_LEFT + _PANEL_WIDTH / 2, top + height + 18, f"{sent} (bytes)", ha="center")
        _panel(sheet, top, height, points, families)
    return sheet


def _points(view: View, operation: str) -> list[_Point]:
    return [
        _Point(result, size, median)
        for result, median in fastest(view, operation)
        if (size := sum(result.sizes.get(name, 0) for name in SENT))
    ]


def _family(result: Result) -> str:
    """A group that names a round, such as snova-r3; else the name's stem, such as ml-dsa."""
    rounds = (group for group in result.groups if re.search(r"-r\d+$", group))
    stem = re.match(r"(?:[a-z]{1,3}-(?=[a-z]{3}))?[a-z]+", result.scheme)
    return next(rounds, stem[0] if stem else "other")


def _panel(
    sheet: Sheet, top: float, height: float, points: Sequence[_Point], families: Sequence[str]
) -> None:
    sizes, costs = _limits([p.size for p in points]), _limits([p.cost for p in points])
    axes = sheet.axes(_LEFT, top, _PANEL_WIDTH, height)
    axes.set(xscale="log", yscale="log", xlim=sizes, ylim=costs)
    log_ticks(axes.xaxis, *sizes, most=12)
    log_ticks(axes.yaxis, *costs, most=8)
    alike: dict[tuple[int, bool], list[tuple[int, float]]] = {}
    for p in points:
        style = families.index(_family(p.result)), is_weak(p.result.security)
        alike.setdefault(style, []).append((p.size, p.cost))
    for style, some in alike.items():
        axes.plot(*zip(*some, strict=True), **series(*style))

    places = [
        (_PANEL_WIDTH * _share(p.size, sizes), height * (1 - _share(p.cost, costs)), p)
        for p in points
    ]
    taken = Counter(cell for x, y, _ in places for cell in _cells(x - 2, x + 2, y, 2))
    # Sound sets come first, and among them the cheap ones.
    for x, y, p in sorted(places, key=lambda at: (is_weak(at[2].result.security), at[2].cost)):
        name = short(who(p.result)[0])
        width = text_width(name, _NAME_SIZE)
        for start, end, side in ((x + 4, x + 4 + width, "left"), (x - 4 - width, x - 4, "right")):
            cells = _cells(start, end, y, _NAME_SIZE / 2)
            if start > 0 and end < _PANEL_WIDTH and not any(taken[cell] for cell in cells):
                taken.update(_cells(start - 2, end + 2, y, _NAME_SIZE / 2))
                anchor = start if side == "left" else end
                sheet.text(_LEFT + anchor, top + y, name, size=_NAME_SIZE, ha=side)
                break


def _limits(values: Sequence[float]) -> tuple[float, float]:
    spare = max((max(values) / min(values)) ** 0.07, 1.6)  # room for two ticks at least
    return min(values) / spare, max(values) * spare


def _share(value: float, limits: tuple[float, float]) -> float:
    return math.log(value / limits[0]) / math.log(limits[1] / limits[0])


def _cells(left: float, right: float, y: float, reach: float) -> list[tuple[int, int]]:
    columns = range(int(left / _CELL), int(right / _CELL) + 1)
    rows = range(int((y - reach) / _CELL), int((y + reach) / _CELL) + 1)
    return [(column, row) for column in columns for row in rows]
