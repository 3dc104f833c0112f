"""Tables with a row for each implementation in each run: speed, cost per byte, and memory."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

from mupq.report.builds import size_notes
from mupq.report.layout import Field, Shown, by_unit, fits, run_fields, stand_in_suffix, tabulated
from mupq.report.model import (
    FLAG_MARK,
    NAME_COLUMNS,
    NO_FIGURE,
    Column,
    Table,
    build_marked,
    first_names,
    flagged,
    integer,
    is_flagged,
    is_weak,
    keys,
    marked,
    percent,
    plus_minus,
    timed_operations,
)
from mupq.report.sweep import BEST, TIED, Slope, best, contest, grouped, per_byte
from mupq.report.tables import cost_cell, memory_cell, speed_up_cell
from mupq.report.view import View, by_kind, has_heap, hashing_percent
from mupq.stats import is_exact, is_of_kernels
from mupq.store import MODELLED, Result, Unit

Entry = tuple[View, Result]
Marks = Mapping[tuple[str, str, str], str]
_SMALL_MARGIN = 0.005  # of a cost per byte, which is then written without it
_OF_MEANS = "a ratio of means, on the inputs that both had if any"
_OTHER_INPUTS = "Where n differs, marks go by the inputs that both had, and figures by all."
_MARK_LEGENDS = {
    BEST: f"{BEST}: the cheapest build for that machine and message length.",
    TIED: f"{TIED}: the cheapest builds, between which the samples show no difference.",
}


def parts(seen: Sequence[View]) -> Iterator[tuple[str, list[View]]]:
    """Yield the end of a title and the views, for each unit and each kind but the ciphers."""
    schemes = [view.only(lambda result: not is_of_kernels(result)) for view in seen]
    for kind, suffix, of_kind in by_kind(schemes):
        for views in () if kind.is_cipher else by_unit(of_kind):
            yield suffix + stand_in_suffix(views), views


def entries(views: Sequence[View]) -> list[Entry]:
    """Return the rows: by scheme, then by implementation, then by run."""
    every = ((view, result) for view in views for result in view.run.results)
    return [
        entry
        for of_scheme in grouped(every, lambda entry: entry[1].scheme)
        for of_implementation in grouped(of_scheme, lambda entry: entry[1].implementation)
        for entry in of_implementation
    ]


def name_fields(seen: Sequence[View], left_out: str = "") -> list[Field[Any]]:
    """Return the columns that name a row, which begins as an Entry does.

    A scheme gets the mark that any run gives it.
    """
    weak = {r.scheme: r.security for view in seen for r in view.run.results if is_weak(r.security)}
    scheme, implementation = NAME_COLUMNS
    return [
        (scheme, lambda row: marked(row[1].scheme, weak.get(row[1].scheme, ""))),
        (implementation, lambda row: build_marked(row[1].implementation, row[1])),
        *run_fields(seen, itemgetter(0), left_out),
    ]


def marked_cost(marks: Marks, operation: str, entry: Entry) -> str:
    """Write a cost, after the word that marks the best build, so that the digits stay aligned."""
    view, result = entry
    mark = marks.get((view.label, result.label, operation), "")
    return f"{mark} {cost_cell(view, result, operation)}".lstrip()


def mark_notes(table: Table, unit: Unit) -> list[str]:
    """Explain the marks of best builds that a table has, and what they cannot tell."""
    numeric = [index for index, column in enumerate(table.columns) if column.numeric]
    words = {row[index].partition(" ")[0] for row in table.rows for index in numeric}
    legends = [legend for mark, legend in _MARK_LEGENDS.items() if mark in words]
    if legends and unit == MODELLED:
        legends.append("Marks are the model's: a gap below its error may not hold on the core.")
    elif legends and not is_exact(unit):
        legends.append("Marks allow for the scatter among samples, not for drift between runs.")
    return legends


def _has_lower_unmarked(views: Sequence[View], marks: Marks) -> bool:
    """Tell whether a build without a mark has the lowest figure, as fewer retries can give it."""
    costs = [(view, *each) for view in views for each in view.costs()]
    for rivals in grouped(costs, lambda each: (contest(each[0]), each[1].label, each[2])):
        rivals.sort(key=lambda each: (is_flagged(each[1], "speed", each[2]), each[3].value))
        is_marked = [(view.label, its.label, name) in marks for view, its, name, _ in rivals]
        if any(is_marked) and not is_marked[0]:
            return True
    return False


def speed_tables(seen: Sequence[View]) -> Iterator[Shown]:
    """Yield the cost of every operation, with its speed-up.

    Where builds compete, the marks take the place of speed-ups, and code size follows if it fits.
    """
    for suffix, views in parts(seen):
        rows, marks = entries(views), best(views)
        baselines = [(view.baseline_of(result), result) for view, result in rows]
        over = keys([baseline.label] for baseline, own in baselines if baseline not in (None, own))
        with_speed_ups = over and (views[0].baseline or not marks)
        fields: list[Field[Entry]] = name_fields(seen)
        for operation in keys(timed_operations(result) for _, result in rows):
            fields.append((Column(operation), partial(marked_cost, marks, operation)))
            if with_speed_ups:
                fields.append((Column("speed-up"), partial(_speed_up, View.baseline_of, operation)))
        table = tabulated(f"Speed in {views[0].run.counter.unit}{suffix}", fields, rows)
        if marks and not with_speed_ups:
            wider = tabulated(table.title, [*fields, (Column("code", "bytes"), _code_size)], rows)
            table = wider if fits(wider) else table
        notes = mark_notes(table, views[0].run.counter.unit)
        notes += [_OTHER_INPUTS] * _has_lower_unmarked(views, marks)
        if with_speed_ups:
            names = keys(view.baseline_name().split(" or ") for view in views)
            within = " in the same run" if len(seen) > 1 else ""
            notes.append(f"A speed-up is over {' or '.join(names)}{within}: {_OF_MEANS}.")
        if table.rows:
            yield replace(table, notes=tuple(notes)), views


def variant_tables(view: View) -> Iterator[Table]:
    """Yield the speed-ups of variants over their bases, where those are not the baseline."""
    for suffix, [part] in parts([view]):
        rows = [(part, r) for r in part.run.results if part.base_of(r) is not part.baseline_of(r)]
        fields = [*name_fields([view]), (Column("base", numeric=False), lambda row: row[1].base)]
        for operation in keys(result.speed for _, result in rows):
            fields.append((Column(operation), partial(_speed_up, View.base_of, operation)))
        yield tabulated(f"Speed-up over the base, in {part.run.counter.unit}{suffix}", fields, rows)


def _speed_up(other: Callable[[View, Result], Result | None], operation: str, entry: Entry) -> str:
    return speed_up_cell(entry[1], other(*entry), operation)


def _code_size(entry: Entry) -> str:
    return integer(code.total if (code := entry[1].code_size) else None)


def memory_tables(seen: Sequence[View]) -> Iterator[Table]:
    """Yield each operation's stack, the most heap of any, the code, and the shares of hashing."""
    for suffix, views in parts(seen):
        rows = entries(views)
        fields: list[Field[Entry]] = name_fields(seen)
        for operation in keys(result.stack for _, result in rows):
            fields.append((Column(operation, group="stack"), partial(_stack, operation)))
        if any(has_heap(result) for _, result in rows):
            fields.append((Column("most heap"), _heap))
        fields.append((Column("code"), _code_size))
        hashed = keys(result.hashing for _, result in rows)
        fields.append((Column("hashing", "%"), partial(_hashing, hashed)))
        table = tabulated(f"Memory in bytes{suffix}", fields, rows)
        results = [result for _, result in rows]
        notes = ["Code leaves out the shared hashing and AES."] * any(r.code_size for r in results)
        notes += [f"Hashing is the share of {' / '.join(hashed)}."] * bool(hashed)
        yield replace(table, notes=(*filter(None, [" ".join(notes)]), *size_notes(results)))


