"""What stands beneath the tables: the method, and all that a reader should be wary of."""

import shlex
from collections.abc import Callable, Iterable, Iterator

from mupq.report.core_state import core_remarks, core_warnings
from mupq.report.model import WEAK_MARK, Notes, is_weak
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
