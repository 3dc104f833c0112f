"""The tables of one run, and of several side by side. A table with no rows is left out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from mupq.kinds import Kind, PreparedOperation
from mupq.report import prepared
from mupq.report.builds import size_notes
from mupq.report.labels import stand_in
from mupq.report.model import (
    NAME_COLUMNS,
    NO_ESTIMATE,
    NO_FIGURE,
    SCHEME,
    WITHHELD,
    Column,
    Table,
    flagged,
    integer,
    is_weak,
    keys,
    name_cells,
    percent,
    plus_minus,
    ratio,
    size,
    timed_operations,
)
from mupq.report.notes import footnotes, heap_notes, signature_notes
from mupq.report.sweep import grouped
from mupq.report.view import (
    View,
    by_kind,
    has_heap,
    hashing_percent,
    is_withheld,
    speed_up,
    summarise,
    transmitted,
)
from mupq.stats import is_of_kernels
from mupq.store import Result

LEVEL = Column("claimed level")
# One run's part of a table: its columns, and the cells of each result that has any.
_Block = tuple[list[Column], list[tuple[Result, list[str]]]]


def tables(seen: Sequence[View], standalone: bool = True) -> Iterator[Table]:
    """Yield the tables of each kind of scheme. Several runs stand side by side, with fewer columns.

    A table that is `standalone` has the method and the warnings among its notes.
    """
    across = len(seen) > 1
    # A table that is copied without its notes must not pass for the board.
    emulated = f" - {stand_in(seen[0].run)}" if not across and stand_in(seen[0].run) else ""
    for kind, suffix, parts in by_kind(
        [view.only(lambda r: not is_of_kernels(r)) for view in seen]
    ):
        if kind.is_cipher:  # which have tables of their own
            continue
        results = [result for view in parts for result in view.run.results]
        blocks: dict[str, Callable[[View], _Block]] = {}
        if not across:
            figures = ", medians and means" if _has_means(parts[0]) else " and medians"
            blocks[f"Overview: sizes{figures}"] = _overview
        for operation in keys(map(timed_operations, results)):
            blocks[f"Speed: {operation}"] = partial(_speed, operation, across)
        with_heap = any(map(has_heap, results))
        memory = "Stack and heap" if with_heap else "Stack"
        blocks[memory] = partial(_memory, with_heap)
        blocks["Code size"] = partial(_code_size, across)
        blocks["Share of hashing and AES"] = _hashing
        joined = [_side_by_side(title, parts, block, across) for title, block in blocks.items()]
        notes = footnotes(parts, labelled=across) if standalone else ()
        for table in (*joined, sizes_table(results)):
            if table.rows:
                own = heap_notes(results) if table.title == memory else []
                own += size_notes(results) if table.title == "Code size" else []
                own += signature_notes(results) if table.title == "Sizes" else []
                yield replace(table, title=table.title + suffix + emulated, notes=(*own, *notes))
        for table in _prepared_tables(kind, parts, across, standalone):
            if table.rows:
                yield replace(table, title=table.title + suffix + emulated)


def _prepared_tables(
    kind: Kind, seen: Sequence[View], across: bool, standalone: bool
) -> Iterator[Table]:
    """Yield the tables of the implementations with prepared keys, which no other table shows."""
    seen = [view.with_prepared().only(lambda result: result.prepared) for view in seen]
    if not (seen := [view for view in seen if view.run.results]):
        return
    results = [result for view in seen for result in view.run.results]
    notes = footnotes(seen, labelled=across) if standalone else ()
    for operation in kind.prepared.operations:
        block = partial(_prepared_speed, operation, across)
        table = _side_by_side(f"Prepared keys: {operation.plain}", seen, block, across)
        yield replace(table, notes=(*prepared.speed_notes(operation, results), *notes))
    block = partial(_prepared_memory, kind.prepared.operation_names)
    table = _side_by_side("Prepared keys: memory and code", seen, block, across)
    yield replace(table, notes=(*prepared.memory_notes(results), *heap_notes(results), *notes))


def _prepared_speed(operation: PreparedOperation, across: bool, view: View) -> _Block:
    """Give the key's size, the cost of preparing it and of using it, and what that gains."""
    unit = view.run.counter.unit
    timed = view.only(lambda result: operation.name in timed_operations(result))
    results = timed.run.results
    own = [operation.preparation, operation.name]
    costs = own if across else [*own, operation.plain]
    counted = own if view.run.counter.model and not across else []
    columns = [
        _bytes_of(f"prepared {operation.key}"),
        *(Column(name, unit) for name in costs),
        Column("gain", f"of means, over {operation.plain}"),
        Column("pays after", "operations"),
        *(Column(name, "instructions") for name in counted),
    ]
    rows = [
        (
            each,
            [
                integer(each.prepared.sizes.get(operation.key) if each.prepared else None),
                *(cost_cell(view, each, name) for name in costs),
                *prepared.gain(each, operation, unit).cells,
                *(instructions_cell(view, each, name) for name in counted),
            ],
        )
        for each in results
    ]
    over = f"of means, over {operation.name} of {timed.baseline_name()}"
    columns.append(Column("speed-up", over))
    for each, row in rows:
        row.append(speed_up_cell(each, view.baseline_of(each), operation.name))
    if any(each.base for each in results):
        _add_bases(view, (columns, rows), operation.name)
    return columns, rows


