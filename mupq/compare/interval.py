"""The ratio of two mean costs, with a 95% interval.

To first order, the error in the logarithm of the ratio is a difference of two means: of each
side's samples, in units of their own mean. That gives Student's interval for paired samples, and
Welch's for the rest. Rare retries make the variance itself uncertain, so the degrees of freedom
come from the samples' kurtosis, by Satterthwaite's rule.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

FEWEST_SAMPLES = 5
# From here on the interval holds its 95%, even if only one signature in 16 is retried.
RELIABLE_SAMPLES = 50

_NORMAL_QUANTILE = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    """The mean of B over the mean of A. Too few samples give no interval."""

    ratio: float
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class _Error:
    """Of one mean."""

    count: int
    sample_variance: float
    freedom: float

    @property
    def variance(self) -> float:
        return self.sample_variance / self.count


def paired(a: Sequence[int], b: Sequence[int]) -> Estimate:
    """Sample i of each had the same input. Both sums must be above 0."""
    ratio, count = sum(b) / sum(a), len(a)
    if count < FEWEST_SAMPLES:
        return Estimate(ratio, None)
    # A costly pair pulls the ratio towards its own, which hides part of its deviation. As in the
    # jackknife, that part is restored. The floor is for samples that are 0 in all pairs but one.
    deviations = [
        (y - x) / max(1 - (x + y) / (2 * (count - 1)), 1 / count)
        for x, y in zip(_relative(a), _relative(b), strict=True)
    ]
    return _estimate(ratio, _error(deviations))


def unpaired(a: Sequence[int], b: Sequence[int]) -> Estimate:
    """The samples are independent, and may differ in number. Both sums must be above 0."""
    ratio = sum(b) * len(a) / (sum(a) * len(b))
    of_a, of_b = _error(_relative(a)), _error(_relative(b))
    return _estimate(ratio, _cautious(of_a, of_b), _cautious(of_b, of_a))


def student_quantile(freedom: float) -> float:
    """The 97.5% point, by Abramowitz and Stegun 26.7.5. Within 1% from 2 degrees on."""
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
    """Each sample's distance from the mean, in means. Equal samples give exactly 0."""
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
    """A few samples may all have missed the retries that the other side shows."""
    if own.count >= RELIABLE_SAMPLES:
        return own
    return replace(own, sample_variance=max(own.sample_variance, other.sample_variance))


def _estimate(ratio: float, *errors: _Error) -> Estimate:
    if min(each.count for each in errors) < FEWEST_SAMPLES:
        return Estimate(ratio, None)
    variance = sum(each.variance for each in errors)
    if variance == 0:
        return Estimate(ratio, (ratio, ratio))
    freedom = 1 / sum((each.variance / variance) ** 2 / each.freedom for each in errors)
    factor = math.exp(student_quantile(freedom) * math.sqrt(variance))
    return Estimate(ratio, (ratio / factor, ratio * factor))
