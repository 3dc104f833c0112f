"""Arranges a table's figures in rows and columns, rounds them, and finds the best."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from mupq import stats
from mupq.paper.choices import AXES, Item, Names, keywords
from mupq.paper.figures import BYTES, RATIOS, UP_TO, Contents, Figure
from mupq.paper.published import RATES
from mupq.report import sweep
from mupq.report.labels import MESSAGE
from mupq.report.latex import escaped
from mupq.report.model import (
    FLAG_MARK,
    OTHER_BUILD_MARK,
    SET_UP_MARK,
    WEAK_MARK,
    is_weak,
    plus_minus,
)

_DOWN = ("scheme", "implementation", "build")  # where an axis goes unless the author places it
_ACROSS = ("machine", "operation", "figure")
_SCALES = {"none": 0, "thousands": 3, "millions": 6}
_RANKED = ("speed", *RATES)  # and whatever is in bytes
_IN_THE_NOTE = ("speed", "speed-up")  # figures that a note names anyway
_DIGITS = 3  # that a column's smallest figure keeps
_TITLES = {"speed-up": "speed-up", "per-byte": "per byte", "cpb": "cost/byte", "ram": "RAM"}


@dataclass(frozen=True)
class Heading:
    """A value on an axis."""

    identity: tuple[str, str]  # its name and its citation
    latex: str


Key = tuple[Heading | None, ...]


@dataclass(frozen=True)
class Cell:
    figure: Figure
    power: int  # of ten, by which it is scaled
    decimals: int
    is_best: bool = False

    @property
    def scaled(self) -> float:
        return float((self.figure.reading.value or 0) / 10**self.power)


@dataclass(frozen=True)
class Pivot:
    down: list[str]  # axes
    across: list[str]
    titles: list[str]  # of the axes of the rows
    rows: list[Key]
    columns: list[Key]
    cells: dict[tuple[Key, Key], Cell]
    subject: list[Heading]  # what all figures share, on the axes that are not shown
    best_among: list[str]
    unranked: list[Figure]  # rivals of a bold figure that could not compete
    has_close_call: bool  # whether a bold figure reads higher than a rival


def pivot(item: Item, contents: Contents, names: Names) -> Pivot:
    figures = contents.figures
    down, across = _axes(item, figures)
    headings = _Headings(contents, names, [*down, *across])
    rows, columns = (headings.keys(axes) for axes in (down, across))
    # A figure that holds all along an axis of the rows is repeated in each, and needs no row.
    full = [row for row in rows if not any(row != other and _covers(row, other) for other in rows)]
    placed: dict[tuple[Key, Key], Figure] = {}
    for figure in figures:
        own, column = headings.key(figure, down), headings.key(figure, across)
        for row in (row for row in full if _covers(own, row)):
            other = placed.setdefault((row, column), figure)
            if other.reading != figure.reading or other.unit != figure.unit:
                both = " and ".join(map(_described, (other, figure)))
                raise item.place.error(f"has two figures for one cell: {both}")
    cells = _rounded(item, placed, contents.order["figure"])
    among = _best_among(item, contents)
    unranked, has_close_call = _mark_best(cells, among)
    hidden = [axis for axis in (*_DOWN[:2], *_ACROSS[1:]) if axis not in (*down, *across)]
    alone = (its for axis in hidden if len(its := headings.keys([axis], named_only=True)) == 1)
    subject = [each for [[each]] in alone if each and each.identity[0] not in _IN_THE_NOTE]
    of_kernels = _has_kernels(figures)
    names.known.update(AXES, ["kernel"])
    titles = [names.latex("kernel" if of_kernels and a == "operation" else a) for a in down]
    return Pivot(
        down, across, titles, full, columns, cells, subject, among, unranked, has_close_call
    )


def _has_kernels(figures: Sequence[Figure]) -> bool:
    return any(each.result and stats.is_of_kernels(each.result) for each in figures)


def _described(figure: Figure) -> str:
    if figure.published:
        return figure.published.place
    label = "/".join(filter(None, (figure.scheme, figure.implementation)))
    where = ", ".join(filter(None, (figure.machine, figure.build)))
    return " ".join(filter(None, (label, figure.operation, where and f"({where})")))


def _covers(general: Key, row: Key) -> bool:
    return all(each is None or each == other for each, other in zip(general, row, strict=True))


def _axes(item: Item, figures: Sequence[Figure]) -> tuple[list[str], list[str]]:
    """Return the axes of the rows and of the columns: the author's, and all that must be shown."""
    down, across = (
        keywords(item[key], AXES, {"kernel": "operation"}) for key in ("rows", "columns")
    )
    if both := [axis for axis in down if axis in across]:
        raise item["columns"].error(f"has '{both[0]}', which is among the rows too")
    values = {axis: {getattr(each, axis) for each in figures} - {None} for axis in AXES}
    needed = {axis for axis in AXES if len(values[axis]) > 1}
    ours = {(f.scheme, f.implementation) for f in figures if f.implementation and not f.published}
    if len(ours) == len(dict(ours)) and down:  # a scheme's name is enough
        needed.discard("implementation")
    theirs = {(f.scheme, f.citation, f.implementation) for f in figures if f.published}
    if len(theirs) > len({each[:2] for each in theirs}):
        needed.add("implementation")
    if theirs and "implementation" not in (*down, *across, *needed):  # a name for the citation
        needed.add("scheme")
    if not down and not across and _has_kernels(figures):
        down = ["scheme"] * ("scheme" in needed) + ["operation"]
        across = ["machine"] * ("machine" in needed) + ["implementation"]
    unplaced = needed - {*down, *across}
    down += [axis for axis in _DOWN if axis in unplaced]
    across += [axis for axis in _ACROSS if axis in unplaced]
    down, across = ([axis for axis in axes if values[axis]] for axes in (down, across))
    spare = [axis for axis in ("scheme", "figure") if axis not in (*down, *across)]
    return down or spare[:1], across or [axis for axis in spare[not down :] if axis == "figure"]


