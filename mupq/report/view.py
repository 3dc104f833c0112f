"""A run as one report sees it: the chosen rows, their baselines and their statistics."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from mupq import stats
from mupq.errors import UsageError, suggest
from mupq.kinds import KINDS, Kind, stored_kind
from mupq.names import pairs_named, spelt
from mupq.report.labels import labels
from mupq.report.model import is_cipher, is_flagged, takes_message, timed_operations
from mupq.store import Result, Run

STORED = " in the stored results"
_MANY_SAMPLES = 100  # these do not miss every retry, even if only one attempt in 16 fails


@dataclass(frozen=True)
class Choice:
    """The rows and the baseline that the user selected. An empty field restricts nothing."""

    schemes: Sequence[str] = ()
    excluded: Sequence[str] = ()
    implementations: Sequence[str] = ()
    levels: Sequence[int] = ()
    baseline: str = ""  # IMPLEMENTATION of each row's scheme, or one SCHEME/IMPLEMENTATION


@dataclass(frozen=True)
class Cost:
    """The one figure for an operation: its mean if it retries, and otherwise its median."""

    value: float
    retries: bool
    margin: float | None = None  # of the mean's interval, as a share; None if there is no interval

    @property
    def is_rough(self) -> bool:
        """Whether it is a mean from too few samples."""
        return self.retries and (self.margin is None or self.margin > stats.TARGET_MARGIN)

    @property
    def interval(self) -> stats.Interval | None:
        if self.margin is None:
            return None
        return max(0, self.value * (1 - self.margin)), self.value * (1 + self.margin)


@dataclass(frozen=True)
class View:
    """One run, narrowed to the selected rows."""

    whole: Run  # the only source of baselines, so that no ratio crosses machines or units
    run: Run  # with the chosen rows alone
    label: str
    baseline: str = ""
    # What other runs of the report show to retry, so that no median stands among their means.
    retrying_elsewhere: frozenset[tuple[str, str]] = frozenset()

    @cached_property
    def _results(self) -> dict[tuple[str, str], Result]:
        return {(each.scheme, each.implementation): each for each in self.whole.results}

    @cached_property
    def _retrying(self) -> set[tuple[str, str]]:
        """The schemes and operations that retry, in the samples of any implementation."""
        return _retrying(self.whole) | self.retrying_elsewhere

    def retries(self, result: Result, operation: str) -> bool:
        is_timed = operation in timed_operations(result)
        return is_timed and (result.scheme, operation) in self._retrying

    def cost(self, result: Result, operation: str) -> Cost | None:
        if not (samples := result.speed.get(operation)):
            return None
        if not self.retries(result, operation):
            return Cost(statistics.median(samples), retries=False)
        # Samples that missed every retry have no spread, which would pass for precision.
        is_seen = stats.retries(result, operation, self.whole.counter.unit)
        margin = stats.mean_margin(samples) if is_seen or len(samples) >= _MANY_SAMPLES else None
        return Cost(statistics.fmean(samples), retries=True, margin=margin)

    def may_miss_retries(self, result: Result, operation: str) -> bool:
        """Tell whether an operation that may retry showed no retry, in too few samples to tell."""
        is_few = 0 < len(result.speed.get(operation, ())) < stats.RELIABLE_SAMPLES
        may_retry = stored_kind(result.kind).may_retry(operation)
        return is_few and may_retry and not self.retries(result, operation)

    def costs(self) -> Iterator[tuple[Result, str, Cost]]:
        """Yield the cost of each operation of the chosen rows."""
        for result in self.run.results:
            for operation in result.speed:
                if cost := self.cost(result, operation):
                    yield result, operation, cost

    def baseline_of(self, result: Result) -> Result | None:
        """Return what its speed-ups are over. Kernels are held against their base by default."""
        if not self.baseline:
            bases = (
                (result.base, *result.kernel_checks.values()) if stats.is_of_kernels(result) else ()
            )
            names = (*bases, "ref", "clean")  # the last is PQClean's name for ref
            return next(filter(None, (self._results.get((result.scheme, n)) for n in names)), None)
        scheme, _, implementation = self.baseline.rpartition("/")
        found = self._results.get((scheme or result.scheme, implementation))
        return found if found and found.kind == result.kind else None

    def base_of(self, result: Result) -> Result | None:
        """Return the result of what a variant extends, if that was measured too."""
        return self._results.get((result.scheme, result.base))

    def speed_up(self, result: Result, operation: str) -> float | None:
        return speed_up(result, self.baseline_of(result), operation)

    def baseline_name(self) -> str:
        found = filter(None, map(self.baseline_of, self.run.results))
        names = sorted({each.implementation for each in found}, reverse=True)
        return self.baseline or " or ".join(names) or "ref"

    def only(self, wanted: Callable[[Result], object]) -> "View":
        return replace(self, run=replace(self.run, results=tuple(filter(wanted, self.run.results))))

    def with_prepared(self) -> "View":
        """Return it with the prepared operations among the others. Each has a name of its own."""
        return replace(self, whole=self.whole.with_prepared(), run=self.run.with_prepared())

    def of_kind(self, kind: Kind) -> "View":
        return self.only(lambda result: result.kind == kind.name)


def _retrying(run: Run) -> set[tuple[str, str]]:
    return {
        (each.scheme, operation)
        for each in run.results
        for operation in timed_operations(each)
        if not is_cipher(each.kind) and stats.retries(each, operation, run.counter.unit)
    }


def view_of(run: Run) -> View:
    return View(run, run, labels([run])[0])


def views(runs: Sequence[Run], choice: Choice) -> list[View]:
    """Narrow each run to the choice. Each name in it must match in at least one run."""
    results = [each for run in runs for each in run.results]
    groups: dict[str, list[str]] = {}
    for each in results:
        groups.setdefault(each.scheme, []).extend(each.groups)
    pairs = {(each.scheme, each.implementation) for each in results}
    chosen = pairs_named(
        pairs, groups, choice.schemes, choice.excluded, choice.implementations, STORED
    )
    baseline = choice.baseline and _baseline(choice.baseline, results)

    def is_chosen(result: Result) -> bool:
        at_level = not choice.levels or result.level in choice.levels
        return at_level and (result.scheme, result.implementation) in chosen

    if results and not any(map(is_chosen, results)):
        raise UsageError("no result is left by --schemes, --exclude, --impl and --level together")
    retrying: dict[str, set[tuple[str, str]]] = {run.counter.unit: set() for run in runs}
    for run in runs:
        retrying[run.counter.unit] |= _retrying(run.with_prepared())
    return [
        View(run, run, label, baseline, frozenset(retrying[run.counter.unit])).only(is_chosen)
        for run, label in zip(runs, labels(runs), strict=True)
    ]


def _baseline(word: str, results: Sequence[Result]) -> str:
    """Return the IMPLEMENTATION or SCHEME/IMPLEMENTATION that a word or a path spells."""
    known = {name for each in results for name in (each.implementation, each.label)}
    name = word if word in known else spelt("/".join(PurePosixPath(word).parts[-2:]), known)
    if name not in known:
        raise UsageError(f"the baseline '{word}' is not{STORED}.{suggest(name, sorted(known))}")
    return name


def by_kind(seen: Sequence[View]) -> Iterator[tuple[Kind, str, list[View]]]:
    """Yield each kind that has rows, the suffix of its titles, and the views of those rows."""
    present = sorted({result.kind for view in seen for result in view.run.results})
    for kind in map(stored_kind, dict.fromkeys((*KINDS, *present))):
        parts = [part for view in seen if (part := view.of_kind(kind)).run.results]
        if parts:
            yield kind, f" ({kind.title})" if len(present) > 1 else "", parts


def summarise(samples: Sequence[int]) -> tuple[float, float, float, float]:
    """Return the median, Q1, Q3 and mean. Quartiles are interpolated, as in NumPy and R."""
    if len(samples) == 1:
        return samples[0], samples[0], samples[0], samples[0]
    lower, median, upper = statistics.quantiles(samples, n=4, method="inclusive")
    return median, lower, upper, statistics.fmean(samples)


def transmitted(result: Result) -> dict[str, int]:
    """Return the sizes that a result's cost is shown against."""
    names = stored_kind(result.kind).transmitted or result.sizes
    return {name: size for name, size in result.sizes.items() if name in names}


