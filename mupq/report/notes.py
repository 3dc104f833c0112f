"""What stands beneath the tables: the method, the warnings, and each table's footnotes."""

import shlex
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence

from mupq.report.model import WEAK_LEGEND, WEAK_MARK, Notes, is_weak
from mupq.report.view import ENOUGH_SAMPLES, View
from mupq.store import Machine, Result, Run

UNITS = {
    "cycles": "cycles",
    "emulated cycles": "counts of an emulated PMU, which are not a real core's cycles",
    "instructions": "instructions executed, which are not cycles",
    "nanoseconds": "nanoseconds of elapsed time, which are not cycles",
}
SYMMETRIC = {
    "portable": "plain C",
    "tuned": "the fastest code that these flags allow",
    "pqclean": "PQClean's own common code, whose share is not measured",
}


def notes(run: Run, whole: Run | None = None) -> list[Notes]:
    """If `run` is a part of `whole`, no warning is lost with the rows that were left out."""
    sections = {
        "Method": _method(run),
        "Warnings": warnings(whole or run),
        "Security": _security(run),
        "Not applicable": _grouped((skipped.reason, skipped.label) for skipped in run.skipped),
        "Failed": _failures(run),
    }
    everything = (Notes(title, tuple(lines)) for title, lines in sections.items())
    return [section for section in everything if section.lines]


def caveats(run: Run) -> list[str]:
    """What a user must still be told when a format has no room for notes."""
    return [*warnings(run), *_failures(run)]


def board_of(machine: Machine) -> str:
    return f"{machine.board} ({machine.connection}{', emulated' if machine.emulated else ''})"


def cpu_of(machine: Machine) -> str:
    core = "" if machine.core is None else f", core {machine.core}"
    core += f" ({machine.core_type})" if machine.core_type not in ("", machine.cpu) else ""
    return machine.cpu + core


def _method(run: Run) -> Iterator[str]:
    machine, toolchain, counter = run.machine, run.toolchain, run.counter
    scope = f", counted in {counter.scope}" if counter.scope else ""
    pmu = f" on {counter.pmu}" if counter.pmu else ""
    forced = ", chosen with --counter" if counter.forced else ""
    yield f"Unit: {UNITS[counter.unit]}{scope}. Counter: {counter.name}{pmu}{forced}."
    for rejection in counter.rejected:
        yield f"Not used: {rejection.counter}: {rejection.reason}"
    yield f"Board: {board_of(machine)}. CPU: {cpu_of(machine)}."
    yield from core_remarks(run)
    yield f"Compiler: {toolchain.version}."
    linking = "With link-time optimisation" if toolchain.lto else "No link-time optimisation"
    yield f"Flags: {shlex.join(toolchain.flags)}. {linking}."
    yield from _about(run, _symmetric)
    yield from _about(run, _own_symmetric)
    yield from _grouped(
        (f"Source: {each.origin}", each.scheme) for each in run.results if each.origin
    )
    if timed := [result for result in run.results if result.speed]:
        signs = any(result.kind == "sign" for result in timed)
        message = f" and {run.message_bytes}-byte message" if signs else ""
        yield f"Each of the n samples has a fresh key{message}, from seed {run.seed}."
        yield "Q1 and Q3 are the quartiles. A speed-up is the ratio of two medians."
        if len({len(samples) for result in timed for samples in result.speed.values()}) > 1:
            yield "Within a scheme it is over the rounds that both sides have, which retry alike."
    yield from _grouped(
        (f"The signature of the first test record has {each.signature_seen:,} bytes", each.scheme)
        for each in run.results
        if each.signature_seen not in (None, each.sizes.get("signature"))
    )
    if any(result.code_size for result in run.results):
        without_lto = ", compiled without link-time optimisation" if toolchain.lto else ""
        yield f"Code size is the scheme's own files{without_lto}; shared hashing and AES are extra."
    yield f"Revision {run.revision}, started {run.started}."


def warnings(run: Run) -> Iterator[str]:
    if not run.complete:
        yield "The run did not finish. These are the results that it had by then."
    if run.machine.emulated and run.counter.unit != "instructions":
        yield f"These {run.counter.unit} come from an emulator and say nothing about a real core."
    yield from core_warnings(run)
    yield from _grouped(
        ("No stored known answer: checked by round trips and negative tests only", each.label)
        for each in run.results
        if each.checked_by != "known answer"
    )
    yield from _grouped(
        ("Uses a generator of its own, so its samples do not follow from the seed", each.label)
        for each in run.results
        if each.own_generator
    )
    yield from run.warnings


