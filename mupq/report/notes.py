"""What stands beneath the tables: the method, the warnings, and each table's footnotes."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from textwrap import shorten

from mupq import stats
from mupq.kinds import stored_kind
from mupq.report import builds
from mupq.report.candidates import absent_candidates
from mupq.report.model import (
    FLAG_LEGEND,
    WEAK_LEGEND,
    WEAK_MARK,
    Notes,
    first_names,
    is_weak,
    keys,
    note_sections,
)
from mupq.report.view import View, has_heap
from mupq.store import MODELLED, Model, Result, Run, run_conditions

_COMPILER = "Compiler: {compiler}, {flags}, {LTO}."
_UNITS = {
    "cycles": "cycles",
    "emulated cycles": "counts of an emulated PMU, which are not a real core's cycles",
    "instructions": "instructions executed, which are not cycles",
    "nanoseconds": "nanoseconds, which are not cycles",
    MODELLED: "modelled cycles, which are an estimate and were not measured",
}
_SYMMETRIC = {
    "portable": "plain C",
    "tuned": "the fastest code that these flags allow",
    "none": "none of the shared code, so no share is measured",
    "pqclean": "PQClean's own common code, whose share is not measured",
    "edited pqclean": "PQClean's common code as edited in the cache, whose share is not measured",
    "aws-lc": "AWS-LC's Keccak, whose share is not measured",
    "edited aws-lc": "AWS-LC's Keccak as edited in the cache, whose share is not measured",
}
_MAX_WARNING_LENGTH = 260  # a longer one lists many names, and is given in full after the tables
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


def notes(view: View) -> list[Notes]:
    """Return the sections after the tables. Warnings are of the whole run."""
    view = view.with_prepared()
    run = view.run
    sections = {
        "Method": _method(view),
        "Warnings": warnings(view.whole),
        "Security": _grouped(
            (f"{WEAK_MARK} {each.security}: {each.security_note}".strip(": "), each.scheme)
            for each in run.results
            if is_weak(each.security)
        ),
        "Not applicable": _grouped((skipped.reason, skipped.label) for skipped in run.skipped),
        "Failed": _failures(run),
    }
    return note_sections(sections)


def caveats(run: Run) -> list[str]:
    """Return the warnings and failures, for a format that has no room for notes."""
    return [*warnings(run.with_prepared()), *_failures(run)]


def _board_and_cpu(conditions: Mapping[str, str]) -> tuple[str, str]:
    cpu, core, core_type = conditions["CPU"], conditions["core"], conditions["core type"]
    reached = ", ".join(filter(None, (conditions["connection"], conditions["emulation"])))
    core = (core and f", core {core}") + ("" if core_type in ("", cpu) else f" ({core_type})")
    return f"{conditions['board']} ({reached})", cpu + core


def _method(view: View) -> Iterator[str]:
    run = view.run
    conditions, counter, lto = run_conditions(run), run.counter, run.toolchain.lto
    scope = f", counted in {counter.scope}" if counter.scope else ""
    pmu = f" on {counter.pmu}" if counter.pmu else ""
    forced = ", chosen with --counter" if counter.forced else ""
    yield f"Unit: {_UNITS[counter.unit]}{scope}. Counter: {counter.name}{pmu}{forced}."
    yield from model_notes(counter.model)
    for rejection in counter.rejected:
        yield f"Not used: {rejection.counter}: {rejection.reason}"
    yield "Board: {}. CPU: {}.".format(*_board_and_cpu(conditions))
    if counter.unit == "cycles" and (kilohertz := _frequencies(run)):
        yield f"Measured clock: {_span([round(each / 1000) for each in kilohertz])} MHz."
    if discarded := sum(result.core_state.discarded for result in run.results):
        yield f"Iterations run again, as multiplexed or on a slower core: {discarded:,}."
    yield _COMPILER.format_map(conditions)
    yield from builds.legend(run, _with_baselines(view))
    yield from _grouped(_by_implementation(run.results, _own_symmetric))
    yield from _grouped((f"Hashing and AES: {code}", name) for code, name in _shared_symmetric(run))
    yield from _grouped(_sources(run))
    yield from absent_candidates(run.results)
    if timed := [result for result in run.results if result.speed]:
        message = f" and {run.message_bytes}-byte message" if _take_messages(timed) else ""
        yield f"Each of the n samples has a fresh key{message}, from seed {run.seed}."
        yield "Q1 and Q3 are the quartiles. A speed-up is the ratio of two means, as in compare."
        if len({len(samples) for result in timed for samples in result.speed.values()}) > 1:
            yield "Within a scheme it is over the iterations that both have, which retry alike."
        yield from _cost_notes([view])
        yield from _sampling_notes([view])
    if any(result.prepared for result in run.results):
        yield (
            "Figures with prepared keys leave out the work on the key. Their gain is over the same "
            "implementation without such keys, and their speed-up is over prepared figures alone."
        )
    yield from _grouped(
        (f"The signature of KAT count 0 has {each.signature_seen:,} bytes", each.scheme)
        for each in run.results
        if each.signature_seen not in (None, each.sizes.get("signature"))
    )
    yield from heap_notes(run.results)
    if any(result.flags for result in run.results):
        yield FLAG_LEGEND
    if any(result.code_size for result in run.results):
        without_lto = ", compiled without LTO" if lto else ""
        yield f"Code size is the scheme's own files{without_lto}; shared hashing and AES are extra."
        yield from builds.size_notes(run.results)
    yield f"Revision {run.revision}, started {run.started}."


def model_notes(model: Model | None) -> list[str]:
    """Say how far the timing model was off on this core, and what it was not checked on."""
    if not model:
        return []
    subject = f"The model of the {model.title} (tables {model.tables})"
    if not model.figures:
        return [f"{subject} was never checked against a real core, so its error is unknown."]
    error = (
        f"{subject} was off by {model.mean_error / 10:.1f}% on average, and by "
        f"{model.worst_error / 10:.1f}% at worst, on {model.figures} published counts that it had "
        "not seen."
    )
    if model.like_snova:
        return [error, f"Of those, {model.like_snova} are of code like SNOVA's, heavy in TBL."]
    return [error, "No code like SNOVA's, heavy in TBL, was among those: it may be further off."]


def warnings(run: Run) -> Iterator[str]:
    if not run.complete:
        yield "The run did not finish. These are the results that it had by then."
    if run.machine.emulated and not stats.is_exact(run.counter.unit):
        yield f"These {run.counter.unit} come from an emulator and say nothing about a real core."
    yield from _core_warnings(run)
    yield from _grouped(
        (f"No estimate: {reason}", f"{each.label} {operation}")
        for each in run.results
        for operation, reason in each.no_estimate.items()
    )
    yield from _grouped(
        ("No stored known answer: checked by round trips and negative tests only", each.label)
        for each in run.results
        if each.checked_by != "known answer"
    )
    yield from _grouped(
        ("Uses an RNG of its own, so its samples do not follow from the seed", each.label)
        for each in run.results
        if each.own_generator
    )
    yield from dict.fromkeys((*run.warnings, *keys(each.warnings for each in run.results)))


def heap_notes(results: Sequence[Result]) -> list[str]:
    """Say what the table of memory leaves out: a heap that was not measured, or was not used."""
    measured = [each for each in results if each.heap]
    unknown = first_names(keys([each.label] for each in results if each.stack and not each.heap))
    if not measured:
        return ["Heap use was not measured."] if unknown else []
    if any(map(has_heap, measured)):
        lines = ["Heap is the most that an operation held at once, from malloc and its like."]
    else:
        lines = [f"No {'other ' if unknown else ''}implementation here uses the heap."]
    return [f"Heap use was not measured for {unknown}.", *lines] if unknown else lines


def _failures(run: Run) -> Iterator[str]:
    for failure in run.failures:
        lines = failure.message.strip().splitlines() or [""]
        excerpt = next((line for line in lines if "error" in line), lines[0])  # of a compiler's
        yield f"{failure.label.removesuffix('/*')} failed ({failure.stage}): {excerpt}"


def _sources(run: Run) -> Iterator[tuple[str, str]]:
    """Yield where each scheme comes from, or each implementation where a scheme has several."""
    origins = {(each.scheme, each.origin) for each in run.results}
    counts = Counter(scheme for scheme, _ in origins)
    for each in (each for each in run.results if each.origin):
        yield f"Source: {each.origin}", each.label if counts[each.scheme] > 1 else each.scheme


def _shared_symmetric(run: Run) -> Iterator[tuple[str, str]]:
    """Yield the shared hashing and AES, and who uses it. One that has its own is left out."""
    with_own = {each.implementation for each in run.results if each.own_symmetric}
    users = [each for each in run.results if not each.own_symmetric]
    for code, name in _by_implementation(users, lambda r: _SYMMETRIC.get(r.symmetric, r.symmetric)):
        yield code, f"the other schemes' {name}" if name in with_own else name


def _own_symmetric(result: Result) -> str:
    files = ", ".join(result.own_symmetric)
    return files and f"Brings hashing or AES of its own, so no share is measured: {files}"


def _by_implementation(
    results: Sequence[Result], remark: Callable[[Result], str]
) -> Iterator[tuple[str, str]]:
    """Yield each remark and its implementation, with the scheme only where the schemes differ."""
    remarks: dict[str, set[str]] = {}
    for each in results:
        remarks.setdefault(each.implementation, set()).add(remark(each))
    return (
        (text, each.implementation if len(remarks[each.implementation]) == 1 else each.label)
        for each in results
        if (text := remark(each))
    )


def _grouped(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Say each remark once, followed by the names that it is about."""
    names: dict[str, dict[str, None]] = {}
    for remark, name in pairs:
        names.setdefault(remark, {})[name] = None
    return (f"{remark.rstrip('.')} ({', '.join(about)})." for remark, about in names.items())


