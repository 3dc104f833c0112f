"""What stands beneath the tables: the sections after them, and each table's footnotes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from textwrap import shorten

from mupq import stats
from mupq.kinds import stored_kind
from mupq.report import builds
from mupq.report.candidates import absent_candidates
from mupq.report.cautions import (
    attacks,
    cost_notes,
    failures,
    frequencies,
    sampling_notes,
    warnings,
    with_baselines,
    with_names,
)
from mupq.report.model import (
    FLAG_LEGEND,
    WEAK_LEGEND,
    Notes,
    first_names,
    is_bound,
    is_cipher,
    is_weak,
    keys,
    note_sections,
)
from mupq.report.view import View, has_heap
from mupq.store import MODELLED, SIMULATED, Model, Result, Run, run_conditions

_COMPILER = "Compiler: {compiler}, {flags}, {LTO}."
UNITS = {
    "cycles": "cycles",
    "emulated cycles": "counts of an emulated PMU, which are not a real core's cycles",
    "instructions": "instructions executed, which are not cycles",
    "nanoseconds": "nanoseconds, which are not cycles",
    MODELLED: "modelled cycles, which are an estimate and were not measured",
    SIMULATED: "simulated cycles, from a call's CALL to its RET inclusive, and not on a real chip",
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


def notes(seen: Sequence[View]) -> list[Notes]:
    """Return the sections after the tables. What holds for every run is said once."""
    if len(seen) == 1:
        return _notes_of(seen[0])
    lines = [{section.title: section.lines for section in _notes_of(view)} for view in seen]
    sections: dict[str, Iterable[str]] = {}
    for title in keys(lines):
        of_each = [its.get(title, ()) for its in lines]
        shared = [line for line in of_each[0] if all(line in its for its in of_each)]
        sections[f"{title}: every run"] = [*shared, *[_within_one_run(seen)] * (title == "Method")]
        for view, its in zip(seen, of_each, strict=True):
            sections[f"{title}: {view.label}"] = [line for line in its if line not in shared]
    return note_sections(sections)


def _within_one_run(seen: Sequence[View]) -> str:
    of_kernels = all(stats.is_of_kernels(each) for view in seen for each in view.run.results)
    return f"A speed-up is a ratio of {'medians' if of_kernels else 'means'} within one run."


def _notes_of(view: View) -> list[Notes]:
    """Return one run's sections. Warnings are of the whole run."""
    view = view.with_prepared()
    run = view.run
    sections = {
        "Method": _method(view),
        "Warnings": warnings(view.whole),
        "Security": attacks(run),
        "Not applicable": with_names((skipped.reason, skipped.label) for skipped in run.skipped),
        "Failed": failures(run),
    }
    return note_sections(sections)


def board_and_cpu(conditions: Mapping[str, str]) -> tuple[str, str]:
    cpu, core, core_type = conditions["CPU"], conditions["core"], conditions["core type"]
    reached = ", ".join(filter(None, (conditions["connection"], conditions["emulation"])))
    reached = "simulated" if conditions["unit"] == SIMULATED else reached
    core = (core and f", core {core}") + ("" if core_type in ("", cpu) else f" ({core_type})")
    return f"{conditions['board']} ({reached})", cpu + core


def _method(view: View) -> Iterator[str]:
    run = view.run
    conditions, counter, lto = run_conditions(run), run.counter, run.toolchain.lto
    scope = f", counted in {counter.scope}" if counter.scope else ""
    pmu = f" on {counter.pmu}" if counter.pmu else ""
    forced = ", chosen with --counter" if counter.forced else ""
    yield f"Unit: {UNITS[counter.unit]}{scope}. Counter: {counter.name}{pmu}{forced}."
    yield from model_notes(counter.model)
    for rejection in counter.rejected:
        yield f"Not used: {rejection.counter}: {rejection.reason}"
    yield "Board: {}. CPU: {}.".format(*board_and_cpu(conditions))
    if any(result.place for result in run.results):
        yield f"Place in the lab: {run.machine.host}."
    if counter.unit == "cycles" and (kilohertz := frequencies(run)):
        yield f"Measured clock: {span([round(each / 1000) for each in kilohertz])} MHz."
    if discarded := sum(result.core_state.discarded for result in run.results):
        yield f"Iterations run again, as multiplexed or on a slower core: {discarded:,}."
    yield _COMPILER.format_map(conditions)
    yield from builds.legend(run, with_baselines(view))
    yield from with_names(_by_implementation(_hashers(run), _own_symmetric))
    yield from with_names(
        (f"Hashing and AES: {code}", name) for code, name in _shared_symmetric(run)
    )
    yield from with_names(sources(run))
    yield from absent_candidates(run.results)
    if timed := [result for result in run.results if result.speed]:
        if all(map(stats.is_of_kernels, timed)):
            yield f"Each of the n samples is the cost of one call, on input from seed {run.seed}."
        else:
            message = f" and {run.message_bytes}-byte message" if take_messages(timed) else ""
            yield f"Each of the n samples has a fresh key{message}, from seed {run.seed}."
        yield sample_counts([run])
        yield from cipher_notes(timed)
        yield from _statistics([result for result in timed if not is_cipher(result.kind)])
        yield from cost_notes([view])
        yield from sampling_notes([view])
    others = [result for result in run.results if not is_cipher(result.kind)]
    if any(result.prepared for result in others):
        yield (
            "Figures with prepared keys leave out the work on the key. Their gain is over the same "
            "implementation without such keys, and their speed-up is over prepared figures alone."
        )
    yield from with_names(
        (f"The signature of KAT count 0 has {each.signature_seen:,} bytes", each.scheme)
        for each in run.results
        if is_bound(each, "signature")
    )
    yield from signature_notes(run.results)
    yield from heap_notes(run.results)
    yield from mark_legends([view])
    if any(result.code_size for result in run.results):
        without_lto = ", compiled without LTO" if lto else ""
        extra = "; shared hashing and AES are extra" * bool(others or any(_shared_symmetric(run)))
        yield f"Code size is the scheme's own files{without_lto}{extra}."
        yield from builds.size_notes(run.results)
    yield f"Revision {run.revision}, started {run.started}."


