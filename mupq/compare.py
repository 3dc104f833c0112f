"""Compares the speed of two runs, or of two implementations in one, and decides the gate."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from mupq import stats
from mupq.errors import MupqError
from mupq.kinds import stored_kind
from mupq.names import Pair
from mupq.report import builds, caveats
from mupq.report.cautions import with_names
from mupq.report.labels import stand_in
from mupq.report.model import (
    FLAG_LEGEND,
    NO_FIGURE,
    OTHER_BUILD_MARK,
    WEAK_MARK,
    WITHHELD,
    Column,
    Section,
    Table,
    are_ciphers,
    build_marked,
    flagged,
    integer,
    is_cipher,
    is_weak,
    keys,
    marked,
    note_sections,
    timed_operations,
)
from mupq.report.notes import UNITS, cipher_notes, model_notes
from mupq.stats import MIN_SAMPLES, RELIABLE_SAMPLES
from mupq.store import SIMULATED, Failure, Result, Run, Skipped, run_conditions

_TOPICS = {  # the conditions that A and B should share
    "board": ("board", "connection", "host", "emulation"),
    "CPU": ("CPU", "core type"),
    "compiler": ("compiler",),
    "flags": ("flags", "LTO"),
    "counter": ("counter", "counter scope", "PMU"),
    "timing model": ("timing model",),
    "message length": ("message length",),
}
# An exact count that is exactly on the limit must not cross it by a rounding error.
_ROUNDING = 1e-14
_NO_DIFFERENCE = "no difference shown"


@dataclass(frozen=True)
class Side:
    """A whole run, or one implementation in it."""

    file: str
    run: Run
    implementation: str = ""
    scheme: str = ""  # given on both sides if they are of two schemes, and otherwise on neither

    @property
    def label(self) -> str:
        return f"{self.scheme}/{self.implementation}".removeprefix("/")

    @property
    def name(self) -> str:
        return f"{self.label} in {self.file}" if self.label else self.file


@dataclass(frozen=True)
class Row:
    """One operation."""

    a: Result
    b: Result
    operation: str
    samples: stats.Matched
    exact: bool  # the counts have no noise
    interval: stats.Interval | None  # of B's mean over A's
    # A's count never varies, so the ratio needs no interval. B has no say in that, or slower
    # samples could get it judged.
    steady: bool = False

    @property
    def label(self) -> str:
        return f"{self.b.label} {self.operation}"

    @property
    def flags(self) -> list[str]:
        """What is flagged about its speed, on either side."""
        return [
            f"in {letter}, {flag.message}"
            for letter, result in (("A", self.a), ("B", self.b))
            for flag in result.flags
            if (flag.figure, flag.operation) == ("speed", self.operation)
        ]


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    rows: tuple[Row, ...]
    lost: tuple[str, ...]  # what should have a row and has none, each with the cause
    added: tuple[str, ...]  # what only B has, and A never tried
    # Of two implementations, what B does not offer: A's prepared keys, a form of them, or kernels.
    only_in_a: tuple[str, ...] = ()


def compare(a: Side, b: Side, chosen: Collection[Pair]) -> Comparison:
    """Match the chosen results of the two sides, and estimate each operation's ratio."""
    units = a.run.counter.unit, b.run.counter.unit
    if units[0] != units[1]:
        raise MupqError(
            f"{a.file} is in {units[0]} and {b.file} in {units[1]}. No ratio crosses units."
        )
    same_inputs = (a.run.seed, a.run.message_bytes) == (b.run.seed, b.run.message_bytes)
    before, after = _outcomes(a, chosen), _outcomes(b, chosen)
    rows, lost, added, only_in_a = [], [], [], []
    for key in before | after:
        # A scheme that fails as a whole takes every implementation with it.
        old, new = (each.get(key) or each.get((key[0], "")) for each in (before, after))
        label = f"{b.scheme or key[0]}/{b.implementation or key[1]}".removesuffix("/")
        if isinstance(old, Result) and isinstance(new, Result) and old.kind != new.kind:
            titles = (stored_kind(each.kind).title for each in (old, new))
            lost.append("{}: A measured {}, and B {}".format(label, *titles))
        elif (
            isinstance(old, Result)
            and isinstance(new, Result)
            and timed_operations(old)
            and timed_operations(new)
        ):
            if new.prepared and not old.prepared:
                added.append(f"{label} with prepared keys")
            elif old.prepared and not new.prepared and a.implementation:
                only_in_a.append(f"{old.label if a.scheme else label} with prepared keys")
            else:  # between two runs, what B no longer has is lost
                old, new = old.with_prepared(), new.with_prepared()
            for operation in keys((timed_operations(old), timed_operations(new))):
                if samples := stats.matched(old, new, operation, same_inputs):
                    exact, interval = stats.is_exact(units[0]), samples.interval()
                    steady = stats.never_varies(old, operation, units[0])
                    steady &= len(samples.b) > 1
                    steady |= samples.paired and stats.is_constant_cipher(old, operation, units[0])
                    rows.append(Row(old, new, operation, samples, exact, interval, steady))
                elif _does_not_offer(old, operation):
                    added.append(f"{label} {operation}")
                elif a.implementation and _does_not_offer(new, operation):
                    only_in_a.append(f"{old.label if a.scheme else label} {operation}")
                else:
                    lost.append(f"{label} {operation}: {_without_samples(old, new, operation)}")
        elif old is None and isinstance(new, Result):
            added.append(label)
        elif isinstance(old, Result | Failure) or isinstance(new, Result | Failure):
            causes = filter(None, (_absence("A", old), _absence("B", new)))
            lost.append(f"{label}: {'; '.join(causes)}")
    return Comparison(a, b, tuple(rows), tuple(lost), tuple(added), tuple(only_in_a))