class _Headings:
    """Names and orders the values of each axis."""

    def __init__(self, contents: Contents, names: Names, shown: Sequence[str]) -> None:
        self.contents, self.names = contents, names
        self.cited = "implementation" if "implementation" in shown else "scheme"
        self.machines = {each.machine: each.machine_names for each in contents.sources}
        self.builds = {
            name: s.build_names[1:] for s in contents.sources for name in s.build_names[:1]
        }
        results = [each for source in contents.sources for each in source.view.whole.results]
        self.weak = {each.scheme for each in results if is_weak(each.security)}
        self.otherwise = {
            self._identity(each, self.cited)
            for each in contents.figures
            if each.result and each.result.is_built_otherwise and each.implementation
        }

    def key(self, figure: Figure, axes: Iterable[str]) -> Key:
        return tuple(self._heading(figure, axis) for axis in axes)

    def keys(self, axes: Sequence[str], named_only: bool = False) -> list[Key]:
        """Return each row or column once, in order."""
        figures = [f for f in self.contents.figures if not named_only or getattr(f, axes[0])]
        first: dict[tuple[str, Heading | None], int] = {}

        def rank(figure: Figure, axis: str) -> tuple[float, ...]:
            order, value = self.contents.order, getattr(figure, axis)
            if value is None:  # first or last, as the author put it among the figures
                place = order["figure"].index(figure.figure)
                others = (f.figure for f in figures if getattr(f, axis) is not None)
                return (-1 if all(place < order["figure"].index(f) for f in others) else 2,)
            seen = first.setdefault((axis, self._heading(figure, axis)), len(first))
            is_cited = axis == self.cited and bool(figure.citation)
            return is_cited, order[axis].index(value) if axis in order else 0, seen

        ranks: dict[Key, list[tuple[float, ...]]] = {}
        for figure in figures:
            if (key := self.key(figure, axes)) not in ranks:
                ranks[key] = [rank(figure, axis) for axis in axes]
        return sorted(ranks, key=ranks.__getitem__)

    def _identity(self, figure: Figure, axis: str) -> tuple[str, str]:
        """Implementations that have one display name share a row or a column."""
        name = getattr(figure, axis)
        if axis == "implementation":
            name = implementation_name(self.names, figure.scheme, name)
        return name, figure.citation * (axis == self.cited)

    def _heading(self, figure: Figure, axis: str) -> Heading | None:
        if getattr(figure, axis) is None:
            return None
        name, citation = identity = self._identity(figure, axis)
        names = self.names
        if axis == "implementation":
            text = name
        elif axis == "machine":
            text = machine_name(names, self.machines.get(name, [name]))
        elif axis == "build" and not names[name]:
            text = ", ".join(map(names.latex, self.builds.get(name) or [name]))
        else:
            title = _TITLES.get(name, name.replace("-", " ")) if axis == "figure" else name
            text = names.latex(name, title)
        parts = [
            text,
            WEAK_MARK * (axis == "scheme" and name in self.weak),
            escaped(OTHER_BUILD_MARK) * (axis == self.cited and identity in self.otherwise),
            citation and rf"\cite{{{citation}}}",
        ]
        return Heading(identity, "~".join(filter(None, parts)))


