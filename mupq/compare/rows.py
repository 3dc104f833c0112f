"""Matches the results of two sides, and estimates each operation's ratio."""

from collections.abc import Collection
from dataclasses import dataclass
from statistics import fmean

from mupq.compare import interval
from mupq.compare.interval import Estimate
from mupq.errors import MupqError
from mupq.store import Result, Run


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
    units = a.run.counter.unit, b.run.counter.unit
    if units[0] != units[1]:
        raise MupqError(
            f"{a.file} is in {units[0]} and {b.file} in {units[1]}. No ratio crosses units."
        )
    same_inputs = (a.run.seed, a.run.message_bytes) == (b.run.seed, b.run.message_bytes)
    before, after = _timed(a, schemes), _timed(b, schemes)
    absences = _absences(b.run)
    rows, lost = [], []
    for key, old in before.items():
        implementation = b.implementation or old.implementation
        label = f"{old.scheme}/{implementation}"
        if not (new := after.get(key)):
            cause = absences.get((old.scheme, implementation)) or absences.get((old.scheme, ""))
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
    """Under keys that the two sides share."""
    return {
        (each.scheme, "" if side.implementation else each.implementation): each
        for each in side.run.results
        if each.speed
        and each.scheme in schemes
        and side.implementation in ("", each.implementation)
    }


def _absences(run: Run) -> dict[tuple[str, str], str]:
    skipped = {(s.scheme, s.implementation): f"B skipped it ({s.reason})" for s in run.skipped}
    failed = {(f.scheme, f.implementation): f"it failed in B ({f.stage})" for f in run.failures}
    return skipped | failed


def _row(old: Result, new: Result, operation: str, paired: bool) -> Row | None:
    a, b = old.speed[operation], new.speed.get(operation, ())
    if paired:
        a, b = a[: len(b)], b[: len(a)]
    if not (any(a) and any(b)):
        return None
    estimate = interval.paired(a, b) if paired else interval.unpaired(a, b)
    return Row(old, new, operation, paired, (len(a), len(b)), (fmean(a), fmean(b)), estimate)
