"""The tables of a run of kernels: a row for each kernel, with the implementations side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter

from mupq.report.layout import Field, Shown, by_unit, run_fields, stand_in_suffix, tabulated
from mupq.report.model import (
    NO_ESTIMATE,
    NO_FIGURE,
    SCHEME,
    SET_UP_MARK,
    Column,
    build_marked,
    flagged,
    integer,
    keys,
    name_cells,
    timed_operations,
)
from mupq.report.notes import span
from mupq.report.overview import Entry, Marks, entries, mark_notes, marked_cost, name_fields
from mupq.report.sweep import best, grouped
from mupq.report.tables import instructions_cell, speed_up_cell
from mupq.report.view import View, summarise
from mupq.stats import is_of_kernels
from mupq.store import Result

SET_UP_LEGEND = f"{SET_UP_MARK} The interval also holds some of the kernel's set-up."
UNCHECKED = "not checked"
_FIGURES = "A figure is the median cost of one call; a speed-up is the ratio of two such figures."
_CALLS = "Calls is how many were timed in one interval."
_CHECKS = "A kernel that was checked against another gave the same output on random input."

_Row = tuple[View, str]  # one scheme's results in one run, and a kernel
_Sampled = tuple[View, Result, str]  # one kernel of one implementation


def _base(view: View, result: Result) -> Result | None:
    """Return what its speed-ups are over, unless that is itself."""
    base = view.baseline_of(result)
    return None if base is result else base


def kernel_tables(seen: Sequence[View]) -> Iterator[Shown]:
    """Yield a table for each unit, and for each set of schemes with the same implementations."""
    for views in by_unit([view.only(is_of_kernels) for view in seen]):
        schemes = grouped(entries(views), lambda entry: entry[1].scheme)
        for alike in grouped(schemes, lambda its: frozenset(r.implementation for _, r in its)):
            yield _table(seen, views, alike)


def _table(seen: Sequence[View], views: Sequence[View], schemes: Sequence[list[Entry]]) -> Shown:
    rows = [row for scheme in schemes for row in _rows(views, scheme)]
    every = [entry for scheme in schemes for entry in scheme]
    fields: list[Field[_Row]] = [
        (SCHEME, lambda row: name_cells(row[0].run.results[0])[0]),
        (Column("kernel", numeric=False), lambda row: row[1]),
    ]
    fields += run_fields(seen, itemgetter(0))
    marks = best(views)
    # A base stands to the left of what is compared with it.
    ordered = sorted(every, key=lambda entry: (bool(_base(*entry)), bool(entry[1].base)))
    for its in grouped(ordered, lambda entry: entry[1].implementation):
        name = its[0][1].implementation
        heading = build_marked(name, *(result for _, result in its))
        fields.append((Column(heading), partial(_cost, marks, name)))
        bases = filter(None, (_base(*entry) for entry in its))
        for over in keys([views[0].baseline or base.implementation] for base in bases):
            fields.append((Column(f"over {over}"), partial(_speed_up, name, over)))
    notes = [_FIGURES]
    if any(count > 1 for _, result in every for count in result.repetitions.values()):
        fields.append((Column("calls"), _calls))
        notes.append(_CALLS)
    fields.append((Column("checked", numeric=False), _checks))
    notes += [_CHECKS] * any(result.kernel_checks for _, result in every)
    notes += [SET_UP_LEGEND] * any(result.with_set_up for view, _ in rows for result in _both(view))
    table = tabulated(
        f"Kernels in {views[0].run.counter.unit}{stand_in_suffix(views)}", fields, rows
    )
    names = {result.scheme for _, result in every}
    shown = [part for view in views if (part := view.only(lambda r: r.scheme in names)).run.results]
    return replace(table, notes=(*notes, *mark_notes(table, views[0].run.counter.unit))), shown


def _rows(views: Sequence[View], scheme: Sequence[Entry]) -> Iterator[_Row]:
    """Yield one scheme's rows: by kernel, in the file's order, and then by run."""
    parts = [view.only(lambda result: result.scheme == scheme[0][1].scheme) for view in views]
    # An implementation may lack some kernels, so the longest list best shows their order.
    lists = sorted((timed_operations(result) for _, result in scheme), key=len, reverse=True)
    return ((part, kernel) for kernel in keys(lists) for part in parts if _having((part, kernel)))


def _having(row: _Row, implementation: str = "") -> list[Result]:
    """Return the results that have the row's kernel: all, or that of one implementation."""
    named = (each for each in row[0].run.results if implementation in ("", each.implementation))
    return [each for each in named if row[1] in timed_operations(each)]