def _failures(run: Run) -> Iterator[str]:
    for failure in run.failures:
        who = failure.label.removesuffix("/*")
        yield f"{who} failed ({failure.stage}): {_gist(failure.message)}"


def _security(run: Run) -> Iterator[str]:
    return _grouped(
        (f"{WEAK_MARK} {each.security}: {each.security_note}".strip(": "), each.scheme)
        for each in run.results
        if is_weak(each.security)
    )


def _symmetric(result: Result) -> str:
    return (
        result.symmetric and f"Hashing and AES: {SYMMETRIC.get(result.symmetric, result.symmetric)}"
    )


def _own_symmetric(result: Result) -> str:
    files = ", ".join(result.own_symmetric)
    return files and f"Brings hashing or AES of its own, so no share is measured: {files}"


def _about(run: Run, remark: Callable[[Result], str]) -> Iterator[str]:
    """An implementation's bare name stands for it in every scheme, where the remark is the same."""
    remarks: dict[str, set[str]] = {}
    for each in run.results:
        remarks.setdefault(each.implementation, set()).add(remark(each))
    return _grouped(
        (
            remark(each),
            each.implementation if len(remarks[each.implementation]) == 1 else each.label,
        )
        for each in run.results
        if remark(each)
    )


def _grouped(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Say each remark once, followed by the names that it is about."""
    names: dict[str, dict[str, None]] = {}
    for remark, name in pairs:
        names.setdefault(remark, {})[name] = None
    return (f"{remark.rstrip('.')} ({', '.join(about)})." for remark, about in names.items())


def _gist(message: str) -> str:
    """Of a compiler's many lines, the first error."""
    lines = message.strip().splitlines() or [""]
    return next((line for line in lines if "error" in line), lines[0])


_LONGEST_WARNING = 260  # a longer one lists many names, and is given in full after the tables
_MOST_NAMES = 4


def footnotes(seen: Sequence[View], labelled: bool = False) -> tuple[str, ...]:
    """What holds for every run is said once."""
    facts = [_facts(view.run) for view in seen]
    shared = [fact for fact in facts[0] if all(fact in its_facts for its_facts in facts)]
    lines = []
    for view, its_facts in zip(seen, facts, strict=True):
        if own := [fact for fact in its_facts if fact not in shared]:
            lines.append(f"{view.label}: {' '.join(own)}")
    if shared:
        lines.append(("Every run: " if labelled else "") + " ".join(shared))
    for view in seen:
        prefix = f"Warning ({view.label}):" if labelled else "Warning:"
        lines += [f"{prefix} {warning}" for warning in _warnings(view.whole)]
    if labelled:
        lines.append("A speed-up is a ratio of medians within one run.")
    counts = {len(s) for view in seen for each in view.whole.results for s in each.speed.values()}
    if len(counts) > 1:
        lines.append("Within a scheme, a speed-up is over the rounds that both sides have.")
    if scant := _scant(seen):
        lines.append(f"With n below {ENOUGH_SAMPLES}, a median may include a retry: {scant}.")
    if any(is_weak(each.security) for view in seen for each in view.run.results):
        lines.append(WEAK_LEGEND)
    return tuple(lines)


def _facts(run: Run) -> list[str]:
    machine, toolchain, counter = run.machine, run.toolchain, run.counter
    scope = f", in {counter.scope}" if counter.scope else ""
    linking = "with LTO" if toolchain.lto else "without LTO"
    facts = [
        f"Unit: {UNITS[counter.unit]}.",
        f"Board: {board_of(machine)}, {cpu_of(machine)}.",
        f"Counter: {counter.name}{scope}.",
        f"Compiler: {toolchain.version}, {shlex.join(toolchain.flags)}, {linking}.",
        _symmetric_footnote(run),
        _samples(run),
        f"Revision {run.revision}.",
    ]
    return list(filter(None, facts))


def _symmetric_footnote(run: Run) -> str:
    users: dict[str, dict[str, None]] = {}
    for each in run.results:
        code = SYMMETRIC.get(each.symmetric, each.symmetric)
        if each.own_symmetric:
            users.setdefault("partly its own", {})[each.label] = None
        if code:
            users.setdefault(code, {})[each.implementation] = None
    parts = [f"{code} ({_few(list(names))})" for code, names in users.items()]
    return f"Hashing and AES: {'; '.join(parts)}." if parts else ""


def _samples(run: Run) -> str:
    counts = [len(samples) for each in run.results for samples in each.speed.values()]
    if not counts:
        return ""
    span = " to ".join(dict.fromkeys(f"{count:,}" for count in (min(counts), max(counts))))
    signs = any(each.kind == "sign" for each in run.results)
    return f"n = {span}" + (f", with {run.message_bytes}-byte messages." if signs else ".")


def _scant(seen: Sequence[View]) -> str:
    """Baselines count too, even if they have no row."""
    names = dict.fromkeys(
        each.label
        for view in seen
        for result in view.run.results
        for each in (result, view.baseline_of(result))
        if each and 0 < min(map(len, each.speed.values()), default=0) < ENOUGH_SAMPLES
    )
    return _few(list(names))


def _warnings(run: Run) -> list[str]:
    lines = [textwrap.shorten(each, _LONGEST_WARNING, placeholder=" ...") for each in warnings(run)]
    if failed := [each.label for each in run.failures]:
        lines.append(f"Failed, and so without a row: {_few(failed)}.")
    return lines


def _few(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {rest} more" if rest > 0 else "")


# A clock below this share of the run's highest has sagged. Readings scatter by a percent or two.
STEADY_SHARE = 0.95
# Without a cycle counter the pace also shows other load, which is no fault of the clock.
STEADY_SHARE_OF_LOOP = 0.85
# Apple's clock falls as more cores of a cluster wake, however cool they are: an M1's by 5%.
STEADY_SHARE_ON_APPLE = 0.85
_FIXED_GOVERNORS = ("", "performance", "userspace")


def governor_advice(governor: str) -> str:
    """Nothing for a governor that leaves the clock alone."""
    if governor in _FIXED_GOVERNORS:
        return ""
    return (
        f"The {governor} governor may change the clock, and with it what memory costs. Fix it: "
        "echo performance | sudo tee /sys/devices/system/cpu/cpu*/cpufreq/scaling_governor"
    )


def lowest_steady_pace(run: Run) -> float:
    share = STEADY_SHARE if run.counter.unit == "cycles" else STEADY_SHARE_OF_LOOP
    if run.machine.cpu.startswith("Apple"):
        share = min(share, STEADY_SHARE_ON_APPLE)
    return share * max(_paces(run), default=0)


def has_sagged(result: Result, steady_pace: float) -> bool:
    return any(pace < steady_pace for pace in result.core_state.pace)


def core_remarks(run: Run) -> Iterator[str]:
    if run.counter.unit == "cycles" and (paces := _paces(run)):
        span = " to ".join(dict.fromkeys(map(_megahertz, (min(paces), max(paces)))))
        yield f"Measured clock: {span} MHz."
    if discarded := sum(result.core_state.discarded for result in run.results):
        yield f"Rounds discarded and run again, as multiplexed or on a slower core: {discarded:,}."


def core_warnings(run: Run) -> Iterator[str]:
    states = [result.core_state for result in run.results]
    yield from filter(None, map(governor_advice, sorted({state.governor for state in states})))
    steady_pace = lowest_steady_pace(run)
    if sagged := [result for result in run.results if has_sagged(result, steady_pace)]:
        names = ", ".join(each.label for each in sagged)
        paces = _paces(run)
        yield (
            f"The clock sagged to {min(paces) / max(paces):.0%} of its highest, as it does when a "
            f"core is throttled. Check the cooling, the power supply and other load ({names})."
        )
    cores = sorted({state.core for state in states if state.core is not None})
    if cores and cores != [run.machine.core]:
        yield f"The samples come from core {' and '.join(map(str, cores))}, not as planned."
    if any(state.placement_unchecked for state in states):
        yield "This system does not tell which type of core ran, so a slower one may have."


def _paces(run: Run) -> list[int]:
    """An emulator's pace is that of its host, and says nothing."""
    if run.machine.emulated:
        return []
    return [pace for result in run.results for pace in result.core_state.pace]


def _megahertz(pace: int) -> str:
    return f"{round(pace / 1000):,}"
