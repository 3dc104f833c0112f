"""Finds a place for the name of each point of a plot, where it covers no name and no point."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

Place = tuple[float, float]
Box = tuple[float, float, float, float]  # its left, right and middle, and half its height

_CELL = 1.5  # the side of a square in the map of what is taken
_MARKER = 2.5  # how far one reaches
_BESIDE = 5  # from a point to a name that needs no line
_STEP = 7  # between the distances that are tried
_ATTEMPTS = 8
_MAX_SHUT_IN = 4  # with more names left over, another order will not help
_DIRECTIONS = (0, 180, 30, -30, 150, -150, 60, -60, 120, -120, 90, -90)


@dataclass(frozen=True)
class Label:
    name: str
    x: float  # of its start
    y: float  # of its middle
    leader: tuple[Place, ...]  # a line from its point, unless it plainly belongs to that


class _Map:
    """What is taken: a row of bits for each row of cells."""

    def __init__(self) -> None:
        self.rows: dict[int, int] = {}

    def take(self, left: float, right: float, y: float, reach: float) -> None:
        for row, bits in self._cells(left, right, y, reach):
            self.rows[row] = self.rows.get(row, 0) | bits

    def is_free(self, left: float, right: float, y: float, reach: float) -> bool:
        cells = self._cells(left, right, y, reach)
        return not any(self.rows.get(row, 0) & bits for row, bits in cells)

    @staticmethod
    def _cells(left: float, right: float, y: float, reach: float) -> Iterator[tuple[int, int]]:
        bits = (2 << int(max(right, 0) / _CELL)) - (1 << int(max(left, 0) / _CELL))
        return (
            (row, bits) for row in range(int((y - reach) / _CELL), int((y + reach) / _CELL) + 1)
        )


def placed(
    names: Sequence[str],
    widths: Sequence[float],
    points: Sequence[Place],
    room: Place,
    size: float,
    may_cross: bool,
) -> list[Label]:
    """Place every name within the room's width and height, or none if one of them finds no place.

    All try beside their points first, and then ever further away, so that lines stay short. A line
    passes through another name or point only if it `may_cross`.
    """
    first: list[int] = []  # those that others have shut in
    distances = range(_BESIDE, int(max(room) / 2), _STEP)
    for _ in range(1 if may_cross else _ATTEMPTS):
        plot, labels = _Plot(points, room, size / 2, may_cross), dict[int, Label]()
        tries = [(index, distance) for index in first for distance in distances]
        tries += ((index, distance) for distance in distances for index in range(len(names)))
        for index, distance in tries:
            if index not in labels and (
                label := plot.place(names[index], widths[index], points[index], distance)
            ):
                labels[index] = label
        if not (left_over := [index for index in range(len(names)) if index not in labels]):
            return list(labels.values())
        if len(left_over) > _MAX_SHUT_IN:
            break
        first = list(dict.fromkeys((*left_over, *first)))
    return []


class _Plot:
    """The points, and the names and lines that have been placed among them."""

    def __init__(self, points: Sequence[Place], room: Place, reach: float, may_cross: bool) -> None:
        self.points, self.room, self.reach, self.may_cross = points, room, reach, may_cross
        self.others = {a: [b for b in {*points} if math.dist(a, b) > 2 * _MARKER] for a in points}
        self.taken, self.written = _Map(), _Map()
        for x, y in points:
            self.taken.take(x - _MARKER, x + _MARKER, y, _MARKER)

    def place(self, name: str, width: float, point: Place, distance: float) -> Label | None:
        """Put a name at this distance from its point, if there is room in any direction."""
        (right, bottom), reach = self.room, self.reach
        for end, left, y in _candidates(point, distance, width, reach):
            box = left, left + width, y, reach
            is_inside = left > 1 and left + width < right - 1 and reach < y < bottom - reach
            if not (is_inside and self.taken.is_free(*box)):
                continue
            if not (self.may_cross or self._is_clear(point, _along(point, end))):
                continue
            self.written.take(*box)
            for each in (*_along(point, end), (left - 2, left + width + 2, y, reach)):
                self.taken.take(*each)
            others = sorted(math.dist(end, each) for each in self.points)[1:]
            is_plain = distance == _BESIDE and all(each > 2 * _BESIDE for each in others)
            return Label(name, left, y, () if is_plain else (point, end))
        return None

    def _is_clear(self, point: Place, line: Iterator[Box]) -> bool:
        """Tell whether a line misses every name, and every point that does not touch its own."""
        return all(
            self.written.is_free(x, x, y, 0)
            and all(math.dist((x, y), each) > _MARKER + 1 for each in self.others[point])
            for x, _, y, _ in line
        )


def _along(start: Place, end: Place) -> Iterator[Box]:
    """Yield the places that a line passes once it has left its point, as boxes of no size."""
    length = math.dist(start, end)
    for step in range(_BESIDE, int(length), 2):
        x, y = (a + (b - a) * step / length for a, b in zip(start, end, strict=True))
        yield x, x, y, 0


def _candidates(
    point: Place, distance: float, width: float, reach: float
) -> Iterator[tuple[Place, float, float]]:
    """Yield where a line of that length may end, with the start and the middle of the name."""
    for angle in map(math.radians, _DIRECTIONS):
        across, down = round(math.cos(angle), 3), round(-math.sin(angle), 3)
        x, y = point[0] + distance * across, point[1] + distance * down
        left = x + 0.5 if across > 0 else x - width - 0.5 if across < 0 else x - width / 2
        yield (x, y), left, y + reach * down