def footnotes(seen: Sequence[View], labelled: bool = False, costs: bool = True) -> tuple[str, ...]:
    """Return the lines that let a table stand alone. What holds for every run is said once.

    `costs` is False for a table whose figures are not those of `View.cost`.
    """
    facts = [_facts(view.run) for view in seen]
    shared = [fact for fact in facts[0] if all(fact in its_facts for its_facts in facts)]
    lines = []
    for view, its_facts in zip(seen, facts, strict=True):
        if own := [fact for fact in its_facts if fact not in shared]:
            lines.append(f"{view.label}: {' '.join(own)}")
    if shared:
        lines.append(("Every run: " if labelled else "") + " ".join(shared))
    for view in seen:
        lines += builds.legend(view.run, _with_baselines(view), f" in {view.label}" * labelled)
    for view in seen:
        prefix = f"Warning ({view.label}):" if labelled else "Warning:"
        for warning in warnings(view.whole):
            lines.append(f"{prefix} {shorten(warning, _MAX_WARNING_LENGTH, placeholder=' ...')}")
        if failed := [each.label for each in view.whole.failures]:
            lines.append(f"{prefix} Failed, and so without a row: {first_names(failed)}.")
    if labelled:
        lines.append("A speed-up is a ratio of means within one run.")
    counts = {len(s) for view in seen for each in view.whole.results for s in each.speed.values()}
    if len(counts) > 1:
        lines.append("Within a scheme, a speed-up is over the iterations that both sides have.")
    lines += [*(_cost_notes(seen) if costs else ()), *_sampling_notes(seen)]
    if any(each.flags for view in seen for each in _with_baselines(view)):
        lines.append(FLAG_LEGEND)
    if any(is_weak(each.security) for view in seen for each in view.run.results):
        lines.append(WEAK_LEGEND)
    return tuple(lines)


