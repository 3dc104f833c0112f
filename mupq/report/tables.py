"""The tables of one run, and of several side by side. A table with no rows is left out."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from mupq.report.model import (
    NAME_COLUMNS,
    NO_FIGURE,
    SCHEME,
    Column,
    Table,
    integer,
    is_weak,
    keys,
    name_cells,
    percent,
    ratio,
    size,
)
from mupq.report.notes import footnotes
from mupq.report.view import View, by_kind, hashing_percent, speed_up, summarise, transmitted
from mupq.store import Result

# One run's part of a table: its columns, and the cells of each result that has any.
_Block = tuple[list[Column], list[tuple[Result, list[str]]]]


def tables(seen: Sequence[View]) -> Iterator[Table]:
    """Yield the tables of each kind. Several runs stand side by side, each with fewer columns."""
    across = len(seen) > 1
    # A table that is copied without its notes must not pass for the board.
    emulated = " - emulated" if not across and seen[0].run.machine.emulated else ""
    for _, suffix, parts in by_kind(seen):
        results = [result for view in parts for result in view.run.results]
        blocks: dict[str, Callable[[View], _Block]] = {}
        if not across:
            blocks["Overview: sizes and medians"] = _overview
        for operation in keys(result.speed for result in results):
            blocks[f"Speed: {operation}"] = partial(_speed, operation, across)
        blocks["Stack"] = _stack
        blocks["Code size"] = partial(_code_size, across)
        blocks["Share of hashing and AES"] = _hashing
        joined = [_side_by_side(title, parts, block, across) for title, block in blocks.items()]
        notes = footnotes(parts, labelled=across)
        for table in (*joined, _sizes(results)):
            if table.rows:
                yield replace(table, title=table.title + suffix + emulated, notes=notes)


def _side_by_side(
    title: str, seen: Sequence[View], block_of: Callable[[View], _Block], across: bool
) -> Table:
    """Join the runs' blocks by implementation. A scheme is marked if any run calls it weak."""
    weak = {r.scheme: r for view in seen for r in view.run.results if is_weak(r.security)}
    columns: list[Column] = []
    cells: dict[str, dict[str, dict[int, str]]] = {}  # by scheme, implementation and column
    for view in seen:
        its_columns, its_rows = block_of(view)
        for result, row in its_rows:
            scheme = name_cells(weak.get(result.scheme, result))[0]
            known = cells.setdefault(scheme, {}).setdefault(result.implementation, {})
            known.update(enumerate(row, len(columns)))
        if its_rows:
            columns += [replace(each, group=view.label if across else "") for each in its_columns]
    rows = tuple(
        (scheme, implementation, *(row.get(index, NO_FIGURE) for index in range(len(columns))))
        for scheme, implementations in cells.items()
        for implementation, row in implementations.items()
    )
    return Table(title, (*NAME_COLUMNS, *columns), rows)


def _overview(view: View) -> _Block:
    """Give the transmitted sizes beside each operation's median."""
    results = view.run.results
    operations, sent = keys(each.speed for each in results), keys(map(transmitted, results))
    columns = [*map(_bytes_of, sent), *(Column(name, view.run.counter.unit) for name in operations)]
    return columns, [
        (each, [*(size(each, name) for name in sent), *(_median(each, op) for op in operations)])
        for each in results
        if each.speed
    ]


def _speed(operation: str, across: bool, view: View) -> _Block:
    unit, timed = view.run.counter.unit, view.only(lambda result: result.speed.get(operation))
    results = timed.run.results
    over_baseline = Column("speed-up", f"of medians, over {timed.baseline_name()}")
    if across:
        return [Column("median", unit), over_baseline], [
            (each, [_median(each, operation), ratio(view.speed_up(each, operation))])
            for each in results
        ]
    figures = (Column(name, unit) for name in ("median", "Q1", "Q3", "mean"))
    columns, rows = [Column("n"), *figures, over_baseline], []
    for each in results:
        summary = map(integer, (len(each.speed[operation]), *summarise(each.speed[operation])))
        rows.append((each, [*summary, ratio(view.speed_up(each, operation))]))
    # For a variant of the baseline, the first speed-up already is the one over its base.
    if any(view.base_of(each) not in (None, view.baseline_of(each)) for each in results):
        columns += [Column("base", numeric=False), Column("speed-up", "of medians, over base")]
        for each, row in rows:
            row += [each.base or NO_FIGURE, ratio(speed_up(each, view.base_of(each), operation))]
    return columns, rows


def _stack(view: View) -> _Block:
    operations = keys(each.stack for each in view.run.results)
    return [Column(name, "bytes") for name in operations], [
        (each, [integer(each.stack.get(name)) for name in operations])
        for each in view.run.results
        if each.stack
    ]


def _code_size(across: bool, view: View) -> _Block:
    first = -1 if across else 0  # beside other runs, only the total
    names = ("code and constants", "data", "bss", "total")[first:]
    return [Column(name, "bytes") for name in names], [
        (each, [*map(integer, (code.text, code.data, code.bss, code.total)[first:])])
        for each in view.run.results
        if (code := each.code_size)
    ]


def _hashing(view: View) -> _Block:
    operations = keys(each.hashing for each in view.run.results)
    return [Column(name, f"% of {view.run.counter.unit}") for name in operations], [
        (each, [percent(hashing_percent(each, name)) for name in operations])
        for each in view.run.results
        if each.hashing
    ]


def _sizes(results: Sequence[Result]) -> Table:
    names = keys(result.sizes for result in results)
    rows = dict.fromkeys(
        (name_cells(result)[0], integer(result.level), *(size(result, name) for name in names))
        for result in results
    )
    return Table("Sizes", (SCHEME, Column("claimed level"), *map(_bytes_of, names)), tuple(rows))


def _median(result: Result, operation: str) -> str:
    samples = result.speed.get(operation)
    return integer(statistics.median(samples) if samples else None)


def _bytes_of(name: str) -> Column:
    return Column(name.replace("-", " "), "bytes")
