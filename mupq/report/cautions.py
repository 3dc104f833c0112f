"""What a reader must know before believing a figure: warnings, failures, and weak samples."""

import statistics
from collections.abc import Iterable, Iterator, Sequence

from mupq import stats
from mupq.report.model import WEAK_MARK, first_names, is_cipher, is_weak, keys
from mupq.report.view import View
from mupq.store import Result, Run

_MEANS = (
    "An operation that retries is given by its mean ± a 95% interval, and any other by its median."
)
_MAX_SKEW = 0.05  # of a mean from its median, where no retries explain it
# Below this share of the run's highest frequency, a core is throttled. Readings scatter by 1 or 2%.
_MIN_SHARE = 0.95
# Without a cycle counter, a reading also shows other load. And Apple's clock falls as more cores of
# a cluster wake, however cool they are: an M1's by 5%.
_MIN_SHARE_IF_NOISY = 0.85
_FIXED_GOVERNORS = ("", "performance", "userspace")


def caveats(run: Run) -> list[str]:
    """Return the warnings and failures, for a format that has no room for notes."""
    return [*warnings(run.with_prepared()), *failures(run)]


def warnings(run: Run, shown: Sequence[Result] | None = None) -> Iterator[str]:
    """Yield the warnings about the run as a whole, and about the results that are shown, or all."""
    results = run.results if shown is None else shown
    if not run.complete:
        yield "The run did not finish. These are the results that it had by then."
    if run.machine.emulated and not stats.is_exact(run.counter.unit):
        yield f"These {run.counter.unit} come from an emulator and say nothing about a real core."
    yield from _core_warnings(run)
    yield from _place_warnings(run)
    yield from with_names(
        (f"No estimate: {reason}", f"{each.label} {operation}")
        for each in results
        for operation, reason in each.no_estimate.items()
    )
    yield from with_names(
        ("No stored known answer: checked by round trips and negative tests only", each.label)
        for each in results
        if each.checked_by != "known answer" and not stats.is_of_kernels(each)
    )
    yield from with_names(
        ("Uses an RNG of its own, so its samples do not follow from the seed", each.label)
        for each in results
        if each.own_generator
    )
    flags = keys(each.warnings for each in results)
    of_others = set(keys(each.warnings for each in run.results)).difference(flags)
    yield from (line for line in keys((run.warnings, flags)) if line not in of_others)


def _place_warnings(run: Run) -> Iterator[str]:
    """Say which schemes each place measured, if there were several, and which had two."""
    pairs = dict.fromkeys((each.place, each.scheme) for each in run.results)
    if len({place for place, _ in pairs}) < 2:
        return
    yield from with_names((f"Only part of the run is from {place}", name) for place, name in pairs)
    schemes = [scheme for _, scheme in pairs]
    yield from with_names(
        ("Measured on several places, so a speed-up may compare two machines", scheme)
        for scheme in schemes
        if schemes.count(scheme) > 1
    )


def attacks(run: Run) -> Iterator[str]:
    return with_names(
        (f"{WEAK_MARK} {each.security}: {each.security_note}".strip(": "), each.scheme)
        for each in run.results
        if is_weak(each.security)
    )


def failures(run: Run) -> Iterator[str]:
    for failure in run.failures:
        lines = failure.message.strip().splitlines() or [""]
        excerpt = next((line for line in lines if "error" in line), lines[0])  # of a compiler's
        yield f"{failure.label.removesuffix('/*')} failed ({failure.stage}): {excerpt}"


