"""The tables of one run, and of several side by side. A table with no rows is left out."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from mupq.report.model import (
    NO_FIGURE,
    SCHEME,
    WEAK_MARK,
    WHO,
    Column,
    Table,
    is_weak,
    keys,
    percent,
    ratio,
    size,
    who,
    whole,
)
from mupq.report.notes import footnotes
from mupq.report.view import View, by_kind, hashing_percent, speed_up, summarise
from mupq.store import Result, Run

SENT = ("public-key", "signature", "ciphertext")


def tables(view: View) -> list[Table]:
    # A table that is copied without its notes must not pass for the board.
    emulated = " - emulated" if view.run.machine.emulated else ""
    everything = []
    for suffix, [part] in by_kind([view]):
        notes = footnotes([part])
        everything += [
            replace(table, title=table.title + suffix + emulated, notes=notes)
            for table in _of_one_kind(part)
        ]
    return everything


def sizes_table(results: Sequence[Result]) -> Table:
    names = keys(result.sizes for result in results)
    rows = dict.fromkeys(
        (who(result)[0], whole(result.level), *(size(result, name) for name in names))
        for result in results
    )
    return Table("Sizes", (SCHEME, Column("claimed level"), *map(_bytes_of, names)), tuple(rows))


def _of_one_kind(view: View) -> list[Table]:
    run = view.run
    speed = [_speed(view, operation) for operation in keys(each.speed for each in run.results)]
    rest = [_stack(run), _code_size(run), _hashing(run), sizes_table(run.results)]
    return [table for table in (_overview(run), *speed, *rest) if table.rows]


def _overview(run: Run) -> Table:
    """What is sent and what it costs, side by side."""
    operations = keys(result.speed for result in run.results)
    sent = [name for name in keys(result.sizes for result in run.results) if name in SENT]
    rows = []
    for result in run.results:
        if any(result.speed.values()):
            samples = (result.speed.get(operation) for operation in operations)
            medians = (whole(statistics.median(each) if each else None) for each in samples)
            rows.append((*who(result), *(size(result, name) for name in sent), *medians))
    speeds = (Column(name, run.counter.unit) for name in operations)
    return Table("Overview: sizes and medians", (*WHO, *map(_bytes_of, sent), *speeds), tuple(rows))


def _speed(view: View, operation: str) -> Table:
    view = view.only(lambda result: result.speed.get(operation))
    measured = view.run.results
    # For a variant of the baseline, the first speed-up already is the one over its base.
    with_bases = any(view.base_of(each) not in (None, view.baseline_of(each)) for each in measured)
    rows = []
    for result in measured:
        s = summarise(result.speed[operation])
        figures = (s.n, s.median, s.lower_quartile, s.upper_quartile, s.mean)
        row = [*who(result), *map(whole, figures), ratio(view.speed_up(result, operation))]
        if with_bases:
            over_base = speed_up(result, view.base_of(result), operation)
            row += [result.base or NO_FIGURE, ratio(over_base)]
        rows.append(tuple(row))
    columns = [
        *WHO,
        Column("n"),
        *(Column(name, view.run.counter.unit) for name in ("median", "Q1", "Q3", "mean")),
        Column("speed-up", f"over {view.baseline_name()}"),
    ]
    if with_bases:
        columns += [Column("base", numeric=False), Column("speed-up", "over base")]
    return Table(f"Speed: {operation}", tuple(columns), tuple(rows))


def _stack(run: Run) -> Table:
    operations = keys(result.stack for result in run.results)
    rows = tuple(
        (*who(result), *(whole(result.stack.get(operation)) for operation in operations))
        for result in run.results
        if result.stack
    )
    return Table("Stack", (*WHO, *(Column(name, "bytes") for name in operations)), rows)


def _code_size(run: Run) -> Table:
    rows = tuple(
        (*who(result), *map(whole, (s.text, s.data, s.bss, s.total)))
        for result in run.results
        if (s := result.code_size)
    )
    names = ("code and constants", "data", "bss", "total")
    return Table("Code size", (*WHO, *(Column(name, "bytes") for name in names)), rows)


def _hashing(run: Run) -> Table:
    operations = keys(result.hashing for result in run.results)
    rows = tuple(
        (*who(result), *(percent(hashing_percent(result, name)) for name in operations))
        for result in run.results
        if result.hashing
    )
    columns = (Column(name, f"% of {run.counter.unit}") for name in operations)
    return Table("Share of hashing and AES", (*WHO, *columns), rows)


def _bytes_of(name: str) -> Column:
    return Column(name.replace("-", " "), "bytes")


# One run's part of a table: its columns, and the cells of each result that has any.
_Block = tuple[list[Column], list[tuple[Result, list[str]]]]


def tables_across(seen: Sequence[View]) -> list[Table]:
    everything = []
    for suffix, parts in by_kind(seen):
        results = [result for view in parts for result in view.run.results]
        blocks: dict[str, Callable[[View], _Block]] = {
            f"Speed: {operation}": partial(_speed_block, operation)
            for operation in keys(result.speed for result in results)
        }
        blocks |= {
            "Stack": _stack_block,
            "Code size": _code_size_block,
            "Share of hashing and AES": _hashing_block,
        }
        joined = [_side_by_side(title, parts, block) for title, block in blocks.items()]
        notes = footnotes(parts, labelled=True)
        everything += [
            replace(table, title=table.title + suffix, notes=notes)
            for table in (*joined, sizes_table(results))
            if table.rows
        ]
    return everything


def _side_by_side(title: str, seen: Sequence[View], block_of: Callable[[View], _Block]) -> Table:
    weak = {each.scheme for view in seen for each in view.run.results if is_weak(each.security)}
    columns = list(WHO)
    cells: dict[str, dict[str, dict[int, str]]] = {}  # by scheme, implementation and column
    for view in seen:
        its_columns, its_rows = block_of(view)
        for result, row in its_rows:
            known = cells.setdefault(result.scheme, {}).setdefault(result.implementation, {})
            known.update(enumerate(row, len(columns)))
        if its_rows:
            columns += [replace(column, group=view.label) for column in its_columns]
    rows = tuple(
        (
            f"{scheme} {WEAK_MARK}" if scheme in weak else scheme,
            implementation,
            *(row.get(index, NO_FIGURE) for index in range(len(WHO), len(columns))),
        )
        for scheme, implementations in cells.items()
        for implementation, row in implementations.items()
    )
    return Table(title, tuple(columns), rows)


def _speed_block(operation: str, view: View) -> _Block:
    columns = [
        Column("median", view.run.counter.unit),
        Column("speed-up", f"over {view.baseline_name()}"),
    ]
    return columns, [
        (each, [whole(statistics.median(samples)), ratio(view.speed_up(each, operation))])
        for each in view.run.results
        if (samples := each.speed.get(operation))
    ]


def _stack_block(view: View) -> _Block:
    operations = keys(each.stack for each in view.run.results)
    return [Column(name, "bytes") for name in operations], [
        (each, [whole(each.stack.get(name)) for name in operations])
        for each in view.run.results
        if each.stack
    ]


def _code_size_block(view: View) -> _Block:
    return [Column("total", "bytes")], [
        (each, [whole(code.total)]) for each in view.run.results if (code := each.code_size)
    ]


def _hashing_block(view: View) -> _Block:
    operations = keys(each.hashing for each in view.run.results)
    return [Column(name, f"% of {view.run.counter.unit}") for name in operations], [
        (each, [percent(hashing_percent(each, name)) for name in operations])
        for each in view.run.results
        if each.hashing
    ]