def _statistics(timed: Sequence[Result]) -> Iterator[str]:
    operations = [result for result in timed if not stats.is_of_kernels(result)]
    of_means = " A speed-up is the ratio of two means, as in compare." * bool(operations)
    if timed:
        yield f"Q1 and Q3 are the quartiles.{of_means}"
    if len({len(samples) for result in operations for samples in result.speed.values()}) > 1:
        yield "Within a scheme it is over the iterations that both have, which retry alike."


def cipher_notes(results: Iterable[Result]) -> list[str]:
    """Say what an authenticated cipher's figures leave out."""
    has_tag = any(is_cipher(each.kind) and "tag" in each.sizes for each in results)
    return ["Messages have no associated data."] * has_tag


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


def sources(run: Run) -> Iterator[tuple[str, str]]:
    """Yield where each scheme comes from, or each implementation where a scheme has several."""
    origins = {(each.scheme, each.origin) for each in run.results}
    counts = Counter(scheme for scheme, _ in origins)
    for each in (each for each in run.results if each.origin):
        yield f"Source: {each.origin}", each.label if counts[each.scheme] > 1 else each.scheme


def _shared_symmetric(run: Run) -> Iterator[tuple[str, str]]:
    """Yield the shared hashing and AES, and who uses it. One that has its own is left out."""
    with_own = {each.implementation for each in run.results if each.own_symmetric}
    users = [each for each in _hashers(run) if not each.own_symmetric]
    for code, name in _by_implementation(users, lambda r: _SYMMETRIC.get(r.symmetric, r.symmetric)):
        yield code, f"the other schemes' {name}" if name in with_own else name


def _hashers(run: Run) -> list[Result]:
    """Leave out the ciphers, which are symmetric code themselves, unless they call shared code."""
    return [
        each
        for each in run.results
        if not is_cipher(each.kind) or not (each.own_symmetric or each.symmetric == "none")
    ]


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
        lines += builds.legend(view.run, with_baselines(view), f" in {view.label}" * labelled)
    for view in seen:
        prefix = f"Warning ({view.label}):" if labelled else "Warning:"
        for warning in warnings(view.whole):
            lines.append(f"{prefix} {shorten(warning, _MAX_WARNING_LENGTH, placeholder=' ...')}")
        if failed := [each.label for each in view.whole.failures]:
            lines.append(f"{prefix} Failed, and so without a row: {first_names(failed)}.")
    if labelled:
        lines.append(_within_one_run(seen))
    paired = (each for view in seen for each in view.whole.results if not stats.is_of_kernels(each))
    counts = {len(samples) for each in paired for samples in each.speed.values()}
    if len(counts) > 1:
        lines.append("Within a scheme, a speed-up is over the iterations that both sides have.")
    lines += [*(cost_notes(seen) if costs else ()), *sampling_notes(seen), *mark_legends(seen)]
    return tuple(lines)


def mark_legends(seen: Sequence[View]) -> Iterator[str]:
    if any(each.flags for view in seen for each in with_baselines(view)):
        yield FLAG_LEGEND
    if any(is_weak(each.security) for view in seen for each in view.run.results):
        yield WEAK_LEGEND


def signature_notes(results: Sequence[Result]) -> Iterator[str]:
    """Give the bound of each signature that is shown at its mean size."""
    return with_names(
        (f"Signatures vary in length; the longest possible has {bound:,} bytes", each.scheme)
        for each in results
        if each.signature_lengths and (bound := each.sizes.get("signature"))
    )


def sample_counts(runs: Sequence[Run]) -> str:
    """Say how many samples there are, and how long the messages are if all are alike."""
    results = [each for run in runs for each in run.results]
    counts = [len(samples) for each in results for samples in each.speed.values()]
    length, *others = {run.message_bytes for run in runs}
    messages = f", with {length}-byte messages" if take_messages(results) and not others else ""
    return f"n = {span(counts)}{messages}." if counts else ""


def _facts(run: Run) -> list[str]:
    conditions, counter = run_conditions(run), run.counter
    facts = [
        f"Unit: {UNITS[counter.unit]}.",
        " ".join(model_notes(counter.model)),
        "Board: {}, {}.".format(*board_and_cpu(conditions)),
        f"Counter: {counter.name}{counter.scope and f', in {counter.scope}'}.",
        _COMPILER.format_map(conditions),
        symmetric_footnote(run),
        sample_counts([run]),
        *cipher_notes(run.results),
        f"Revision {run.revision}.",
    ]
    return list(filter(None, facts))


def take_messages(results: Iterable[Result]) -> bool:
    return any(stored_kind(result.kind).takes_message for result in results)


def span(numbers: Sequence[int]) -> str:
    return " to ".join(f"{each:,}" for each in sorted({min(numbers), max(numbers)}))


def symmetric_footnote(run: Run) -> str:
    own = (("its own, in whole or part", r.label) for r in _hashers(run) if r.own_symmetric)
    users: dict[str, dict[str, None]] = {}
    for code, name in (*own, *_shared_symmetric(run)):
        users.setdefault(code, {})[name] = None
    parts = [f"{code} ({first_names(list(names))})" for code, names in users.items()]
    return f"Hashing and AES: {'; '.join(parts)}." if parts else ""
