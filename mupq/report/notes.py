"""What stands beneath the tables: the method, and all that a reader should be wary of."""

import shlex
from collections.abc import Iterable, Iterator

from mupq.report.model import WEAK_MARK, Notes, is_weak
from mupq.store import Run

_UNITS = {
    "cycles": "cycles",
    "instructions": "instructions executed, which are not cycles",
    "nanoseconds": "nanoseconds of elapsed time, which are not cycles",
}
_SYMMETRIC = {"portable": "plain C", "tuned": "the fastest code that these flags allow"}


def notes(run: Run) -> list[Notes]:
    sections = {
        "Method": _method(run),
        "Warnings": _warnings(run),
        "Security": _security(run),
        "Not applicable": _grouped(
            (skipped.reason, f"{skipped.scheme}/{skipped.implementation}")
            for skipped in run.skipped
        ),
        "Failed": _failures(run),
    }
    everything = (Notes(title, tuple(lines)) for title, lines in sections.items())
    return [section for section in everything if section.lines]


def caveats(run: Run) -> list[str]:
    """What a user must still be told when a format has no room for notes."""
    return [*_warnings(run), *_failures(run)]


def _method(run: Run) -> Iterator[str]:
    machine, toolchain, counter = run.machine, run.toolchain, run.counter
    core = "" if machine.core is None else f", core {machine.core}"
    emulated = ", emulated" if machine.emulated else ""
    yield f"Unit: {_UNITS[counter.unit]}. Counter: {counter.name}."
    for rejection in counter.rejected:
        yield f"Not used: {rejection.counter}: {rejection.reason}"
    yield f"Board: {machine.board} ({machine.connection}{emulated}). CPU: {machine.cpu}{core}."
    yield f"Compiler: {toolchain.version}."
    linking = "With link-time optimisation" if toolchain.lto else "No link-time optimisation"
    yield f"Flags: {shlex.join(toolchain.flags)}. {linking}."
    yield from _grouped(
        (f"Hashing and AES: {_SYMMETRIC.get(each.symmetric, each.symmetric)}", each.implementation)
        for each in run.results
        if each.symmetric
    )
    if any(result.speed for result in run.results):
        yield (
            f"Each of the n samples has a fresh key and {run.message_bytes}-byte message, "
            f"from seed {run.seed}."
        )
        yield "Q1 and Q3 are the quartiles. A speed-up is the ratio of two medians."
    if any(result.code_size for result in run.results):
        without_lto = ", compiled without link-time optimisation" if toolchain.lto else ""
        yield f"Code size is the scheme's own files{without_lto}; shared hashing and AES are extra."
    yield f"Revision {run.revision}, started {run.started}."


def _warnings(run: Run) -> Iterator[str]:
    if not run.complete:
        yield "The run did not finish. These are the results that it had by then."
    if run.machine.emulated and run.counter.unit != "instructions":
        yield f"These {run.counter.unit} come from an emulator and say nothing about a real core."
    yield from _grouped(
        (f"Checked by {each.checked_by} only", f"{each.scheme}/{each.implementation}")
        for each in run.results
        if each.checked_by != "known answer"
    )
    yield from run.warnings


def _failures(run: Run) -> Iterator[str]:
    for failure in run.failures:
        who = f"{failure.scheme}/{failure.implementation}".removesuffix("/*")
        yield f"{who} failed ({failure.stage}): {_gist(failure.message)}"


def _security(run: Run) -> Iterator[str]:
    return _grouped(
        (f"{WEAK_MARK} {each.security}: {each.security_note}".strip(": "), each.scheme)
        for each in run.results
        if is_weak(each.security)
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