def _facts(run: Run) -> list[str]:
    conditions, counter = run_conditions(run), run.counter
    counts = [len(samples) for each in run.results for samples in each.speed.values()]
    messages = f", with {run.message_bytes}-byte messages" if _take_messages(run.results) else ""
    facts = [
        f"Unit: {_UNITS[counter.unit]}.",
        " ".join(model_notes(counter.model)),
        "Board: {}, {}.".format(*_board_and_cpu(conditions)),
        f"Counter: {counter.name}{counter.scope and f', in {counter.scope}'}.",
        _COMPILER.format_map(conditions),
        _symmetric_footnote(run),
        f"n = {_span(counts)}{messages}." if counts else "",
        f"Revision {run.revision}.",
    ]
    return list(filter(None, facts))


def _take_messages(results: Iterable[Result]) -> bool:
    return any(stored_kind(result.kind).takes_message for result in results)


def _span(numbers: Sequence[int]) -> str:
    return " to ".join(f"{each:,}" for each in sorted({min(numbers), max(numbers)}))


def _symmetric_footnote(run: Run) -> str:
    own = (("its own, in whole or part", each.label) for each in run.results if each.own_symmetric)
    users: dict[str, dict[str, None]] = {}
    for code, name in (*own, *_shared_symmetric(run)):
        users.setdefault(code, {})[name] = None
    parts = [f"{code} ({first_names(list(names))})" for code, names in users.items()]
    return f"Hashing and AES: {'; '.join(parts)}." if parts else ""