def _prepared_memory(operations: Sequence[str], view: View) -> _Block:
    """Give the prepared keys' sizes, each operation's stack and any heap, and the added code."""
    stored = [(each, each.prepared) for each in view.run.results if each.prepared]
    sizes = keys(own.sizes for _, own in stored)
    figures = ["stack"] * any(own.stack for _, own in stored)
    figures += ["heap"] * any(has_heap(each) for each, _ in stored)
    places = [(figure, name) for figure in figures for name in operations]
    columns = [_bytes_of(f"prepared {name}") for name in sizes]
    columns += [Column(name, f"bytes of {figure}") for figure, name in places]
    return [*columns, Column("added code", "bytes")], [
        (
            each,
            [
                *(integer(own.sizes.get(name)) for name in sizes),
                *(memory_cell(each, *place) for place in places),
                integer(own.code_size.total if own.code_size else None),
            ],
        )
        for each, own in stored
    ]


def _side_by_side(
    title: str, seen: Sequence[View], block_of: Callable[[View], _Block], across: bool
) -> Table:
    """Join the runs' blocks by implementation. A name gets the mark that any run gives it."""
    weak = {r.scheme: r for view in seen for r in view.run.results if is_weak(r.security)}
    otherwise = {r.label: r for view in seen for r in view.run.results if r.is_built_otherwise}
    columns: list[Column] = []
    cells: dict[str, dict[str, dict[int, str]]] = {}  # by scheme, implementation and column
    for view in seen:
        its_columns, its_rows = block_of(view)
        for result, row in its_rows:
            scheme = name_cells(weak.get(result.scheme, result))[0]
            implementation = name_cells(otherwise.get(result.label, result))[1]
            known = cells.setdefault(scheme, {}).setdefault(implementation, {})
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
    """Give the transmitted sizes beside each operation's cost."""
    results = view.run.results
    operations, sent = keys(map(timed_operations, results)), keys(map(transmitted, results))
    columns = [*map(_bytes_of, sent), *(Column(name, view.run.counter.unit) for name in operations)]
    return columns, [
        (each, [*(size(each, n) for n in sent), *(cost_cell(view, each, op) for op in operations)])
        for each in results
        if timed_operations(each)
    ]


def _speed(operation: str, across: bool, view: View) -> _Block:
    unit = view.run.counter.unit
    timed = view.only(lambda result: operation in timed_operations(result))
    results = timed.run.results
    with_means = any(view.retries(each, operation) for each in results)
    rows: list[tuple[Result, list[str]]]
    if across:
        columns = [Column("median, or mean ±" if with_means else "median", unit)]
        rows = [(each, [cost_cell(view, each, operation)]) for each in results]
    else:
        columns = [Column("n"), *(Column(name, unit) for name in ("median", "Q1", "Q3", "mean"))]
        columns += [Column("95% interval", "of a mean with retries")] * with_means
        rows = [(each, _summary(view, each, operation)[: len(columns)]) for each in results]
    if view.run.counter.model:
        columns.append(Column("median, or mean" if with_means else "median", "instructions"))
        for each, row in rows:
            row.append(instructions_cell(view, each, operation))
    columns.append(Column("speed-up", f"of means, over {timed.baseline_name()}"))
    for each, row in rows:
        row.append(speed_up_cell(each, view.baseline_of(each), operation))
    # For a variant of the baseline, the first speed-up already is the one over its base.
    if not across and any(view.base_of(r) not in (None, view.baseline_of(r)) for r in results):
        _add_bases(view, (columns, rows), operation)
    return columns, rows


