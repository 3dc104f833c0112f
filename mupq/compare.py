"""Compares the speed samples of two runs, or of two implementations in one.

To first order, the error in the logarithm of the ratio is a difference of two means: of each
side's samples, in units of their own mean. That gives Student's interval for paired samples, and
Welch's for the rest. Rare retries make the variance itself uncertain, so the degrees of freedom
come from the samples' kurtosis, by Satterthwaite's rule.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist, fmean

from mupq.errors import MupqError
from mupq.report import caveats
from mupq.report.model import (
    NO_FIGURE,
    WEAK_MARK,
    Column,
    Section,
    Table,
    is_weak,
    marked,
    note_sections,
)
from mupq.store import Result, Run, run_conditions

MIN_SAMPLES = 5
# From here on the interval holds its 95%, even if only one signature in 16 is retried.
RELIABLE_SAMPLES = 50
_NORMAL_QUANTILE = NormalDist().inv_cdf(0.975)
_TOPICS = {  # the conditions that A and B should share
    "board": ("board", "connection", "host", "emulation"),
    "CPU": ("CPU", "core type"),
    "compiler": ("compiler",),
    "flags": ("flags", "LTO"),
    "counter": ("counter", "counter scope", "PMU"),
    "message length": ("message length",),
}
# An exact count that is exactly on the limit must not cross it by a rounding error.
_ROUNDING = 1e-14
_NO_DIFFERENCE = "no difference shown"


@dataclass(frozen=True)
class Estimate:
    """The mean of B over the mean of A. Too few samples give no interval."""

    ratio: float
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class _Error:
    """The standard error of one mean, with its degrees of freedom."""

    count: int
    sample_variance: float
    freedom: float

    @property
    def variance(self) -> float:
        return self.sample_variance / self.count


def paired_estimate(a: Sequence[int], b: Sequence[int]) -> Estimate:
    """Estimate the ratio where sample i of each had the same input. Both sums must be above 0."""
    ratio, count = sum(b) / sum(a), len(a)
    if count < MIN_SAMPLES:
        return Estimate(ratio, None)
    # A costly pair pulls the ratio towards its own, which hides part of its deviation. As in the
    # jackknife, that part is restored. The floor is for samples that are 0 in all pairs but one.
    deviations = [
        (y - x) / max(1 - (x + y) / (2 * (count - 1)), 1 / count)
        for x, y in zip(_relative(a), _relative(b), strict=True)
    ]
    return _estimate(ratio, _error(deviations))


def unpaired_estimate(a: Sequence[int], b: Sequence[int]) -> Estimate:
    """Estimate the ratio from independent samples of any number. Both sums must be above 0."""
    ratio = sum(b) * len(a) / (sum(a) * len(b))
    of_a, of_b = _error(_relative(a)), _error(_relative(b))
    return _estimate(ratio, _cautious(of_a, of_b), _cautious(of_b, of_a))


def student_quantile(freedom: float) -> float:
    """Return t's 97.5% point, within 1% from 2 degrees on (Abramowitz and Stegun 26.7.5)."""
    z = _NORMAL_QUANTILE
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return math.fsum(term / freedom**power for power, term in enumerate(terms))


def _relative(samples: Sequence[int]) -> list[float]:
    """Return each sample's distance from the mean, in means. Equal samples give exactly 0."""
    count, total = len(samples), sum(samples)
    return [(count * sample - total) / total for sample in samples]


def _error(deviations: Sequence[float]) -> _Error:
    count = len(deviations)
    squares = math.fsum(each**2 for each in deviations)
    if squares == 0:
        return _Error(count, 0, count - 1)
    kurtosis = count * math.fsum(each**4 for each in deviations) / squares**2
    freedom = 2 * count / (kurtosis - (count - 3) / (count - 1))
    return _Error(count, squares / (count - 1), min(freedom, count - 1))


def _cautious(own: _Error, other: _Error) -> _Error:
    """Give a small sample at least the other side's variance: it may have missed every retry."""
    if own.count >= RELIABLE_SAMPLES:
        return own
    return replace(own, sample_variance=max(own.sample_variance, other.sample_variance))