def with_names(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Say each remark once, followed by the names that it is about."""
    names: dict[str, dict[str, None]] = {}
    for remark, name in pairs:
        names.setdefault(remark, {})[name] = None
    return (f"{remark.rstrip('.')} ({', '.join(about)})." for remark, about in names.items())


def cost_notes(seen: Sequence[View]) -> Iterator[str]:
    """Say which figures are means, and name those that their samples do not bear out."""
    costs = [each for view in seen for each in view.costs()]
    if any(cost.retries for _, _, cost in costs):
        yield _MEANS
    if rough := keys([f"{r.label} {operation}"] for r, operation, cost in costs if cost.is_rough):
        yield (
            f"Too few samples for a mean within {stats.TARGET_MARGIN:.0%} (± ? where they give no "
            f"interval); take more with -i or --budget: {first_names(rough)}."
        )
    if unseen := keys(
        [f"{each.label} {operation}"]
        for view in seen
        for each in view.run.results
        for operation in each.speed
        if view.may_miss_retries(each, operation)
    ):
        yield (
            f"No retries were seen, but under {stats.RELIABLE_SAMPLES} samples can miss rare ones: "
            f"{first_names(unseen)}."
        )


def sampling_notes(seen: Sequence[View]) -> Iterator[str]:
    """Name the rows and baselines with very few samples, or with outliers."""
    timed = [
        (view, each, operation, samples)
        for view in seen
        for each in with_baselines(view)
        for operation, samples in each.speed.items()
    ]
    if few := keys(
        [each.label]
        for _, each, _, samples in timed
        if len(samples) < stats.MIN_SAMPLES
        and not (stats.is_of_kernels(each) or is_cipher(each.kind))
    ):
        names = first_names(few)
        yield f"With n below {stats.MIN_SAMPLES}, a figure may include a retry: {names}."
    if skewed := keys(
        [f"{each.label} {operation}"]
        for view, each, operation, samples in timed
        if not view.retries(each, operation)
        and not stats.is_of_kernels(each)
        and statistics.fmean(samples) > (1 + _MAX_SKEW) * statistics.median(samples)
    ):
        yield (
            f"Outliers put the mean more than {_MAX_SKEW:.0%} above the median, and so distort a "
            f"speed-up; compare gives its interval: {first_names(skewed)}."
        )


def with_baselines(view: View) -> list[Result]:
    """Return the results of the rows, and their baselines even if those have no row."""
    return [each for row in view.run.results for each in (row, view.baseline_of(row)) if each]


def governor_advice(governor: str) -> str:
    """Say how to fix the frequency, or nothing if the governor leaves it alone."""
    if governor in _FIXED_GOVERNORS:
        return ""
    return (
        f"The {governor} governor may change the clock, and with it what memory costs. Fix it: "
        "echo performance | sudo tee /sys/devices/system/cpu/cpu*/cpufreq/scaling_governor"
    )


def throttled(run: Run) -> list[str]:
    """Return the labels of the results during which the core's frequency fell."""
    is_exact = run.counter.unit == "cycles" and not run.machine.cpu.startswith("Apple")
    limit = (_MIN_SHARE if is_exact else _MIN_SHARE_IF_NOISY) * max(frequencies(run), default=0)
    return [each.label for each in run.results if min(each.core_state.pace, default=limit) < limit]


def _core_warnings(run: Run) -> Iterator[str]:
    states = [result.core_state for result in run.results]
    yield from filter(None, map(governor_advice, sorted({state.governor for state in states})))
    if names := ", ".join(throttled(run)):
        share = min(frequencies(run)) / max(frequencies(run))
        yield (
            f"The frequency fell to {share:.0%} of its highest, as it does when a core is "
            f"throttled. Check the cooling, the power supply and other load ({names})."
        )
    cores = sorted({state.core for state in states if state.core is not None})
    if cores and cores != [run.machine.core]:
        yield f"The samples come from core {' and '.join(map(str, cores))}, not as planned."
    if any(state.placement_unchecked for state in states):
        yield "This system does not tell which type of core ran, so a slower one may have."


def frequencies(run: Run) -> list[int]:
    """Return the run's frequency readings; none under an emulator, where they are the host's."""
    if run.machine.emulated:
        return []
    return [each for result in run.results for each in result.core_state.pace]
