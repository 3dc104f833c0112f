"""Runs as CSV: one row per operation of each implementation, and no notes."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from mupq.report.model import keys
from mupq.report.notes import has_sagged, lowest_steady_pace
from mupq.report.view import View, hashing_percent, summarise
from mupq.store import Result, Run

_FIGURES = ("median", "q1", "q3", "mean")
_MEMORY = ("stack_bytes", "text_bytes", "data_bytes", "bss_bytes")
_METHOD = ("board", "emulated", "counter", "compiler", "flags", "message_bytes", "revision")
_SOURCE = ("kind", "checked_by", "origin", "base", "own_symmetric")
_CORE = ("core", "core_type", "counter_scope", "governor", "clock_sagged", "median_instructions")


def comma_separated(seen: Sequence[View]) -> str:
    """With several units, each has figure columns of its own, so that no column holds two."""
    sizes = keys(result.sizes for view in seen for result in view.run.results)
    units = list(dict.fromkeys(view.run.counter.unit for view in seen))
    figures = list(_FIGURES)
    if len(units) > 1:
        figures = [f"{name}_in_{unit.replace(' ', '_')}" for unit in units for name in _FIGURES]
    headings = ["scheme", "implementation", "operation", "unit", "n", *figures]
    headings += ["baseline", "speed_up", "hashing_percent", *_MEMORY]
    headings += [f"{name.replace('-', '_')}_bytes" for name in sizes]
    headings += ["claimed_level", "security", "symmetric", *_METHOD, *_SOURCE, *_CORE, "started"]
    return csv_text([headings, *(row for view in seen for row in _rows(view, sizes, units))])


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return out.getvalue()


def _rows(view: View, sizes: Sequence[str], units: Sequence[str]) -> Iterator[list[object]]:
    run, steady_pace = view.run, lowest_steady_pace(view.whole)
    for result in run.results:
        code = result.code_size
        for operation in keys((result.speed, result.stack, result.hashing)) or [""]:
            row: list[object] = [result.scheme, result.implementation, operation, run.counter.unit]
            row += _speed(view, result, operation, units)
            row += [hashing_percent(result, operation), result.stack.get(operation)]
            row += [code.text, code.data, code.bss] if code else [None] * 3
            row += [*map(result.sizes.get, sizes), result.level, result.security]
            row += [result.symmetric, *_method(run)]
            row += [result.kind, result.checked_by, result.origin, result.base]
            row += [" ".join(result.own_symmetric), *_core(run, result, operation, steady_pace)]
            yield [*row, run.started]


def _speed(view: View, result: Result, operation: str, units: Sequence[str]) -> list[object]:
    blank = [None] * len(_FIGURES)
    if not result.speed.get(operation):
        return [None, *blank * len(units), None, None]
    s = summarise(result.speed[operation])
    figures = [s.median, s.lower_quartile, s.upper_quartile, s.mean]
    cells: list[object] = [s.n]
    for unit in units:
        cells += figures if unit == view.run.counter.unit else blank
    baseline = view.baseline_of(result)
    name = baseline and (view.baseline or baseline.implementation)
    return [*cells, name, view.speed_up(result, operation)]


def _method(run: Run) -> list[object]:
    machine, toolchain = run.machine, run.toolchain
    where = [machine.board, "yes" if machine.emulated else "no", run.counter.name]
    return [*where, toolchain.version, " ".join(toolchain.flags), run.message_bytes, run.revision]


def _core(run: Run, result: Result, operation: str, steady_pace: float) -> list[object]:
    state, retired = result.core_state, result.instructions.get(operation)
    sagged = ("yes" if has_sagged(result, steady_pace) else "no") if state.pace else None
    where = [state.core, run.machine.core_type, run.counter.scope, state.governor, sagged]
    return [*where, summarise(retired).median if retired else None]


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.3g}" if value < 0.1 else f"{value:.3f}".rstrip("0").rstrip(".")
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))  # to a spreadsheet
    return ("'" if is_formula else "") + value.replace("\r", " ")
