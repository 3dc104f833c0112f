"""What --fail-above makes of a comparison."""

from dataclasses import dataclass

from mupq.compare.interval import FEWEST_SAMPLES
from mupq.compare.rows import Comparison

# An exact count that is exactly on the limit must not cross it by a rounding error.
_ROUNDING = 1e-14


@dataclass(frozen=True)
class Judgement:
    tripped: tuple[str, ...]  # any of these fails the gate
    undecided: tuple[str, ...]  # the limit lies inside their interval


def judge(comparison: Comparison, percent: float) -> Judgement:
    limit = (1 + percent / 100) * (1 + _ROUNDING)
    tripped, undecided = list(comparison.lost), []
    for row in comparison.rows:
        if row.estimate.interval is None:
            tripped.append(f"{row.label}: too few samples to judge; bench with -i {FEWEST_SAMPLES}")
            continue
        low, high = row.estimate.interval
        if low > limit:
            tripped.append(f"{row.label}: B costs {excess(row.estimate.ratio)} more")
        elif high > limit:
            undecided.append(f"{row.label}: B may cost up to {excess(high)} more")
    return Judgement(tuple(tripped), tuple(undecided))


def excess(ratio: float) -> str:
    """The distance from 1 as a percentage, which never rounds to 0."""
    percent = abs(ratio - 1) * 100
    if percent < 0.01:
        return "<0.01%"
    return f"{percent:,.{2 if percent < 10 else 1}f}%"
