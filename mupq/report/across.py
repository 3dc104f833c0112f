"""The tables of several runs. Each run has columns of its own, headed by its own unit."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from mupq.report.cells import WHO, keys, percent, ratio, whole
from mupq.report.footnotes import footnotes
from mupq.report.model import NO_FIGURE, WEAK_MARK, Column, Table, is_weak
from mupq.report.summary import hashing_percent
from mupq.report.tables import sizes_table
from mupq.report.view import View, by_kind
from mupq.store import Result

# One run's part of a table: its columns, and the cells of each result that has any.
_Block = tuple[list[Column], list[tuple[Result, list[str]]]]


def tables_across(seen: Sequence[View]) -> list[Table]:
    everything = []
    for suffix, parts in by_kind(seen):
        results = [result for view in parts for result in view.run.results]
        blocks: dict[str, Callable[[View], _Block]] = {
            f"Speed: {operation}": partial(_speed, operation)
            for operation in keys(result.speed for result in results)
        }
        blocks |= {"Stack": _stack, "Code size": _code_size, "Share of hashing and AES": _hashing}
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


def _speed(operation: str, view: View) -> _Block:
    columns = [
        Column("median", view.run.counter.unit),
        Column("speed-up", f"over {view.baseline_name()}"),
    ]
    return columns, [
        (each, [whole(statistics.median(samples)), ratio(view.speed_up(each, operation))])
        for each in view.run.results
        if (samples := each.speed.get(operation))
    ]


def _stack(view: View) -> _Block:
    operations = keys(each.stack for each in view.run.results)
    return [Column(name, "bytes") for name in operations], [
        (each, [whole(each.stack.get(name)) for name in operations])
        for each in view.run.results
        if each.stack
    ]


def _code_size(view: View) -> _Block:
    return [Column("total", "bytes")], [
        (each, [whole(code.total)]) for each in view.run.results if (code := each.code_size)
    ]


def _hashing(view: View) -> _Block:
    operations = keys(each.hashing for each in view.run.results)
    return [Column(name, f"% of {view.run.counter.unit}") for name in operations], [
        (each, [percent(hashing_percent(each, name)) for name in operations])
        for each in view.run.results
        if each.hashing
    ]
