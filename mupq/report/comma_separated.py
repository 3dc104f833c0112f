"""Runs as CSV: one row per operation of each implementation, and no notes."""

import csv
import io
import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from mupq.kinds import stored_kind
from mupq.report.builds import difference
from mupq.report.cautions import throttled
from mupq.report.labels import on_chip
from mupq.report.model import is_cipher, keys, mean_size, timed_operations
from mupq.report.prepared import gain
from mupq.report.sweep import Slope, per_byte
from mupq.report.view import (
    View,
    cost_per_byte,
    hashing_percent,
    is_withheld,
    speed_up,
    speed_up_of_means,
    summarise,
)
from mupq.stats import is_of_kernels
from mupq.store import MODELLED, Result, Run, Unit, run_conditions

_FIGURES = ("median", "q1", "q3", "mean")
_MEMORY = ("stack_bytes", "text_bytes", "data_bytes", "bss_bytes")
_METHOD = ("board", "emulated", "counter", "compiler", "flags", "message_bytes", "revision")
_SOURCE = ("kind", "checked_by", "origin", "base", "own_symmetric")
_CORE = ("core", "core_type", "counter_scope", "governor", "clock_sagged", "median_instructions")
_MODEL = ("model", "model_mean_error_percent", "no_estimate")
_PREPARED = ("prepared", "prepared_key_bytes", "prepared_code_bytes", "gain", "pays_after")
# Each of these is there only if some row has a value for it.
_LATER = (
    "built_otherwise",
    "run_name",
    "mean_signature_bytes",
    "repetitions",
    "checked_against",
    "with_set_up",
)
_RATES = ("per_byte", "further_byte")  # of ciphers
_ON_A_CHIP = ("flash_bytes", "ram_bytes")
_BOUNDS = ("mean_low", "mean_high")

_Slopes = Mapping[tuple[str, str, str], Slope]  # by the labels of view and result, and operation


def comma_separated(seen: Sequence[View]) -> str:
    """Write the runs as CSV. Each unit has its own columns of figures, so that none holds two."""
    # A row is the same whatever other runs the file holds.
    seen = [replace(view, retrying_elsewhere=frozenset()) for view in seen]
    sizes = keys(result.sizes for view in seen for result in view.run.results)
    units = list(dict.fromkeys(view.run.counter.unit for view in seen))
    headings = ["scheme", "implementation", "operation", "unit", "n", *_by_unit(_FIGURES, units)]
    headings += ["baseline", "speed_up", "hashing_percent", *_MEMORY]
    headings += [f"{name.replace('-', '_')}_bytes" for name in sizes]
    headings += ["claimed_level", "security", "symmetric", *_METHOD, *_SOURCE, *_CORE, "started"]
    # Scripts may count columns, so new ones go at the end.
    headings += ["retries", *_by_unit(_BOUNDS, units), "enough_samples", "speed_up_of_means"]
    headings += ["heap_bytes", "flagged"]
    headings += _MODEL if MODELLED in units else ()
    with_prepared = any(result.prepared for view in seen for result in view.run.results)
    seen = [view.with_prepared() for view in seen]
    slopes = {(s.view.label, s.result.label, s.operation): s for s in per_byte(seen)}
    found = [each for view in seen for each in _rows(view, sizes, units, slopes)]
    optional = (*_LATER, *_by_unit(_RATES, units), *_ON_A_CHIP, "place")
    later = [name for name in optional if any(its.get(name) is not None for _, _, its in found)]
    rows = [
        [*row[: len(headings)], *(prepared if with_prepared else ()), *map(its.get, later)]
        for row, prepared, its in found
    ]
    headings += _PREPARED if with_prepared else ()
    return csv_text([[*headings, *later], *rows])


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return out.getvalue()


def _by_unit(names: Sequence[str], units: Sequence[str]) -> Sequence[str]:
    if len(units) == 1:
        return names
    return [f"{name}_in_{unit.replace(' ', '_')}" for unit in units for name in names]


