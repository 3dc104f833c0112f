"""A run as one report sees it: the chosen rows, their baselines and their statistics."""

import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mupq.errors import UsageError, suggest
from mupq.names import implementations_named, schemes_named
from mupq.store import Result, Run

STORED = " in the stored results"
_KINDS = {"sign": "signatures", "kem": "KEMs"}


@dataclass(frozen=True)
class Choice:
    """What is left empty restricts nothing."""

    schemes: Sequence[str] = ()
    excluded: Sequence[str] = ()
    implementations: Sequence[str] = ()
    levels: Sequence[int] = ()
    baseline: str = ""  # IMPLEMENTATION of each row's scheme, or one SCHEME/IMPLEMENTATION


@dataclass(frozen=True)
class View:
    """Baselines come from `whole` and from no other run, so no ratio crosses machines or units."""

    whole: Run
    run: Run  # with the chosen rows alone
    label: str
    baseline: str = ""

    @cached_property
    def _everything(self) -> dict[tuple[str, str], Result]:
        return {(each.scheme, each.implementation): each for each in self.whole.results}

    @cached_property
    def _references(self) -> dict[str, Result]:
        return baselines(self.whole)

    def baseline_of(self, result: Result) -> Result | None:
        if not self.baseline:
            return self._references.get(result.scheme)
        scheme, _, implementation = self.baseline.rpartition("/")
        found = self._everything.get((scheme or result.scheme, implementation))
        return found if found and found.kind == result.kind else None

    def base_of(self, result: Result) -> Result | None:
        """What a variant extends, if that was measured too."""
        return self._everything.get((result.scheme, result.base))

    def speed_up(self, result: Result, operation: str) -> float | None:
        return speed_up(result, self.baseline_of(result), operation)

    def baseline_name(self) -> str:
        found = filter(None, map(self.baseline_of, self.run.results))
        names = sorted({each.implementation for each in found}, reverse=True)
        return self.baseline or " or ".join(names) or "ref"

    def only(self, wanted: Callable[[Result], object]) -> "View":
        return replace(self, run=replace(self.run, results=tuple(filter(wanted, self.run.results))))


def view_of(run: Run) -> View:
    return View(run, run, _labels([run])[0])


def views(runs: Sequence[Run], choice: Choice) -> list[View]:
    """A word must match in one of the runs."""
    results = [each for run in runs for each in run.results]
    groups: dict[str, list[str]] = {}
    for each in results:
        groups.setdefault(each.scheme, []).extend(each.groups)
    schemes = schemes_named(choice.schemes or ["all"], groups, STORED)
    schemes -= schemes_named(choice.excluded, groups, STORED)
    available = {each.implementation for each in results}
    implementations = implementations_named(choice.implementations, available, STORED) or available
    _check_baseline(choice.baseline, results)

    def is_chosen(result: Result) -> bool:
        at_level = not choice.levels or result.level in choice.levels
        return at_level and result.scheme in schemes and result.implementation in implementations

    if results and not any(map(is_chosen, results)):
        raise UsageError("no result is left by --schemes, --exclude, --impl and --level together")
    return [
        View(run, run, label, choice.baseline).only(is_chosen)
        for run, label in zip(runs, _labels(runs), strict=True)
    ]


def by_kind(seen: Sequence[View]) -> list[tuple[str, list[View]]]:
    """Signatures and KEMs have other operations and sizes. Each kind, with its titles' suffix."""
    present = {result.kind for view in seen for result in view.run.results}

    def of_kind(kind: str) -> list[View]:
        parts = (view.only(lambda result: result.kind == kind) for view in seen)
        return [part for part in parts if part.run.results]

    return [
        (f" ({_KINDS.get(kind, kind)})" if len(present) > 1 else "", of_kind(kind))
        for kind in sorted(present, key=lambda kind: (kind != "sign", kind))
    ]


def _check_baseline(baseline: str, results: Sequence[Result]) -> None:
    known = {each.implementation for each in results}
    known |= {each.label for each in results}
    if baseline and baseline not in known:
        near = suggest(baseline, sorted(known))
        raise UsageError(f"the baseline '{baseline}' is not in the stored results.{near}")


def _labels(runs: Sequence[Run]) -> list[str]:
    """Runs of one board are told apart by their place on the command line."""
    count = Counter(run.machine.board for run in runs)
    return [
        run.machine.board
        + (f" #{place}" if count[run.machine.board] > 1 else "")
        + (", emulated" if run.machine.emulated else "")
        for place, run in enumerate(runs, 1)
    ]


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