def _add_bases(view: View, block: _Block, operation: str) -> None:
    """Add each variant's base, and its speed-up over that."""
    columns, rows = block
    columns += [Column("base", numeric=False), Column("speed-up", "of means, over base")]
    for each, row in rows:
        row += [each.base or NO_FIGURE, speed_up_cell(each, view.base_of(each), operation)]


def _summary(view: View, result: Result, operation: str) -> list[str]:
    """Return n, the median, the quartiles, the mean and its interval."""
    if operation in result.no_estimate:
        return [NO_FIGURE, NO_ESTIMATE, *[NO_FIGURE] * 4]
    samples, cost = result.speed[operation], view.cost(result, operation)
    figures = (flagged(integer(each), result, "speed", operation) for each in summarise(samples))
    interval = plus_minus(cost.margin) if cost and cost.retries else NO_FIGURE
    return [integer(len(samples)), *figures, interval]


def instructions_cell(view: View, result: Result, operation: str) -> str:
    """Write the instructions of the same samples, by the same statistic."""
    if not (counts := result.instructions.get(operation)):
        return NO_FIGURE
    median, _, _, mean = summarise(counts)
    return integer(mean if view.retries(result, operation) else median)


def speed_up_cell(result: Result, baseline: Result | None, operation: str) -> str:
    if is_withheld(result, baseline, operation):
        return WITHHELD
    return ratio(speed_up(result, baseline, operation))


def _memory(with_heap: bool, view: View) -> _Block:
    """Give each operation's stack, and its heap unless that would be columns of zeros."""
    results = [each for each in view.run.results if each.stack or has_heap(each)]
    places = [("stack", name) for name in keys(each.stack for each in results)]
    if any(map(has_heap, results)):
        places += [("heap", name) for name in keys((*each.stack, *each.heap) for each in results)]
    columns = [Column(name, f"bytes of {what}" if with_heap else "bytes") for what, name in places]
    return columns, [(each, [memory_cell(each, *place) for place in places]) for each in results]


def memory_cell(result: Result, figure: str, name: str) -> str:
    used = result.stack if figure == "stack" else result.heap
    return flagged(integer(used.get(name)), result, figure, name)


def _has_means(view: View) -> bool:
    return any(view.retries(each, name) for each in view.run.results for name in each.speed)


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
        (each, [flagged(percent(hashing_percent(each, n)), each, "speed", n) for n in operations])
        for each in view.run.results
        if each.hashing
    ]


def sizes_table(results: Sequence[Result]) -> Table:
    names = keys(result.sizes for result in results)
    alike = grouped(results, lambda each: (each.scheme, each.level, *sorted(each.sizes.items())))
    # The implementations of a scheme sign alike, so the one with most samples has the best mean.
    fullest = (max(some, key=lambda each: len(each.signature_lengths)) for some in alike)
    rows = dict.fromkeys(
        (name_cells(result)[0], integer(result.level), *(size(result, name) for name in names))
        for result in fullest
    )
    return Table("Sizes", (SCHEME, LEVEL, *map(_bytes_of, names)), tuple(rows))


def cost_cell(view: View, result: Result, operation: str) -> str:
    """Write an operation's median, or its mean and interval if it retries."""
    if not (cost := view.cost(result, operation)):
        return NO_ESTIMATE if operation in result.no_estimate else NO_FIGURE
    text = integer(cost.value) + (f" {plus_minus(cost.margin)}" if cost.retries else "")
    return flagged(text, result, "speed", operation)


def _bytes_of(name: str) -> Column:
    return Column(name.replace("-", " "), "bytes")