def implementation_name(names: Names, scheme: str, implementation: str) -> str:
    label = f"{scheme}/{implementation}"
    return names.latex(label) if names[label] else names.latex(implementation)


def machine_name(names: Names, spellings: Sequence[str]) -> str:
    return names.latex(next((each for each in spellings if names[each]), spellings[0]))


def _rounded(
    item: Item, placed: dict[tuple[Key, Key], Figure], wanted: Sequence[str]
) -> dict[tuple[Key, Key], Cell]:
    """Scale the figures, with as many decimals in a column as its smallest needs."""
    scale = item["scale"].choice(_SCALES, "none")

    def power_of(figure: Figure) -> int:
        is_scaled = figure.figure == "speed" if "speed" in wanted else figure.unit == BYTES
        return _SCALES[scale] * is_scaled

    if _SCALES[scale] and not any(map(power_of, placed.values())):
        raise item["scale"].error("applies to speed or to bytes, and this table has neither")
    cells = {}
    for places in sweep.grouped(placed, lambda at: (at[1], placed[at].figure)):
        column = [placed[at] for at in places]
        power = power_of(column[0])
        # One decimal costs little room, so there the columns agree.
        alike = [each for each in placed.values() if each.figure == column[0].figure]
        decimals = max(_decimals(column, power), min(1, _decimals(alike, power)))
        for at in places:
            quoted = placed[at].published
            has = max(0, power - math.floor(math.log10(quoted.step) + 1e-9)) if quoted else decimals
            cells[at] = Cell(placed[at], power, min(decimals, has))
    return cells


def _decimals(figures: Sequence[Figure], power: int) -> int:
    """Return the decimals with which the smallest of these figures keeps its first digits."""
    name = figures[0].figure
    smallest = min(filter(None, (each.reading.value for each in figures)), default=1e30)
    zeros = -math.floor(math.log10(smallest))  # the decimals up to its first digit, unscaled
    if name in (*RATIOS, "hashing"):
        return max(1 + (name in RATIOS), zeros + 1)
    decimals = max(0, zeros + power + _DIGITS - 1)
    if name == "cpb":
        return max(1, decimals)
    is_count = name != "per-byte" and zeros <= 0  # and so has no digits below 1
    return min(decimals, power) if is_count else decimals


def _best_among(item: Item, contents: Contents) -> list[str]:
    if item["best"]:
        among = keywords(item["best"], (*_DOWN, "none"), {"no": "none", "false": "none"})
        return [] if "none" in among else among
    if any(set(each.build) - {MESSAGE} for each in contents.sources):
        return ["build"]
    ours = {(f.scheme, f.implementation) for f in contents.figures if f.source}
    counts = list(map(len, sweep.grouped(ours, lambda pair: pair[0])))
    return ["implementation" if counts and min(counts) > 1 else "scheme"]