def _does_not_offer(result: Result, name: str) -> bool:
    """Tell whether it lacks what it need not have: a kernel, or a form such as a fixed key."""
    keys_api = stored_kind(result.kind).prepared
    is_optional = result.prepared and keys_api.optional_functions
    may_lack = stats.is_of_kernels(result) or (is_optional and name in keys_api.operation_names)
    return bool(may_lack) and name not in timed_operations(result)


def pairs_of(run: Run) -> dict[Pair, Result | Failure | Skipped]:
    """Return what became of each implementation. A whole scheme's failure has the name ""."""
    outcomes: tuple[Result | Failure | Skipped, ...] = (*run.results, *run.skipped, *run.failures)
    return {(each.scheme, each.implementation): each for each in outcomes}


def _outcomes(side: Side, chosen: Collection[Pair]) -> dict[Pair, Result | Failure | Skipped]:
    """Return the side's chosen outcomes, under keys that the two sides share."""
    return {
        ("" if side.scheme else scheme, "" if side.implementation else name): outcome
        for (scheme, name), outcome in pairs_of(side.run).items()
        if (scheme, name) in chosen
        and side.scheme in ("", scheme)
        and (not name or side.implementation in ("", name))
    }


def _absence(letter: str, outcome: Result | Failure | Skipped | None) -> str:
    """Say why one side has no speed samples of an implementation, or nothing if it has."""
    if isinstance(outcome, Failure):
        return f"it failed in {letter} ({outcome.stage})"
    if isinstance(outcome, Skipped):
        return f"{letter} skipped it ({outcome.reason})"
    return "" if outcome and timed_operations(outcome) else f"{letter} has no speed samples of it"


def _without_samples(old: Result, new: Result, operation: str) -> str:
    for letter, result in (("A", old), ("B", new)):
        if operation in result.no_estimate:
            return f"{letter} has no estimate: {result.no_estimate[operation]}"
    if operation in old.speed and operation in new.speed:
        return "its samples are all 0"
    return f"{'B' if operation in old.speed else 'A'} has no samples"


@dataclass(frozen=True)
class Judgement:
    tripped: tuple[str, ...]  # any of these fails the gate
    undecided: tuple[str, ...]  # these pass, though more samples could fail them


def judge(comparison: Comparison, percent: float) -> Judgement:
    """Decide --fail-above: B may cost `percent` more than A, and nothing may be left unjudged."""
    limit = (1 + percent / 100) * (1 + _ROUNDING)
    files = {side.file: side.run for side in (comparison.a, comparison.b)}
    tripped = [
        f"{file}: the run did not finish; complete it with bench --resume"
        for file, run in files.items()
        if not run.complete
    ]
    tripped += comparison.lost
    undecided = []
    for row in comparison.rows:
        if cause := _fault(row, limit):
            tripped.append(f"{row.label}: {cause}")
        elif row.interval and row.interval[1] > limit and not (row.exact and row.samples.paired):
            high = row.interval[1]
            bound = f"up to {_excess(high)} " if math.isfinite(high) else ""
            undecided.append(f"{row.label}: B may cost {bound}more")
        elif not row.interval and stored_kind(row.a.kind).may_retry(row.operation):
            undecided.append(f"{row.label}: so few samples may have missed every retry")
    return Judgement(tuple(tripped), tuple(undecided))


