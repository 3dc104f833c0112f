"""A comparison as a table and notes."""

import math
from collections.abc import Iterator

from mupq.compare.cautions import cautions, conditions
from mupq.compare.gate import excess
from mupq.compare.interval import FEWEST_SAMPLES, Estimate
from mupq.compare.rows import Comparison, Row
from mupq.report.model import NO_FIGURE, WEAK_MARK, Column, Notes, Section, Table, is_weak, marked

NO_DIFFERENCE = "no difference shown"


def sections(comparison: Comparison) -> list[Section]:
    notes = {
        "Method": _method(comparison),
        "Warnings": cautions(comparison),
        "Not compared": (*comparison.lost, *(f"{each}: only in B" for each in comparison.added)),
    }
    everything = (Notes(title, tuple(lines)) for title, lines in notes.items())
    return [_table(comparison), *(each for each in everything if each.lines)]


def verdict(estimate: Estimate) -> str:
    if estimate.interval is None:
        return f"{NO_DIFFERENCE} (n < {FEWEST_SAMPLES})"
    low, high = estimate.interval
    if low <= 1 <= high:
        return NO_DIFFERENCE
    return f"B costs {excess(estimate.ratio)} {'more' if low > 1 else 'less'}"


def _table(comparison: Comparison) -> Table:
    a, b = comparison.a, comparison.b
    unit = a.run.counter.unit
    columns = (
        *(Column(name, numeric=False) for name in ("scheme", "implementation", "operation")),
        Column("n"),
        Column(f"mean of {a.implementation or 'A'}", unit),
        Column(f"mean of {b.implementation or 'B'}", unit),
        Column("speed-up", "A / B"),
        Column("95% interval"),
        Column("verdict", numeric=False),
    )
    title = f"Speed of {b.implementation or 'B'} against {a.implementation or 'A'}"
    if a.run.machine.emulated or b.run.machine.emulated:
        title += " - emulated"
    return Table(title, columns, tuple(map(_cells, comparison.rows)))


def _cells(row: Row) -> tuple[str, ...]:
    n_a, n_b = row.counts
    return (
        marked(row.b.scheme, row.b.security),
        row.b.implementation,
        row.operation,
        f"{n_a:,} paired" if row.paired else f"{n_a:,} and {n_b:,}",
        *(f"{round(mean):,}" for mean in row.means),
        f"{1 / row.estimate.ratio:.3f}x",
        _speed_up_interval(row.estimate),
        verdict(row.estimate),
    )


def _speed_up_interval(estimate: Estimate) -> str:
    """Rounded outwards, so that it claims no more than was found."""
    if estimate.interval is None:
        return NO_FIGURE
    low, high = estimate.interval
    if low == high:
        return "no spread"
    return f"{math.floor(1000 / high) / 1000:.3f} to {math.ceil(1000 / low) / 1000:.3f}"


def _method(comparison: Comparison) -> Iterator[str]:
    a, b = comparison.a, comparison.b
    for letter, side in (("A", a), ("B", b)):
        run = side.run
        yield f"{letter}: {side.name}; revision {run.revision}, seed {run.seed}, {run.started}."
    unit = a.run.counter.unit
    yield f"Unit: {unit}{'' if unit == 'cycles' else ', which are not cycles of a real core'}."
    theirs = conditions(b.run)
    shared = (f"{name}: {its}" for name, its in conditions(a.run).items() if theirs[name] == its)
    if in_common := "; ".join(shared):
        yield f"In common: {in_common}."
    yield "A speed-up here is a ratio of means, which include retries. Above 1, B is faster."
    if any(row.paired for row in comparison.rows):
        yield "Paired samples had the same key, message and randomness; the rest are left out."
    if unit != "instructions":
        yield "An interval covers the scatter among samples, not drift between two measurements."
    if any(is_weak(row.b.security) for row in comparison.rows):
        yield f"{WEAK_MARK} marks a parameter set that published attacks affect."