def _mark_best(
    cells: dict[tuple[Key, Key], Cell], among: Sequence[str]
) -> tuple[list[Figure], bool]:
    """Mark each figure that beats a rival, and that none beats."""
    unranked: list[Figure] = []
    has_close_call = False
    ranked = [at for at, c in cells.items() if c.figure.figure in _RANKED or c.figure.unit == BYTES]
    for places in sweep.grouped(ranked, lambda at: _quantity(cells[at].figure)) if among else ():
        alike = sorted((cells[at] for at in places), key=lambda cell: cell.scaled)
        for at in (at for at in places if _competes(cells[at].figure)):
            cell = cells[at]
            rivals = [each for each in alike if _are_rivals(cell.figure, each.figure, among)]
            field = [each for each in rivals if _competes(each.figure)]
            is_beaten = any(_beats(each, cell) for each in field)
            if not is_beaten and any(_beats(cell, each) for each in reversed(field)):
                cells[at] = replace(cell, is_best=True)
                unranked += (each.figure for each in rivals if not _competes(each.figure))
                has_close_call |= any(_reads_lower(each, cell) for each in field)
    return unranked, has_close_call


def _quantity(figure: Figure) -> tuple[str | None, ...]:
    """Return what comparable figures share. Instructions are the same count under an emulator."""
    unit = figure.unit.removeprefix("published ").replace("emulated instructions", "instructions")
    return figure.figure, figure.operation, figure.machine, unit


def _competes(figure: Figure) -> bool:
    reading = figure.reading
    return reading.value is not None and not {FLAG_MARK, SET_UP_MARK} & {*reading.marks}


def _are_rivals(a: Figure, b: Figure, among: Sequence[str]) -> bool:
    """A published figure has a build of its own, and so is a rival of each of ours."""
    fixed = {*_DOWN} - {*among} - ({"implementation"} if "scheme" in among else set())
    if a.published or b.published:
        fixed -= {"build"}
    lengths = {f.source.view.run.message_bytes for f in (a, b) if f.source}
    is_same_task = len(lengths) < 2 or a.figure == "per-byte"
    return is_same_task and all(getattr(a, axis) == getattr(b, axis) for axis in fixed)


def _reads_lower(a: Cell, b: Cell) -> bool:
    decimals = min(a.decimals, b.decimals)
    return round(a.scaled, decimals) < round(b.scaled, decimals)


def _range(figure: Figure) -> stats.Interval:
    """Return the least and the most that a figure may stand for."""
    value, source, result = figure.reading.value or 0, figure.source, figure.result
    if result and figure.reading.word == UP_TO:
        return result.signature_seen or 0, value
    if source and result and figure.figure == "speed":
        operation = figure.operation or ""
        cost = source.view.cost(result, operation)
        return (cost and cost.interval) or stats.median_interval(result.speed[operation])
    if source and result and figure.figure == "cpb":
        low, high = stats.median_interval(result.speed[figure.operation or ""])
        return low / source.view.run.message_bytes, high / source.view.run.message_bytes
    return value * (1 - figure.reading.margin), value * (1 + figure.reading.margin)


def _beats(a: Cell, b: Cell) -> bool:
    """Tell whether A reads lower than B, and neither noise nor the luck of retries explains it."""
    if not _reads_lower(a, b):
        return False
    operation = a.figure.operation or ""
    sampled = [(f.source.view, f.result) for f in (a.figure, b.figure) if f.source and f.result]
    is_apart = _range(a.figure)[1] < _range(b.figure)[0]
    if a.figure.figure != "speed" or len(sampled) < 2:
        return is_apart
    if any(len(result.speed[operation]) < stats.MIN_SAMPLES for _, result in sampled):
        if is_apart:  # there is no test for so few
            return True
    elif plus_minus(None) in b.figure.reading.marks:
        return True  # it missed its retries, and may not tie by being vague
    retries = a.figure.reading.is_mean or b.figure.reading.is_mean
    return sweep.is_shown_dearer(sampled[0], sampled[1], operation, retries)
