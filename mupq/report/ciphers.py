"""The tables of ciphers. Runs that differ in the message length alone share a row."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from mupq.kinds import Kind
from mupq.report import prepared
from mupq.report.builds import size_notes
from mupq.report.labels import MESSAGE, conditions, on_chip
from mupq.report.layout import Field, Shown, by_unit, run_names, stand_in_suffix, tabulated
from mupq.report.model import (
    FLAG_MARK,
    NO_FIGURE,
    SCHEME,
    Column,
    Table,
    flagged,
    integer,
    is_flagged,
    keys,
    percent,
    prepared_operation,
    takes_message,
    timed_operations,
)
from mupq.report.notes import heap_notes
from mupq.report.overview import (
    Entry,
    entries,
    mark_notes,
    marked_cost,
    name_fields,
    withheld_notes,
)
from mupq.report.sweep import Slope, best, grouped, per_byte
from mupq.report.tables import cost_cell, sizes_table, speed_up_cell
from mupq.report.view import (
    View,
    by_kind,
    cost_per_byte,
    has_heap,
    hashing_percent,
    summarise,
)
from mupq.store import SIMULATED, CodeSize, Result, Unit

_CHIP_MEMORY = (
    "Flash is code, constants and initial values, with what they take from libc and libgcc. RAM is "
    "static data. Stack includes the return address and any arguments there, but no buffer."
)
_ADDED = (
    "A column with + is what the files for prepared keys add. Sizes are of whole files, and a "
    "linker may drop the functions that a program never calls."
)


class _Row(NamedTuple):
    """One implementation in one build. It begins as an Entry does, with its shortest message."""

    view: View
    result: Result
    lengths: dict[int, Entry]  # in rising order
    operation: str = ""


@dataclass(frozen=True)
class _Part:
    """The rows of one kind in one unit."""

    kind: Kind
    views: list[View]
    rows: list[_Row]
    names: list[Field[_Row]]  # without the message length

    @property
    def unit(self) -> Unit:
        return self.views[0].run.counter.unit

    @property
    def is_chip(self) -> bool:
        return on_chip(self.views[0].run)

    @property
    def results(self) -> list[Result]:
        return [result for view in self.views for result in view.run.results]

    def by_operation(self, wanted: Callable[[Result, str], bool]) -> list[_Row]:
        return [
            row._replace(operation=name)
            for row in self.rows
            for name in keys(timed_operations(each) for _, each in row.lengths.values())
            if wanted(row.result, name)
        ]


_OPERATION: Field[_Row] = (Column("operation", numeric=False), lambda row: row.operation)


def cipher_tables(seen: Sequence[View], full: bool = False) -> Iterator[Shown]:
    """Yield the tables of each kind of cipher in each unit."""
    seen = [view.with_prepared() for view in seen]
    makers = (_speed, _single_calls, _memory, *((_samples, _stack, _code, _sizes) if full else ()))
    for kind, suffix, of_kind in by_kind(seen):
        for views in by_unit(of_kind) if kind.is_cipher else ():
            part = _Part(kind, views, _rows(views, seen), name_fields(seen, left_out="message"))
            for table in (make(part) for make in makers):
                end = "" if SIMULATED in table.title else stand_in_suffix(views)
                if table.rows:
                    yield replace(table, title=table.title + suffix + end), views


def _rows(views: Sequence[View], seen: Sequence[View]) -> list[_Row]:
    names = run_names(seen)

    def build(entry: Entry) -> tuple[str, ...]:
        view, result = entry
        own = conditions(view.run) | names[view.label] | {MESSAGE: "", "message": ""}
        return result.label, names[view.label]["board"], *own.values()

    rows = []
    for alike in grouped(entries(views), build):
        alike.sort(key=lambda entry: entry[0].run.message_bytes)
        rows.append(_Row(*alike[0], {entry[0].run.message_bytes: entry for entry in alike}))
    return rows


def _at(length: int, write: Callable[[Entry, str], str]) -> Callable[[_Row], str]:
    return lambda row: write(row.lengths[length], row.operation) if length in row.lengths else ""


def _rate(figure: float | None) -> str:
    """Write a cost per byte, to at least three digits."""
    if figure is None:
        return NO_FIGURE
    return f"{figure:,.{0 if figure >= 1000 else 1 if figure >= 10 else 2}f}"


def _speed(part: _Part) -> Table:
    """Give the cost of a message of each length: in all, for each byte, and for one more."""
    lengths = sorted({length for row in part.rows for length in row.lengths})
    marks, slopes = best(part.views), per_byte(part.views)
    per = "cpb" if part.unit.endswith("cycles") else "per byte"

    def rate(entry: Entry, operation: str) -> str:
        return flagged(_rate(cost_per_byte(*entry, operation)), entry[1], "speed", operation)

    def speed_up(entry: Entry, operation: str) -> str:
        baseline = entry[0].baseline_of(entry[1])
        is_other = baseline and baseline.label != entry[1].label
        return speed_up_cell(entry[1], baseline, operation) if is_other else ""

    total = partial(_at, write=lambda entry, operation: marked_cost(marks, operation, entry))
    fields: list[Field[_Row]] = [
        *part.names,
        _OPERATION,
        *((Column(f"{length:,} B"), total(length)) for length in lengths),
        *((Column(f"{length:,} B", group=per), _at(length, rate)) for length in lengths),
        (Column("+1 B", group=per), partial(_further_byte, slopes)),
        (Column("speed-up"), _at(lengths[-1], speed_up)),
    ]
    rows = part.by_operation(takes_message)
    table = tabulated(f"Speed in {part.unit}", fields, rows)
    notes = [f"N B is the median for a message of N bytes, and {per} is that divided by N."]
    if slopes:
        notes.append("+1 B is the cost of a further byte, between the two longest messages.")
    notes += withheld_notes(slopes)
    if Column("speed-up") in table.columns:
        over = " or ".join(keys(view.baseline_name().split(" or ") for view in part.views))
        notes.append(f"A speed-up is a ratio of means at {lengths[-1]:,} bytes, over {over}.")
    notes += mark_notes(table, part.views[0].run.counter.unit)
    return replace(table, notes=(*notes, *_left_out(part)))


def _left_out(part: _Part) -> list[str]:
    """Say which set-up each operation does without."""
    shown = keys(map(timed_operations, part.results))
    timed = (each for each in part.kind.prepared.operations if each.name in shown)
    parts = [
        f"{' and '.join(alike[0].preparations)} from {', '.join(each.name for each in alike)}"
        for alike in grouped(timed, lambda each: each.preparations)
    ]
    return [f"Set-up that is left out: {'; '.join(parts)}."] * bool(parts)


def _further_byte(slopes: Sequence[Slope], row: _Row) -> str:
    for each in slopes:
        is_its = any(each.view is view and each.result is r for view, r in row.lengths.values())
        if is_its and each.operation == row.operation:
            return "withheld" if each.value is None else _rate(each.value)
    return NO_FIGURE


def _single_calls(part: _Part) -> Table:
    """Give what takes no message, from the first run that has it: set-up, and single blocks."""
    rows = part.by_operation(lambda result, name: not takes_message(result, name))

    def cost(operation: str, row: _Row) -> str:
        cells = (cost_cell(*entry, operation) for entry in row.lengths.values())
        return next((each for each in cells if each != NO_FIGURE), NO_FIGURE)

    names = keys([row.operation] for row in rows)
    fields: list[Field[_Row]] = [
        *part.names,
        *((Column(name), partial(cost, name)) for name in names),
    ]
    table = tabulated(f"Set-up and single calls in {part.unit}", fields, part.rows)
    return replace(table, notes=tuple(_left_out(part)))


def _most(figure: str, operations: Sequence[str], row: _Row) -> str:
    """Write the most stack or heap that any of the operations took, at any length."""
    places = [(result, name) for _, result in row.lengths.values() for name in operations]
    used = ((each.stack if figure == "stack" else each.heap).get(name) for each, name in places)
    text = integer(max((each for each in used if each is not None), default=None))
    is_marked = any(is_flagged(each, figure, name) for each, name in places)
    return f"{text} {FLAG_MARK}" if is_marked else text


def _code_of(result: Result, added: bool) -> CodeSize | None:
    if not added:
        return result.code_size
    return result.prepared.code_size if result.prepared else None


def _code_field(name: str, read: Callable[[CodeSize], int], added: bool) -> Field[_Row]:
    def write(row: _Row) -> str:
        code = _code_of(row.result, added)
        return integer(read(code) if code else None)

    return Column("+" * added + name), write


def _memory(part: _Part) -> Table:
    """Give code, static data and stack, and then the same and the sizes for prepared keys."""
    plain, apart = part.kind.operations, part.kind.prepared.operation_names
    figures: dict[str, Callable[[CodeSize], int]] = {"code": lambda code: code.total}
    if part.is_chip:
        figures = {"flash": lambda code: code.flash, "RAM": lambda code: code.ram}
    added = [code for each in part.results if (code := _code_of(each, added=True))]
    more = {name: read for name, read in figures.items() if any(map(read, added))}

    def size(name: str, row: _Row) -> str:
        return integer(own.sizes.get(name) if (own := row.result.prepared) else None)

    sizes = keys(each.prepared.sizes for each in part.results if each.prepared)
    heap = [(Column("most heap"), partial(_most, "heap", (*plain, *apart)))]
    fields: list[Field[_Row]] = [
        *part.names,
        *(_code_field(name, read, added=False) for name, read in figures.items()),
        (Column("stack"), partial(_most, "stack", plain)),
        *(_code_field(name, read, added=True) for name, read in more.items()),
        (Column("prepared stack"), partial(_most, "stack", apart)),
        *((Column(name.replace("-", " ")), partial(size, name)) for name in sizes),
        *heap * any(map(has_heap, part.results)),
    ]
    notes = [_CHIP_MEMORY] * part.is_chip + [_ADDED] * bool(more)
    notes += ["Stack is the most of any operation and length."] * any(r.stack for r in part.results)
    table = tabulated("Memory in bytes", fields, part.rows)
    return replace(table, notes=(*notes, *size_notes(part.results)))


def _samples(part: _Part) -> Table:
    """Give each operation at each length, with its spread if there is any, and what it gains."""
    rows = [
        _Row(*entry, {length: entry}, row.operation)
        for row in part.by_operation(lambda *_: True)
        for length, entry in row.lengths.items()
        if takes_message(row.result, row.operation) or entry[0] is row.view
    ]

    def statistic(place: int, row: _Row) -> str:
        samples = row.result.speed.get(row.operation)
        text = integer(summarise(samples)[place] if samples else None)
        return flagged(text, row.result, "speed", row.operation)

    def instructions(row: _Row) -> str:
        counts = row.result.instructions.get(row.operation)
        return integer(summarise(counts)[0] if counts else None)

    def gain(place: int, row: _Row) -> str:
        its = prepared_operation(row.result, row.operation)
        return prepared.gain(row.result, its, part.unit).cells[place] if its else ""

    def length(row: _Row) -> str:
        return integer(min(row.lengths) if takes_message(row.result, row.operation) else None)

    def speed_up(other: Callable[[View, Result], Result | None], row: _Row) -> str:
        return speed_up_cell(row.result, other(row.view, row.result), row.operation)

    varies = any(len(set(each)) > 1 for result in part.results for each in result.speed.values())
    spread = enumerate(("Q1", "Q3", "mean") if varies else (), 1)
    fields: list[Field[_Row]] = [
        *part.names,
        _OPERATION,
        (Column("message", "bytes"), length),
        (Column("n"), lambda row: integer(len(row.result.speed.get(row.operation, ())) or None)),
        (Column("median"), lambda row: cost_cell(row.view, row.result, row.operation)),
        *((Column(name), partial(statistic, place)) for place, name in spread),
        (Column("median", "instructions"), instructions),
        (Column("speed-up", "of means"), partial(speed_up, View.baseline_of)),
        (Column("speed-up", "over its base"), partial(speed_up, View.base_of)),
        (Column("gain"), partial(gain, 0)),
        (Column("pays after", "uses"), partial(gain, 1)),
        (Column("hashing", "%"), lambda row: percent(hashing_percent(row.result, row.operation))),
    ]
    table = tabulated(f"Every operation in {part.unit}", fields, rows)
    notes = ["Q1 and Q3 are the quartiles." if varies else "All n samples of a row are equal."]
    if Column("gain") in table.columns:
        notes.append(
            "Gain is over the same code without a prepared key. It has paid once its savings add "
            "up to all of its set-up."
        )
    return replace(table, notes=tuple(notes))


def _stack(part: _Part) -> Table:
    places = [("stack", name) for name in keys(each.stack for each in part.results)]
    if with_heap := any(map(has_heap, part.results)):
        places += [("heap", name) for name in keys(each.heap for each in part.results)]
    fields = [
        (Column(name, group=figure * with_heap), partial(_most, figure, [name]))
        for figure, name in places
    ]
    title = f"{'Stack and heap' if with_heap else 'Stack'} in bytes"
    table = tabulated(title, [*part.names, *fields], part.rows)
    return replace(table, notes=tuple(heap_notes(part.results)))


def _code(part: _Part) -> Table:
    sections: dict[str, Callable[[CodeSize], int]] = {
        "text": lambda code: code.text,
        "data": lambda code: code.data,
        "bss": lambda code: code.bss,
    }
    fields = [_code_field(*each, added) for added in (False, True) for each in sections.items()]
    table = tabulated("Code size in bytes", [*part.names, *fields], part.rows)
    notes = ["Constants count as data, since they are copied to RAM."] * part.is_chip
    return replace(table, notes=(*notes, *[_ADDED] * (Column("+text") in table.columns)))


def _sizes(part: _Part) -> Table:
    table = sizes_table(part.results)
    lengths = table.columns[2:]  # a cipher claims no level
    return Table("Sizes", (SCHEME, *lengths), tuple((row[0], *row[2:]) for row in table.rows))
