"""A run as one report sees it: the chosen rows, their baselines and their statistics."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mupq.errors import UsageError, suggest
from mupq.kinds import KINDS, Kind, stored_kind
from mupq.names import implementations_named, schemes_named
from mupq.store import Result, Run

STORED = " in the stored results"


@dataclass(frozen=True)
class Choice:
    """The rows and the baseline that the user selected. An empty field restricts nothing."""

    schemes: Sequence[str] = ()
    excluded: Sequence[str] = ()
    implementations: Sequence[str] = ()
    levels: Sequence[int] = ()
    baseline: str = ""  # IMPLEMENTATION of each row's scheme, or one SCHEME/IMPLEMENTATION


@dataclass(frozen=True)
class View:
    """One run, narrowed to the selected rows."""

    whole: Run  # the only source of baselines, so that no ratio crosses machines or units
    run: Run  # with the chosen rows alone
    label: str
    baseline: str = ""

    @cached_property
    def _results(self) -> dict[tuple[str, str], Result]:
        return {(each.scheme, each.implementation): each for each in self.whole.results}

    def baseline_of(self, result: Result) -> Result | None:
        if not self.baseline:
            found = self._results.get((result.scheme, "ref"))
            return found or self._results.get((result.scheme, "clean"))  # PQClean's name for ref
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

    def of_kind(self, kind: Kind) -> "View":
        return self.only(lambda result: result.kind == kind.name)


def view_of(run: Run) -> View:
    return View(run, run, _labels([run])[0])


def views(runs: Sequence[Run], choice: Choice) -> list[View]:
    """Narrow each run to the choice. Each name in it must match in at least one run."""
    results = [each for run in runs for each in run.results]
    groups: dict[str, list[str]] = {}
    for each in results:
        groups.setdefault(each.scheme, []).extend(each.groups)
    schemes = schemes_named(choice.schemes or ["all"], groups, STORED)
    schemes -= schemes_named(choice.excluded, groups, STORED)
    available = {each.implementation for each in results}
    implementations = implementations_named(choice.implementations, available, STORED) or available
    known = available | {each.label for each in results}
    if choice.baseline and choice.baseline not in known:
        near = suggest(choice.baseline, sorted(known))
        raise UsageError(f"the baseline '{choice.baseline}' is not{STORED}.{near}")

    def is_chosen(result: Result) -> bool:
        at_level = not choice.levels or result.level in choice.levels
        return at_level and result.scheme in schemes and result.implementation in implementations

    if results and not any(map(is_chosen, results)):
        raise UsageError("no result is left by --schemes, --exclude, --impl and --level together")
    return [
        View(run, run, label, choice.baseline).only(is_chosen)
        for run, label in zip(runs, _labels(runs), strict=True)
    ]


def by_kind(seen: Sequence[View]) -> Iterator[tuple[Kind, str, list[View]]]:
    """Yield each kind that has rows, the suffix of its titles, and the views of those rows."""
    present = sorted({result.kind for view in seen for result in view.run.results})
    for kind in map(stored_kind, dict.fromkeys((*KINDS, *present))):
        parts = [part for view in seen if (part := view.of_kind(kind)).run.results]
        if parts:
            yield kind, f" ({kind.title})" if len(present) > 1 else "", parts


def _labels(runs: Sequence[Run]) -> list[str]:
    """Label each run by its board, and by its position if the board has several."""
    count = Counter(run.machine.board for run in runs)
    return [
        run.machine.board
        + (f" #{place}" if count[run.machine.board] > 1 else "")
        + (", emulated" if run.machine.emulated else "")
        for place, run in enumerate(runs, 1)
    ]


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


def speed_up(result: Result, baseline: Result | None, operation: str) -> float | None:
    """Return the baseline's median over the result's.

    Within a scheme, only the iterations that both have count: they share inputs, and so retries.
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
