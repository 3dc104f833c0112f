"""The statistics of speed samples: which operations retry, means, and ratios with their intervals.

Every interval has 95% confidence. docs/compare.md gives the methods and their sources.
"""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, compress, product
from statistics import NormalDist, fmean

from mupq.kinds import KERNELS, stored_kind
from mupq.store import MODELLED, SIMULATED, Result, Unit

MIN_SAMPLES = 5  # for any interval
RELIABLE_SAMPLES = 50  # these seldom miss every retry, even if only one attempt in 16 fails
TARGET_MARGIN = 0.05  # a mean has enough samples once its interval is this narrow, either way
_TAILS = 40  # an interval leaves out one part in this many on each side
# A retry costs at least this much more. Sampling a matrix by rejection, as ML-KEM does, costs less.
_RETRY_STEP = 1.2
_RESAMPLES = 1999
_BATCHES = 256  # longer lists are averaged in batches, which bounds the time that resampling takes

Interval = tuple[float, float]


def is_exact(unit: Unit) -> bool:
    """Tell whether counts in this unit depend on the input alone."""
    return unit in ("instructions", MODELLED, SIMULATED)


def is_of_kernels(result: Result) -> bool:
    """Tell whether its operations are single functions, which have no keys and never retry."""
    return result.kind == KERNELS.name


def never_varies(result: Result, operation: str, unit: Unit) -> bool:
    """Tell whether two or more exact samples all took the same number of instructions."""
    counts = result.instructions.get(operation) or result.speed.get(operation, ())
    return is_exact(unit) and len(counts) > 1 and len(set(counts)) == 1


def is_constant_cipher(result: Result, operation: str, unit: Unit) -> bool:
    """Tell whether a cipher's exact samples all agree. It never retries, so one is enough."""
    is_cipher = stored_kind(result.kind).is_cipher
    return is_cipher and is_exact(unit) and len(set(result.speed[operation])) == 1


def retries(result: Result, operation: str, unit: Unit) -> bool:
    """Tell whether these samples show that the operation retries. A few can miss a rare retry."""
    if is_of_kernels(result):
        return False
    if counted := result.instructions.get(operation):
        return shows_retries(counted, exact=True, expected=True)
    expected = stored_kind(result.kind).may_retry(operation)
    return shows_retries(result.speed.get(operation, ()), is_exact(unit), expected)