def cost_per_byte(view: View, result: Result, operation: str) -> float | None:
    """Return a cipher's whole cost over the length of its message, which in cycles is its cpb."""
    length, cost = view.run.message_bytes, view.cost(result, operation)
    applies = is_cipher(result.kind) and takes_message(result, operation)
    return cost.value / length if applies and cost and length else None


def speed_up(result: Result, baseline: Result | None, operation: str) -> float | None:
    """Return the ratio of means, or for a kernel of medians, which one interrupt does not move."""
    of_means = speed_up_of_means(result, baseline, operation)
    if not (of_means and baseline and stats.is_of_kernels(result)):
        return of_means
    theirs, ours = (statistics.median(each.speed[operation]) for each in (baseline, result))
    return theirs / ours if theirs and ours else None


def speed_up_of_means(result: Result, baseline: Result | None, operation: str) -> float | None:
    """Return the baseline's mean over the result's, as `compare` does. A flag withholds it."""
    if baseline is None or is_withheld(result, baseline, operation):
        return None
    samples = stats.matched(baseline, result, operation)
    return 1 / samples.ratio if samples else None


def is_withheld(result: Result, baseline: Result | None, operation: str) -> bool:
    """Tell whether a flag on either side's speed rules out a speed-up."""
    return bool(baseline) and any(
        is_flagged(each, "speed", operation) for each in (result, baseline) if each
    )


def has_heap(result: Result) -> bool:
    """Tell whether it used the heap, or may have in a way that was not counted."""
    return any(result.heap.values()) or any(flag.figure == "heap" for flag in result.flags)


def hashing_percent(result: Result, operation: str) -> float | None:
    share = result.hashing.get(operation)
    return 100 * share.symmetric / share.total if share and share.total > 0 else None