def _both(view: View) -> list[Result]:
    """Return the results of the rows, and their bases even if those have no column."""
    return [each for row in view.run.results for each in (row, _base(view, row)) if each]


def _with_set_up(text: str, kernel: str, *results: Result) -> str:
    is_marked = text != NO_FIGURE and any(kernel in each.with_set_up for each in results)
    return f"{text} {SET_UP_MARK}" if is_marked else text


def _cost(marks: Marks, implementation: str, row: _Row) -> str:
    view, kernel = row
    for result in _having(row, implementation):
        return _with_set_up(marked_cost(marks, kernel, (view, result)), kernel, result)
    return NO_FIGURE


def _speed_up(implementation: str, over: str, row: _Row) -> str:
    view, kernel = row
    for result in _having(row, implementation):
        if (base := _base(view, result)) and over in (base.implementation, base.label):
            return _with_set_up(speed_up_cell(result, base, kernel), kernel, result, base)
    return NO_FIGURE


def _calls(row: _Row) -> str:
    return span([each.repetitions.get(row[1], 1) for each in _having(row)])


def _checks(row: _Row) -> str:
    """Say what the kernel was checked against, and name any implementation that was not."""
    results, kernel = _having(row), row[1]
    against = keys([each.kernel_checks[kernel]] for each in results if kernel in each.kernel_checks)
    if not against:
        return UNCHECKED
    unchecked = [
        each.implementation
        for each in results
        if kernel not in each.kernel_checks and each.implementation not in against
    ]
    return f"against {', '.join(against)}" + (f"; not {', '.join(unchecked)}" if unchecked else "")


def kernel_details(seen: Sequence[View]) -> Iterator[Shown]:
    """Yield the samples of each kernel in each implementation, a table for each unit."""
    for views in by_unit([view.only(is_of_kernels) for view in seen]):
        rows = [(*entry, name) for entry in entries(views) for name in timed_operations(entry[1])]
        fields: list[Field[_Sampled]] = [
            *name_fields(seen),
            (Column("kernel", numeric=False), lambda row: row[2]),
            (Column("n"), lambda row: integer(len(row[1].speed.get(row[2], ())) or None)),
            *(
                (Column(name, views[0].run.counter.unit), partial(_statistic, index))
                for index, name in enumerate(("median", "Q1", "Q3", "mean"))
            ),
            (Column("median", "instructions retired"), lambda row: instructions_cell(*row)),
            (Column("calls"), lambda row: integer(row[1].repetitions.get(row[2], 1))),
            (
                Column("checked against", numeric=False),
                lambda row: row[1].kernel_checks.get(row[2], UNCHECKED),
            ),
        ]
        table = tabulated(f"Samples of the kernels{stand_in_suffix(views)}", fields, rows)
        with_set_up = any(result.with_set_up for _, result, _ in rows)
        yield replace(table, notes=(_CALLS, *[SET_UP_LEGEND] * with_set_up)), views


def _statistic(index: int, row: _Sampled) -> str:
    _, result, kernel = row
    if kernel in result.no_estimate:
        return NO_FIGURE if index else NO_ESTIMATE
    text = flagged(integer(summarise(result.speed[kernel])[index]), result, "speed", kernel)
    return _with_set_up(text, kernel, result)