def _cost_notes(seen: Sequence[View]) -> Iterator[str]:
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
        for each, operation, cost in costs
        if stored_kind(each.kind).may_retry(operation)
        and not cost.retries
        and len(each.speed[operation]) < stats.RELIABLE_SAMPLES
    ):
        yield (
            f"No retries were seen, but under {stats.RELIABLE_SAMPLES} samples can miss rare ones: "
            f"{first_names(unseen)}."
        )


def _sampling_notes(seen: Sequence[View]) -> Iterator[str]:
    """Name the rows and baselines with very few samples, or with outliers."""
    timed = [
        (view, each, operation, samples)
        for view in seen
        for each in _with_baselines(view)
        for operation, samples in each.speed.items()
    ]
    if few := keys([each.label] for _, each, _, its in timed if len(its) < stats.MIN_SAMPLES):
        names = first_names(few)
        yield f"With n below {stats.MIN_SAMPLES}, a figure may include a retry: {names}."
    if skewed := keys(
        [f"{each.label} {operation}"]
        for view, each, operation, samples in timed
        if not view.retries(each, operation)
        and statistics.fmean(samples) > (1 + _MAX_SKEW) * statistics.median(samples)
    ):
        yield (
            f"Outliers put the mean more than {_MAX_SKEW:.0%} above the median, and so distort a "
            f"speed-up; compare gives its interval: {first_names(skewed)}."
        )


def _with_baselines(view: View) -> list[Result]:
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
    limit = (_MIN_SHARE if is_exact else _MIN_SHARE_IF_NOISY) * max(_frequencies(run), default=0)
    return [each.label for each in run.results if min(each.core_state.pace, default=limit) < limit]


def _core_warnings(run: Run) -> Iterator[str]:
    states = [result.core_state for result in run.results]
    yield from filter(None, map(governor_advice, sorted({state.governor for state in states})))
    if names := ", ".join(throttled(run)):
        share = min(_frequencies(run)) / max(_frequencies(run))
        yield (
            f"The frequency fell to {share:.0%} of its highest, as it does when a core is "
            f"throttled. Check the cooling, the power supply and other load ({names})."
        )
    cores = sorted({state.core for state in states if state.core is not None})
    if cores and cores != [run.machine.core]:
        yield f"The samples come from core {' and '.join(map(str, cores))}, not as planned."
    if any(state.placement_unchecked for state in states):
        yield "This system does not tell which type of core ran, so a slower one may have."


def _frequencies(run: Run) -> list[int]:
    """Return the run's frequency readings; none under an emulator, where they are the host's."""
    if run.machine.emulated:
        return []
    return [each for result in run.results for each in result.core_state.pace]