def _estimate(ratio: float, *errors: _Error) -> Estimate:
    if min(each.count for each in errors) < MIN_SAMPLES:
        return Estimate(ratio, None)
    variance = sum(each.variance for each in errors)
    if variance == 0:
        return Estimate(ratio, (ratio, ratio))
    freedom = 1 / sum((each.variance / variance) ** 2 / each.freedom for each in errors)
    margin = math.exp(student_quantile(freedom) * math.sqrt(variance))
    return Estimate(ratio, (ratio / margin, ratio * margin))


@dataclass(frozen=True)
class Side:
    """A whole run, or one implementation in it."""

    file: str
    run: Run
    implementation: str = ""

    @property
    def name(self) -> str:
        return f"{self.implementation} in {self.file}" if self.implementation else self.file


@dataclass(frozen=True)
class Row:
    """One operation. The counts and means are of the samples that were used."""

    a: Result
    b: Result
    operation: str
    paired: bool
    counts: tuple[int, int]
    means: tuple[float, float]
    estimate: Estimate

    @property
    def label(self) -> str:
        return f"{self.b.label} {self.operation}"


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    rows: tuple[Row, ...]
    lost: tuple[str, ...]  # what A has and no row shows, each with the cause
    added: tuple[str, ...]  # what only B has


def compare(a: Side, b: Side, schemes: Collection[str]) -> Comparison:
    """Match the results of the two sides, and estimate each operation's ratio."""
    units = a.run.counter.unit, b.run.counter.unit
    if units[0] != units[1]:
        raise MupqError(
            f"{a.file} is in {units[0]} and {b.file} in {units[1]}. No ratio crosses units."
        )
    same_inputs = (a.run.seed, a.run.message_bytes) == (b.run.seed, b.run.message_bytes)
    before, after = _timed(a, schemes), _timed(b, schemes)
    absences = {each.label: f"B skipped it ({each.reason})" for each in b.run.skipped}
    absences |= {each.label: f"it failed in B ({each.stage})" for each in b.run.failures}
    rows, lost = [], []
    for key, old in before.items():
        label = f"{old.scheme}/{b.implementation or old.implementation}"
        if not (new := after.get(key)):
            cause = absences.get(label) or absences.get(old.scheme)
            lost.append(f"{label}: {cause or 'B has no speed samples of it'}")
            continue
        paired = same_inputs and not (old.own_generator or new.own_generator)
        for operation in old.speed:
            if row := _row(old, new, operation, paired):
                rows.append(row)
            else:
                cause = "its samples are all 0" if operation in new.speed else "B has no samples"
                lost.append(f"{label} {operation}: {cause}")
    added = (new.label for k, new in after.items() if k not in before)
    return Comparison(a, b, tuple(rows), tuple(lost), tuple(added))


def _timed(side: Side, schemes: Collection[str]) -> dict[tuple[str, str], Result]:
    """Return the results that have speed samples, under keys that the two sides share."""
    return {
        (each.scheme, "" if side.implementation else each.implementation): each
        for each in side.run.results
        if each.speed
        and each.scheme in schemes
        and side.implementation in ("", each.implementation)
    }


def _row(old: Result, new: Result, operation: str, paired: bool) -> Row | None:
    a, b = old.speed[operation], new.speed.get(operation, ())
    if paired:
        a, b = a[: len(b)], b[: len(a)]
    if not (any(a) and any(b)):
        return None
    estimate = paired_estimate(a, b) if paired else unpaired_estimate(a, b)
    return Row(old, new, operation, paired, (len(a), len(b)), (fmean(a), fmean(b)), estimate)


@dataclass(frozen=True)
class Judgement:
    tripped: tuple[str, ...]  # any of these fails the gate
    undecided: tuple[str, ...]  # the limit lies inside their interval


def judge(comparison: Comparison, percent: float) -> Judgement:
    """Decide --fail-above: a row fails if B is shown to cost over `percent` more than A."""
    limit = (1 + percent / 100) * (1 + _ROUNDING)
    tripped, undecided = list(comparison.lost), []
    for row in comparison.rows:
        if row.estimate.interval is None:
            tripped.append(f"{row.label}: too few samples to judge; bench with -i {MIN_SAMPLES}")
            continue
        low, high = row.estimate.interval
        if low > limit:
            tripped.append(f"{row.label}: B costs {_excess(row.estimate.ratio)} more")
        elif high > limit:
            undecided.append(f"{row.label}: B may cost up to {_excess(high)} more")
    return Judgement(tuple(tripped), tuple(undecided))


