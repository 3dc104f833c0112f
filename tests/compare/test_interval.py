import math
import random

import pytest

from mupq import compare

TRIALS = 1500
# The chance of another attempt: as in SNOVA, and as in ML-DSA-44.
RARE, FREQUENT = 1 / 16, 0.765
# What a signature costs once, and for each attempt. The two ratios differ, or pairs would be exact.
SLOW, FAST = (300_000, 700_000), (200_000, 150_000)


def attempts(rng, retry, count):
    return [1 + int(math.log(1 - rng.random(), retry)) for _ in range(count)]


def costs(rng, code, tries, noise):
    once, each = code
    return [round((once + each * k) * rng.uniform(1 - noise, 1 + noise)) for k in tries]


def coverage(retry, counts, *, paired, noise=0.02, codes=(SLOW, FAST)):
    rng = random.Random(1)
    mean_a, mean_b = (once + each / (1 - retry) for once, each in codes)
    covered = 0
    for _ in range(TRIALS):
        first = attempts(rng, retry, counts[0])
        second = first if paired else attempts(rng, retry, counts[1])
        a, b = costs(rng, codes[0], first, noise), costs(rng, codes[1], second, noise)
        low, high = (compare.paired_estimate if paired else compare.unpaired_estimate)(
            a, b
        ).interval
        covered += low <= mean_b / mean_a <= high
    return covered / TRIALS


@pytest.mark.parametrize("retry", [RARE, FREQUENT])
@pytest.mark.parametrize(
    "n", [compare.RELIABLE_SAMPLES, 101, pytest.param(1001, marks=pytest.mark.exhaustive)]
)
@pytest.mark.parametrize(
    ("paired", "noise", "more"), [(True, 0, 1), (True, 0.02, 1), (False, 0.02, 1), (False, 0, 3)]
)
def test_the_interval_covers_the_true_ratio(retry, n, paired, noise, more):
    assert 0.93 <= coverage(retry, (n, more * n), paired=paired, noise=noise) <= 0.97


@pytest.mark.parametrize("retry", [RARE, FREQUENT])
@pytest.mark.parametrize(
    ("counts", "paired"), [((5, 5), True), ((5, 5), False), ((20, 20), False), ((10, 101), False)]
)
def test_few_samples_of_the_same_code_seldom_show_a_difference(retry, counts, paired):
    assert coverage(retry, counts, paired=paired, codes=(SLOW, SLOW)) >= 0.9


def test_pairing_cancels_the_retries():
    a = [1000 * k for k in (1, 1, 4, 1, 2, 1, 1, 3)]
    b = [each * 101 // 100 for each in a]
    assert compare.paired_estimate(a, b).interval == (1.01, 1.01)
    low, high = compare.unpaired_estimate(a, b).interval
    assert low < 1 < high


@pytest.mark.parametrize("method", [compare.paired_estimate, compare.unpaired_estimate])
def test_constant_counts_give_an_exact_ratio(method):
    assert method([2**64 - 1] * 7, [2**64 - 1] * 7) == compare.Estimate(1, (1, 1))
    assert method([1000] * 5, [1001] * 5) == compare.Estimate(1.001, (1.001, 1.001))
    assert method([1000] * 4, [2000] * 4) == compare.Estimate(2, None)


@pytest.mark.parametrize(("freedom", "tabled"), [(2, 4.303), (4, 2.776), (30, 2.042), (1e9, 1.96)])
def test_quantiles_are_those_of_the_tables(freedom, tabled):
    assert compare.student_quantile(freedom) == pytest.approx(tabled, rel=0.03 / freedom + 2e-4)