def _stack(operation: str, entry: Entry) -> str:
    return memory_cell(entry[1], "stack", operation)


def _heap(entry: Entry) -> str:
    text = integer(max(entry[1].heap.values(), default=None))
    return f"{text} {FLAG_MARK}" if any(flag.figure == "heap" for flag in entry[1].flags) else text


def _hashing(operations: Sequence[str], entry: Entry) -> str:
    result = entry[1]
    shares = (flagged(percent(hashing_percent(result, n)), result, "speed", n) for n in operations)
    return " / ".join(shares) if result.hashing else NO_FIGURE


def per_byte_tables(seen: Sequence[View]) -> Iterator[Shown]:
    """Yield what a byte of the message costs, if builds were measured at several lengths."""
    for suffix, views in parts(seen):
        slopes = per_byte(views)
        found = {(each.view.label, each.result.label, each.operation): each for each in slopes}
        fields: list[Field[Entry]] = name_fields(seen, left_out="message")
        fields.append((Column("messages", "bytes", numeric=False), partial(_lengths, slopes)))
        for operation in keys([each.operation] for each in slopes):
            fields.append((Column(operation), partial(_slope, found, operation)))
        title = f"Cost per byte of the message, in {views[0].run.counter.unit}{suffix}"
        table = tabulated(title, fields, entries(views))
        notes = ["The cost per byte is the rise from the shortest message to the longest."]
        if any(each.retries and each.value is not None for each in slopes):
            notes.append("Where there are retries, it is the rise of the calls that had none.")
        notes += withheld_notes(slopes)
        if table.rows:
            yield replace(table, notes=tuple(notes)), views


def withheld_notes(slopes: Sequence[Slope]) -> Iterator[str]:
    """Yield each reason for which a cost per byte is withheld, with the rows that it is about."""
    for alike in grouped((each for each in slopes if each.reason), lambda each: each.reason):
        names = keys([f"{each.result.label} {each.operation}"] for each in alike)
        yield f"Withheld: {alike[0].reason} ({first_names(names)})."


def _lengths(slopes: Sequence[Slope], entry: Entry) -> str:
    its = (each for each in slopes if each.view is entry[0] and each.result is entry[1])
    return next(("{:,} to {:,}".format(*each.lengths) for each in its), NO_FIGURE)


def _slope(slopes: Mapping[tuple[str, str, str], Slope], operation: str, entry: Entry) -> str:
    if not (slope := slopes.get((entry[0].label, entry[1].label, operation))):
        return NO_FIGURE
    if slope.value is None:
        return "withheld"
    margin = f" {plus_minus(slope.margin)}" if slope.margin > _SMALL_MARGIN else ""
    return f"{slope.value:,.2f}{margin}"