def _fault(row: Row, limit: float) -> str:
    """Say why a row fails the gate, or nothing if it passes.

    Each test either ignores the values of B's samples, or holds the limit against a figure that no
    dearer sample of B can lower. Keep it so: slower code must never get past the gate.
    """
    if row.flags:
        return f"its speed is flagged: {'; '.join(row.flags)}"
    if row.interval is None and not row.steady:
        return f"too few samples to judge; bench with -i {MIN_SAMPLES}"
    samples = row.samples
    more = f"B costs {_excess(samples.ratio)} more"
    if row.interval and row.interval[0] > limit:
        return more
    if row.exact:
        advice = (
            ""
            if samples.paired or row.a.scheme != row.b.scheme
            else " on other inputs; the same inputs would rule out chance"
        )
        return more + advice if samples.ratio > limit else ""
    # One interrupt among A's timings can hide any slowdown from a test of the means.
    least, most = stats.median_interval(samples.b)[0], stats.median_interval(samples.a)[1]
    if least > limit * most:
        return f"B's median is {f'at least {_excess(least / most)} ' if most else ''}higher"
    return ""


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
            row.a.scheme == row.b.scheme
            and (
                row.a.sizes != row.b.sizes
                or len({row.a.first_answer, row.b.first_answer} - {""}) > 1
            )
        ),
        "A and B do not claim the same level of security": lambda row: (
            row.a.level != row.b.level and row.a.scheme != row.b.scheme
        ),
        "A and B have different code for hashing and AES, which is part of the ratio": lambda row: (
            (row.a.symmetric, row.a.own_symmetric) != (row.b.symmetric, row.b.own_symmetric)
        ),
        "A and B were measured on different places, which is part of the ratio": lambda row: (
            len({row.a.place, row.b.place} - {""}) > 1
        ),
        "A and B were not built alike, which is part of the ratio": lambda row: (
            (row.a.toolchain, row.a.libraries) != (row.b.toolchain, row.b.libraries)
        ),
        f"Under {RELIABLE_SAMPLES} samples can miss rare retries, which narrows the interval": (
            lambda row: (
                min(len(row.samples.a), len(row.samples.b)) < RELIABLE_SAMPLES
                and not (stats.is_of_kernels(row.a) or is_cipher(row.a.kind))
            )
        ),
    }
    for remark, applies in remarks.items():
        if schemes := dict.fromkeys(row.b.scheme for row in comparison.rows if applies(row)):
            yield f"{remark} ({', '.join(schemes)})."
    kernels = [row for row in comparison.rows if stats.is_of_kernels(row.a)]
    yield from with_names(
        ("The interval also holds some of the kernel's set-up", row.label)
        for row in kernels
        if row.operation in (*row.a.with_set_up, *row.b.with_set_up)
    )
    yield from with_names(
        ("Neither side's output was checked against another implementation", row.label)
        for row in kernels
        if row.operation not in row.a.kernel_checks | row.b.kernel_checks
    )
    for prefix, run in [("", a)] if a is b else [("A: ", a), ("B: ", b)]:
        yield from (prefix + line for line in caveats(run))


def sections(comparison: Comparison) -> list[Section]:
    """Return the comparison as a table and notes."""
    left_out = [*comparison.lost, *(f"{each}: only in B" for each in comparison.added)]
    left_out += [f"{each}: only in A" for each in comparison.only_in_a]
    notes = {"Method": _method(comparison), "Warnings": _cautions(comparison)}
    return [_table(comparison), *note_sections({**notes, "Not compared": left_out})]


def _verdict(row: Row) -> str:
    ratio = row.samples.ratio
    difference = f"B costs {_excess(ratio)} {'more' if ratio > 1 else 'less'}"
    if row.interval and not row.interval[0] <= 1 <= row.interval[1]:
        return difference
    if row.exact and row.samples.paired and ratio != 1:
        return f"{difference} on these inputs"
    return _NO_DIFFERENCE if row.interval or row.steady else f"{_NO_DIFFERENCE} (n < {MIN_SAMPLES})"


