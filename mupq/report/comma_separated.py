"""A run as CSV: one row per operation of each implementation, and no notes."""

import csv
import io

from mupq.report.core_state import has_sagged
from mupq.report.summary import baselines, hashing_percent, speed_up, summarise
from mupq.report.tables import keys
from mupq.store import Result, Run

_SPEED = ("n", "median", "q1", "q3", "mean", "baseline", "speed_up")
_MEMORY = ("stack_bytes", "text_bytes", "data_bytes", "bss_bytes")
_METHOD = ("board", "emulated", "counter", "compiler", "flags", "message_bytes", "revision")
_SOURCE = ("kind", "checked_by", "origin", "base", "own_symmetric")
_CORE = ("core", "core_type", "counter_scope", "governor", "clock_sagged", "median_instructions")


def comma_separated(run: Run) -> str:
    sizes = keys(result.sizes for result in run.results)
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    headings = ["scheme", "implementation", "operation", "unit", *_SPEED, "hashing_percent"]
    headings += [*_MEMORY, *(f"{name.replace('-', '_')}_bytes" for name in sizes)]
    headings += ["claimed_level", "security", "symmetric", *_METHOD, *_SOURCE, *_CORE]
    writer.writerow(map(_cell, headings))
    base = baselines(run)
    for result in run.results:
        code = result.code_size
        for operation in keys((result.speed, result.stack, result.hashing)) or [""]:
            row: list[object] = [result.scheme, result.implementation, operation, run.counter.unit]
            row += _speed(result, base.get(result.scheme), operation)
            row += [hashing_percent(result, operation), result.stack.get(operation)]
            row += [code.text, code.data, code.bss] if code else [None] * 3
            row += [*map(result.sizes.get, sizes), result.level, result.security]
            row += [result.symmetric, *_method(run)]
            row += [result.kind, result.checked_by, result.origin, result.base]
            row += [" ".join(result.own_symmetric), *_core(run, result, operation)]
            writer.writerow(map(_cell, row))
    return out.getvalue()


def _speed(result: Result, baseline: Result | None, operation: str) -> list[object]:
    if not result.speed.get(operation):
        return [None] * len(_SPEED)
    s = summarise(result.speed[operation])
    comparison = (baseline and baseline.implementation, speed_up(result, baseline, operation))
    return [s.n, s.median, s.lower_quartile, s.upper_quartile, s.mean, *comparison]


def _method(run: Run) -> list[object]:
    machine, toolchain = run.machine, run.toolchain
    where = [machine.board, "yes" if machine.emulated else "no", run.counter.name]
    return [*where, toolchain.version, " ".join(toolchain.flags), run.message_bytes, run.revision]


def _core(run: Run, result: Result, operation: str) -> list[object]:
    state, retired = result.core_state, result.instructions.get(operation)
    sagged = ("yes" if has_sagged(run, result) else "no") if state.pace else None
    where = [state.core, run.machine.core_type, run.counter.scope, state.governor, sagged]
    return [*where, summarise(retired).median if retired else None]


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.3f}".rstrip("0").rstrip(".")
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        return f"'{value}"  # a spreadsheet would take it for a formula
    return value
