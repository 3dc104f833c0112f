"""Makes tables that have no empty column, say which run each row is of, and fit a screen."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from mupq.report.labels import MACHINE, MESSAGE, differences, places, stand_in
from mupq.report.model import NO_FIGURE, Column, Table, keys
from mupq.report.sweep import contest, grouped
from mupq.report.text import SCREEN_WIDTH, markdown_table
from mupq.report.view import View

_INDENT = "  "

_Row = TypeVar("_Row")
Field = tuple[Column, Callable[[_Row], str]]  # a column, and how to write a row's cell in it
Shown = tuple[Table, list[View]]  # a table, and the rows of each run that it is about


def tabulated(title: str, fields: Sequence[Field[_Row]], rows: Iterable[_Row]) -> Table:
    """Make a table without the rows and the columns that have no figure."""
    written = ([write(row) or NO_FIGURE for _, write in fields] for row in rows)
    numeric = [index for index, (column, _) in enumerate(fields) if column.numeric]
    cells = [row for row in written if any(row[index] != NO_FIGURE for index in numeric)]
    kept = [index for index in range(len(fields)) if any(row[index] != NO_FIGURE for row in cells)]
    return Table(
        title,
        tuple(fields[index][0] for index in kept),
        tuple(tuple(row[index] for index in kept) for row in cells),
    )


def by_unit(seen: Sequence[View]) -> list[list[View]]:
    """Part the runs that have rows, so that no column holds two units. Rivals become neighbours."""
    ordered = (view for rivals in grouped(seen, contest) for view in rivals if view.run.results)
    return grouped(ordered, lambda view: view.run.counter.unit)


def run_names(seen: Sequence[View]) -> dict[str, dict[str, str]]:
    """Return the board, the message length and the build of each run, by the view's label.

    Each is empty unless the runs differ in it.
    """
    runs = [view.run for view in seen]
    # The unit of a modelled run says what it is, and a title can say what holds for all the rest.
    is_mixed = len({run.machine.emulated for run in runs if not run.counter.model}) > 1
    names = {}
    for view, place, its in zip(seen, places(runs), differences(runs), strict=True):
        machine = [its.pop(name) for name in ("board", *MACHINE) if name in its]
        emulated = stand_in(view.run) if is_mixed and not view.run.counter.model else ""
        board = keys([[place], machine, [emulated]]) if machine else []
        names[view.label] = {
            "board": " ".join(filter(None, board)),
            "message": its.pop(MESSAGE, ""),
            "build": " ".join(filter(None, its.values())),
        }
    return names


def run_fields(
    seen: Sequence[View], view_of: Callable[[_Row], View], left_out: str = ""
) -> list[Field[_Row]]:
    """Return the columns that tell the runs apart."""
    names = run_names(seen)

    def field(name: str) -> Field[_Row]:
        return Column(name, numeric=False), lambda row: names[view_of(row).label][name]

    return [field(name) for name in ("board", "message", "build") if name != left_out]


def stand_in_suffix(seen: Sequence[View]) -> str:
    """Return the end of a title, so that a table that is copied does not pass for the board's."""
    first, *others = keys([stand_in(view.run)] for view in seen)
    return f" - {first}" if first and not others else ""


def fitted(table: Table) -> Table:
    """Narrow a table that is wider than the screen, and keep every figure.

    Names that all rows share move to the title. Then, from the left, names become headings within
    the first column, above the rows that have them.
    """
    if _width(table) <= SCREEN_WIDTH:
        return table
    shared = [i for i in range(_names(table)) if len({row[i] for row in table.rows}) == 1]
    if shared := shared[: _names(table) - 1]:
        others = [index for index in range(len(table.columns)) if index not in shared]
        table = Table(
            f"{', '.join(table.rows[0][index] for index in shared)}: {table.title}",
            tuple(table.columns[index] for index in others),
            tuple(tuple(row[index] for index in others) for row in table.rows),
            table.notes,
        )
    forms = [_folded(table, depth) for depth in range(_names(table))] or [table]
    return min(forms, key=lambda form: max(_width(form), SCREEN_WIDTH))


def fits(table: Table) -> bool:
    return _width(fitted(table)) <= SCREEN_WIDTH


def _names(table: Table) -> int:
    """Count the columns of names, which come before the first figure."""
    return next((index for index, column in enumerate(table.columns) if column.numeric), 0)


def _width(table: Table) -> int:
    return len(markdown_table(table)[0])


def _folded(table: Table, depth: int) -> Table:
    """Turn the first `depth` columns into indented headings."""
    blank = ("",) * (len(table.columns) - depth - 1)

    def rows(some: Sequence[tuple[str, ...]], level: int) -> Iterator[tuple[str, ...]]:
        if level == depth:
            yield from ((_INDENT * level + row[level], *row[level + 1 :]) for row in some)
            return
        for group in grouped(some, lambda row: row[level]):
            yield _INDENT * level + group[0][level], *blank
            yield from rows(group, level + 1)

    return replace(table, columns=table.columns[depth:], rows=tuple(rows(table.rows, 0)))