def shows_retries(samples: Sequence[int], exact: bool, expected: bool) -> bool:
    """Tell retries from noise. `expected` marks the operation that retries in schemes of its kind.

    One dear sample proves a retry in an exact count. Among timings it may be an interrupt, so it
    takes one in fifty where retries are expected, and one in four elsewhere.
    """
    if not samples:
        return False
    ordered, count = sorted(samples), len(samples)
    cheap, dear = (0, 0) if exact else (count // 4, count // (50 if expected else 4))
    return ordered[-1 - dear] > _RETRY_STEP * ordered[cheap]


def mean_margin(samples: Sequence[int]) -> float | None:
    """Return half the width of Student's interval for the mean, as a share of the mean.

    A few retries can make up all of the variance, which is then uncertain itself. So the degrees of
    freedom come from the kurtosis, by Satterthwaite's rule. Too few samples give None.
    """
    count, total = len(samples), sum(samples)
    if count < MIN_SAMPLES or not total:
        return None
    deviations = [(count * sample - total) / total for sample in samples]
    squares = math.fsum(each**2 for each in deviations)
    if not squares:
        return 0
    kurtosis = count * math.fsum(each**4 for each in deviations) / squares**2
    freedom = min(2 * count / (kurtosis - (count - 3) / (count - 1)), count - 1)
    return student_quantile(freedom) * math.sqrt(squares / (count - 1) / count)


def has_enough(samples: Sequence[int]) -> bool:
    """Tell whether the samples of an operation that retries fix its mean to TARGET_MARGIN."""
    margin = mean_margin(samples)
    return margin is not None and margin <= TARGET_MARGIN


def student_quantile(freedom: float) -> float:
    """Return t's 97.5% point, within 1% from 2 degrees on (Abramowitz and Stegun 26.7.5)."""
    z = NormalDist().inv_cdf(1 - 1 / _TAILS)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return math.fsum(term / freedom**power for power, term in enumerate(terms))


def median_interval(samples: Sequence[int]) -> Interval:
    """Return the two order statistics that the sign test gives. Under 6 samples, the extremes."""
    ordered, count = sorted(samples), len(samples)
    scale = math.lgamma(count + 1) - count * math.log(2)
    tail, rank = 0.0, 0
    for below in range(count):
        tail += math.exp(scale - math.lgamma(below + 1) - math.lgamma(count - below + 1))
        if tail > 1 / _TAILS:
            break
        rank = below
    return ordered[rank], ordered[-1 - rank]


@dataclass(frozen=True)
class Matched:
    """The samples of one operation that two results are compared by. Neither side is all 0."""

    a: Sequence[int]
    b: Sequence[int]
    paired: bool  # sample i of each had the same input

    @property
    def means(self) -> tuple[float, float]:
        return fmean(self.a), fmean(self.b)

    @property
    def ratio(self) -> float:
        """The mean of B over the mean of A."""
        return sum(self.b) * len(self.a) / (sum(self.a) * len(self.b))

    def interval(self) -> Interval | None:
        """Return the ratios that a permutation test of the means does not reject.

        If B costs r times A, samples of B can trade places with samples of r * A. A trade raises
        B's sum exactly if r is above the sum that B gives over the sum that A gives. So the ends of
        the interval are order statistics of those quotients. The trades do not depend on the
        samples, so a dearer sample of B lowers no quotient, and neither end.
        """
        shorter = min(len(self.a), len(self.b))
        if shorter < MIN_SAMPLES:
            return None
        if len(set(self.a)) == len(set(self.b)) == 1:
            return self.ratio, self.ratio
        a, b = (_batched(each, max(1, shorter // _BATCHES)) for each in (self.a, self.b))
        trades = _trades_of_pairs(a, b) if self.paired else _trades_of_any(a, b)
        quotients = sorted(of_b / of_a if of_a else math.inf for of_a, of_b in trades)
        # Five pairs cannot reach 95%. They get their extremes, which have 93.75%.
        rank = max(0, (len(quotients) + 1) // _TAILS - 1)
        return min(quotients[rank], self.ratio), max(quotients[-1 - rank], self.ratio)


def are_paired(a: Result, b: Result) -> bool:
    """Tell whether one seed gives sample i of both the same input."""
    return a.scheme == b.scheme and not (a.own_generator or b.own_generator)


def matched(a: Result, b: Result, operation: str, same_inputs: bool = True) -> Matched | None:
    """Choose the samples to compare. Where they are paired, only the iterations that both have."""
    of_a, of_b = a.speed.get(operation, ()), b.speed.get(operation, ())
    paired = same_inputs and are_paired(a, b)
    if paired:
        of_a, of_b = of_a[: len(of_b)], of_b[: len(of_a)]
    return Matched(of_a, of_b, paired) if any(of_a) and any(of_b) else None


def _batched(samples: Sequence[int], size: int) -> list[int]:
    """Return the means of batches of about `size` samples, in fixed point for exact sums."""
    count = len(samples) // size
    batches = (samples[first::count] for first in range(count))
    return [(sum(batch) << 32) // len(batch) for batch in batches]


def _trades_of_pairs(a: Sequence[int], b: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Yield the sums that A and B give, where each pair either swaps or stays."""
    return ((sum(compress(a, swaps)), sum(compress(b, swaps))) for swaps in _swaps(len(a)))


def _trades_of_any(a: Sequence[int], b: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Yield the sums that A and B give, where the pooled samples are dealt anew."""
    if len(a) > len(b):
        return ((of_a, of_b) for of_b, of_a in _trades_of_any(b, a))
    return (
        (sum(map(a.__getitem__, from_a)), sum(map(b.__getitem__, from_b)))
        for from_a, from_b in _deals(len(a), len(b))
    )


@lru_cache(maxsize=8)
def _swaps(count: int) -> list[bytes]:
    """Return every choice of at least one pair, or a fixed random sample if there are too many."""
    if 2**count <= _RESAMPLES:
        return list(filter(any, map(bytes, product((0, 1), repeat=count))))
    rng, lowest_bit = random.Random(0), bytes((0, 1) * 128)
    return list(
        filter(any, (rng.randbytes(count).translate(lowest_bit) for _ in range(_RESAMPLES)))
    )


@lru_cache(maxsize=2)
def _deals(fewer: int, more: int) -> list[tuple[list[int], list[int]]]:
    """Return the places that each side gives up: in every new deal, or in a fixed random sample."""
    pool, rng = range(-fewer, more), random.Random(0)  # the places below 0 are the shorter side's
    hands: Iterator[Sequence[int]] = combinations(pool, fewer)
    if math.comb(len(pool), fewer) > _RESAMPLES:
        hands = (rng.sample(pool, fewer) for _ in range(_RESAMPLES))
    own = set(range(-fewer, 0))
    deals = ((list(own.difference(hand)), [i for i in hand if i >= 0]) for hand in hands)
    return [deal for deal in deals if deal[0]]