def _rows(
    view: View, sizes: Sequence[str], units: Sequence[str], slopes: _Slopes
) -> Iterator[tuple[list[object], list[object], dict[str, object]]]:
    """Yield each row's cells up to those of the model, those about prepared keys, and the rest."""
    run, conditions, slowed = view.run, run_conditions(view.run), throttled(view.whole)
    model = run.counter.model
    about_model = [model and model.core, model.mean_error / 10 if model and model.figures else None]
    for result in run.results:
        compiler = result.toolchain or run.toolchain
        method = [conditions["board"], "yes" if conditions["emulation"] else "no"]
        method += [conditions["counter"], compiler.version, " ".join(compiler.flags)]
        method += [str(run.message_bytes), conditions["source revision"]]
        code, state = result.code_size, result.core_state
        figures = timed_operations(result), result.stack, result.hashing, result.heap
        for operation in keys(figures) or [""]:
            retired = result.instructions.get(operation)
            row: list[object] = [result.scheme, result.implementation, operation, run.counter.unit]
            row += _speed(view, result, operation, units)
            row += [hashing_percent(result, operation), result.stack.get(operation)]
            row += [code.text, code.data, code.bss] if code else [None] * 3
            row += [*map(result.sizes.get, sizes), result.level, result.security, result.symmetric]
            row += [*method, result.kind, result.checked_by, result.origin, result.base]
            row += [" ".join(result.own_symmetric), state.core, conditions["core type"]]
            row += [conditions["counter scope"], state.governor]
            row += [result.label in slowed if state.pace else None]
            row += [summarise(retired)[0] if retired else None, run.started]
            row += [*_mean(view, result, operation, units), result.heap.get(operation)]
            flags = ([f"{f.figure}:{f.cause}"] for f in result.flags if f.operation == operation)
            row += [" ".join(keys(flags)), *about_model, result.no_estimate.get(operation)]
            yield (
                row,
                _prepared(result, operation, run.counter.unit),
                _later(run, result, operation) | _of_cipher(view, result, operation, units, slopes),
            )


def _later(run: Run, result: Result, operation: str) -> dict[str, object]:
    cells: list[object] = [difference(run, result) if result.is_built_otherwise else None]
    cells += [run.name or None, mean_size(result, "signature")]
    if is_of_kernels(result):
        cells += [result.repetitions.get(operation, 1), result.kernel_checks.get(operation, "")]
        cells += [operation in result.with_set_up]
    return dict(zip_longest(_LATER, cells)) | {"place": result.place or None}


def _of_cipher(
    view: View, result: Result, operation: str, units: Sequence[str], slopes: _Slopes
) -> dict[str, object]:
    if not is_cipher(result.kind):
        return {}
    slope = slopes.get((view.label, result.label, operation))
    names = _by_unit(_RATES, units)[len(_RATES) * units.index(view.run.counter.unit) :]
    rates = cost_per_byte(view, result, operation), slope and slope.value
    cells: dict[str, object] = dict(zip(names, rates, strict=False))
    if (code := result.code_size) and on_chip(view.run):
        cells |= zip(_ON_A_CHIP, (code.flash, code.ram), strict=True)
    return cells


def _prepared(result: Result, operation: str, unit: Unit) -> list[object]:
    """Return the cells from `prepared` to `pays_after`."""
    for each in stored_kind(result.kind).prepared.operations:
        if (own := result.prepared) and operation in (*each.preparations, each.name):
            cells: list[object] = [True, own.sizes.get(each.key)]
            cells += [own.code_size.total if own.code_size else None]
            found = gain(result, each, unit) if operation == each.name else None
            return [*cells, found and found.speed_up, found and found.pays_after]
    return [False, *[None] * (len(_PREPARED) - 1)]


def _speed(view: View, result: Result, operation: str, units: Sequence[str]) -> list[object]:
    blank = [None] * len(_FIGURES)
    if not (samples := result.speed.get(operation)):
        return [None, *blank * len(units), None, None]
    cells: list[object] = [len(samples)]
    for unit in units:
        cells += summarise(samples) if unit == view.run.counter.unit else blank
    baseline = view.baseline_of(result)
    name = baseline and (view.baseline or baseline.implementation)
    return [*cells, name, baseline and _speed_up_of_medians(result, baseline, operation)]


def _speed_up_of_medians(result: Result, baseline: Result, operation: str) -> float | None:
    """Return the column `speed_up`. Within a scheme, it is over the iterations that both have."""
    if is_of_kernels(result):
        return speed_up(result, baseline, operation)
    ours, theirs = result.speed[operation], baseline.speed.get(operation)
    if not theirs or is_withheld(result, baseline, operation):
        return None
    if baseline.scheme == result.scheme:
        ours, theirs = ours[: len(theirs)], theirs[: len(ours)]
    median = statistics.median(ours)
    return statistics.median(theirs) / median if median > 0 else None


def _mean(view: View, result: Result, operation: str, units: Sequence[str]) -> list[object]:
    """Return the cells from `retries` to `speed_up_of_means`."""
    cost = view.cost(result, operation)
    cells: list[object] = [cost and cost.retries]
    for unit in units:
        interval = cost.interval if cost and unit == view.run.counter.unit else None
        cells += interval or [None] * len(_BOUNDS)
    enough = not cost.is_rough if cost and cost.retries else None
    return [*cells, enough, speed_up_of_means(result, view.baseline_of(result), operation)]


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3g}" if value < 0.1 else f"{value:.3f}".rstrip("0").rstrip(".")
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))  # to a spreadsheet
    return ("'" if is_formula else "") + value.replace("\r", " ")
