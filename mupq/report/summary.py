"""The figures that tables give, from the samples of one run."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from mupq.store import Result, Run

_BASELINES = ("ref", "clean")
ENOUGH_SAMPLES = 5


@dataclass(frozen=True)
class Summary:
    n: int
    lower_quartile: float
    median: float
    upper_quartile: float
    mean: float


def summarise(samples: Sequence[int]) -> Summary:
    """Quartiles are interpolated between samples, as NumPy and R do by default."""
    if len(samples) == 1:
        return Summary(1, samples[0], samples[0], samples[0], samples[0])
    lower, median, upper = statistics.quantiles(samples, n=4, method="inclusive")
    return Summary(len(samples), lower, median, upper, statistics.fmean(samples))


def baselines(run: Run) -> dict[str, Result]:
    """By scheme: ref, or else PQClean's name for the same thing."""
    return {
        result.scheme: result
        for name in reversed(_BASELINES)
        for result in run.results
        if result.implementation == name
    }


def speed_up(result: Result, baseline: Result | None, operation: str) -> float | None:
    """The ratio of the medians.

    Within a scheme only the rounds that both sides have are used. Their inputs are the same, so
    both medians cover the same retries.
    """
    if baseline is None or not baseline.speed.get(operation) or not result.speed.get(operation):
        return None
    ours, theirs = result.speed[operation], baseline.speed[operation]
    shared = min(len(ours), len(theirs))
    if baseline.scheme == result.scheme:
        ours, theirs = ours[:shared], theirs[:shared]
    median = statistics.median(ours)
    return statistics.median(theirs) / median if median > 0 else None


def hashing_percent(result: Result, operation: str) -> float | None:
    share = result.hashing.get(operation)
    return 100 * share.symmetric / share.total if share and share.total > 0 else None