def _excess(ratio: float) -> str:
    """Write the distance from 1 as a percentage, which never rounds to 0."""
    percent = abs(ratio - 1) * 100
    if percent < 0.01:
        return "<0.01%"
    return f"{percent:,.{2 if percent < 10 else 1}f}%"


def _conditions(run: Run) -> dict[str, str]:
    conditions = run_conditions(run)
    return {
        topic: ", ".join(dict.fromkeys(filter(None, map(conditions.get, names))))
        for topic, names in _TOPICS.items()
    }


def _cautions(comparison: Comparison) -> Iterator[str]:
    """Yield what a reader must know before believing the comparison."""
    a, b = comparison.a.run, comparison.b.run
    before, after = _conditions(a), _conditions(b)
    for name in before:
        if before[name] != after[name]:
            yield f"Different {name}: A has {before[name]}; B has {after[name]}."
    remarks: dict[str, Callable[[Row], bool]] = {
        "A and B give different sizes or answers, so they may not do the same work": lambda row: (
            row.a.sizes != row.b.sizes or len({row.a.first_answer, row.b.first_answer} - {""}) > 1
        ),
        "A and B link different code for hashing and AES, which is part of the ratio": lambda row: (
            row.a.symmetric != row.b.symmetric
        ),
        f"Under {RELIABLE_SAMPLES} samples can miss rare retries, making the interval too narrow": (
            lambda row: min(row.counts) < RELIABLE_SAMPLES
        ),
    }
    for remark, applies in remarks.items():
        if schemes := dict.fromkeys(row.b.scheme for row in comparison.rows if applies(row)):
            yield f"{remark} ({', '.join(schemes)})."
    for prefix, run in [("", a)] if a is b else [("A: ", a), ("B: ", b)]:
        yield from (prefix + line for line in caveats(run))


def sections(comparison: Comparison) -> list[Section]:
    """Return the comparison as a table and notes."""
    left_out = (*comparison.lost, *(f"{each}: only in B" for each in comparison.added))
    notes = {"Method": _method(comparison), "Warnings": _cautions(comparison)}
    return [_table(comparison), *note_sections({**notes, "Not compared": left_out})]


def _verdict(estimate: Estimate) -> str:
    if estimate.interval is None:
        return f"{_NO_DIFFERENCE} (n < {MIN_SAMPLES})"
    low, high = estimate.interval
    if low <= 1 <= high:
        return _NO_DIFFERENCE
    return f"B costs {_excess(estimate.ratio)} {'more' if low > 1 else 'less'}"


def _table(comparison: Comparison) -> Table:
    a, b = comparison.a, comparison.b
    unit = a.run.counter.unit
    columns = (
        *(Column(name, numeric=False) for name in ("scheme", "implementation", "operation")),
        Column("n"),
        Column(f"mean of {a.implementation or 'A'}", unit),
        Column(f"mean of {b.implementation or 'B'}", unit),
        Column("speed-up", "of means, A / B"),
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
        _verdict(row.estimate),
    )


def _speed_up_interval(estimate: Estimate) -> str:
    """Write the interval rounded outwards, so that it claims no more than was found."""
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
    theirs = _conditions(b.run)
    shared = (f"{name}: {its}" for name, its in _conditions(a.run).items() if theirs[name] == its)
    if in_common := "; ".join(shared):
        yield f"In common: {in_common}."
    yield "A speed-up here is a ratio of means, which include retries. Above 1, B is faster."
    if any(row.paired for row in comparison.rows):
        yield "Paired samples had the same key, message and randomness; the rest are left out."
    if unit != "instructions":
        yield "An interval covers the scatter among samples, not drift between two measurements."
    if any(is_weak(row.b.security) for row in comparison.rows):
        yield f"{WEAK_MARK} marks a parameter set that published attacks affect."