def _table(comparison: Comparison) -> Table:
    a, b = comparison.a, comparison.b
    unit = a.run.counter.unit
    columns = (
        *(Column(name, numeric=False) for name in ("scheme", "implementation", "operation")),
        Column("n"),
        Column(f"mean of {a.label or 'A'}", unit),
        Column(f"mean of {b.label or 'B'}", unit),
        Column("speed-up", "of means, A / B"),
        Column("95% interval"),
        Column("verdict", numeric=False),
    )
    title = f"Speed of {b.label or 'B'} against {a.label or 'A'}"
    if a.scheme:
        row = comparison.rows[0]
        title = f"Speed of {_marked_label(row.b)} against {_marked_label(row.a)}"
    if stand_ins := keys([stand_in(side.run)] for side in (a, b) if stand_in(side.run)):
        title += f" - {' and '.join(stand_ins)}"
    first = 2 if a.scheme else 0  # two schemes are named in the title
    return Table(title, columns[first:], tuple(_cells(row)[first:] for row in comparison.rows))


def _marked_label(result: Result) -> str:
    return build_marked(marked(result.label, result.security), result)


def _cells(row: Row) -> tuple[str, ...]:
    samples = row.samples
    means = zip(map(integer, samples.means), (row.a, row.b), strict=True)
    finding = f"{1 / samples.ratio:.3f}x", _speed_up_interval(row.interval), _verdict(row)
    return (
        marked(row.b.scheme, row.b.security),
        build_marked(row.b.implementation, row.a, row.b),
        row.operation,
        f"{len(samples.a):,} " + ("paired" if samples.paired else f"and {len(samples.b):,}"),
        *(flagged(mean, result, "speed", row.operation) for mean, result in means),
        *((WITHHELD, NO_FIGURE, "withheld: flagged") if row.flags else finding),
    )


def _speed_up_interval(interval: stats.Interval | None) -> str:
    """Write the interval rounded outwards, so that it claims no more than was found."""
    if interval is None:
        return NO_FIGURE
    low, high = interval
    if low == high:
        return "no spread"
    least = f"{math.floor(1000 / high) / 1000:.3f}"
    return f"{least} to {math.ceil(1000 / low) / 1000:.3f}" if low else f"{least} or more"


def _method(comparison: Comparison) -> Iterator[str]:
    a, b = comparison.a, comparison.b
    for letter, side in (("A", a), ("B", b)):
        run = side.run
        yield f"{letter}: {side.name}; revision {run.revision}, seed {run.seed}, {run.started}."
    unit = a.run.counter.unit
    said = unit + ", which are not cycles of a real core" * (unit != "cycles")
    yield f"Unit: {UNITS[unit] if unit == SIMULATED else said}."
    yield from keys(model_notes(side.run.counter.model) for side in (a, b))
    ours, theirs = _conditions(a.run), _conditions(b.run)
    shared = (f"{name}: {its}" for name, its in ours.items() if its and theirs[name] == its)
    if in_common := "; ".join(shared):
        is_whole = not any(row.a.toolchain or row.b.toolchain for row in comparison.rows)
        but = "" if is_whole else f", but for the rows marked {OTHER_BUILD_MARK}"
        yield f"In common{but}: {in_common}."
    yield from builds.legend(a.run, [row.a for row in comparison.rows], " in A")
    yield from builds.legend(b.run, [row.b for row in comparison.rows], " in B")
    of_kernels = all(stats.is_of_kernels(row.a) for row in comparison.rows)
    means = "the mean costs of one call" if of_kernels else "means, which include retries"
    of_ciphers = are_ciphers(row.a for row in comparison.rows)
    means = "means" if of_ciphers else means
    yield from cipher_notes(row.a for row in comparison.rows)
    yield f"A speed-up here is a ratio of {means}. Above 1, B is faster."
    yield "Its interval inverts a permutation test of the means."
    if any(row.samples.paired for row in comparison.rows):
        inputs = "input" if of_kernels else "key, message and randomness"
        inputs = "key, nonce and message" if of_ciphers else inputs
        yield f"Paired samples had the same {inputs}; the rest are left out."
    if a.scheme:
        yield "Two schemes share no inputs, so their samples are not paired."
    if not stats.is_exact(unit):
        yield "An interval covers the scatter among samples, not drift between two measurements."
    if any(row.flags for row in comparison.rows):
        yield FLAG_LEGEND
    if any(is_weak(each.security) for row in comparison.rows for each in (row.a, row.b)):
        yield f"{WEAK_MARK} marks a parameter set that published attacks affect."
