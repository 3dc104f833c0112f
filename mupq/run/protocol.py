"""Reads what a harness program printed. Anything that is not in the protocol is an error."""

import re
import signal
from collections import Counter
from collections.abc import Collection, Mapping

from mupq.connect import Output
from mupq.errors import Fault, MeasurementError, ProgramError
from mupq.run import crash

GREETING = "pqv8-harness 3"

_EXIT_UNAVAILABLE = 69  # goes with every fault but the scheme's
_KEPT_CHARACTERS = 2000
_NAME = r"([a-z][a-z-]*)"
_OPERATION = r"([!-~]+)"  # which may be a user's name for a kernel
_NUMBER = r"(0|[1-9][0-9]{0,18})"
_LINES = {
    "tick": re.compile("tick"),
    "operations": re.compile("operations ([!-~]+(?: [!-~]+)*)"),
    "size": re.compile(f"size {_NAME} {_NUMBER}"),
    "fact": re.compile(f"fact {_NAME} {_NUMBER}"),
    "digest": re.compile("digest ([0-9a-f]{64})"),
    "round": re.compile(f"round {_NAME} ([0-9a-f]{{64}})"),
    "swept": re.compile(f"swept {_NAME} {_NUMBER} {_NUMBER} {_NUMBER} {_NUMBER} ([ -~]+)"),
    "remark": re.compile(f"remark {_NAME} ([ -~]+)"),
    "helper": re.compile("helper (process|thread)"),
    "heap": re.compile(f"heap {_NAME} {_NUMBER}"),
    "unit": re.compile("unit (cycles|instructions|nanoseconds|modelled cycles|simulated cycles)"),
    "core": re.compile(f"core {_NUMBER}"),
    "about": re.compile(f"about {_NAME} ([ -~]+)"),
    "frequency": re.compile(f"frequency {_NUMBER}"),
    "discarded": re.compile(f"discarded {_NUMBER}"),
    "instructions": re.compile(f"instructions {_OPERATION} {_NUMBER}"),
    "stalls": re.compile(f"stalls {_OPERATION} {_NUMBER}"),
    "unknown": re.compile(f"unknown {_OPERATION} {_NUMBER}"),
    "sample": re.compile(f"sample {_OPERATION} {_NUMBER}"),
    "symmetric": re.compile(f"symmetric {_NAME} {_NUMBER}"),
    "length": re.compile(f"length {_NAME} {_NUMBER}"),
    "output": re.compile(f"output {_OPERATION} {_NUMBER} ([0-9a-f]{{16}})"),
    "calls": re.compile(f"calls {_OPERATION} {_NUMBER}"),
    "set-up": re.compile(f"set-up {_OPERATION}"),
}
_FAIL = re.compile(f"fail ({'|'.join(fault.value for fault in Fault)}) (.+)")
# Said twice with different values, these would leave open which is right.
_SAID_ONCE = ("unit", "core", "size")
_SIGNAL_HINTS: Mapping[int, str] = {
    signal.SIGILL: " (an instruction that this CPU lacks?)",
    signal.SIGKILL: " (out of memory?)",
}
_UNDEFINED = re.compile(r"^(.+): runtime error: (.+)$", re.MULTILINE)
_ADDRESS = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)")
_ACCESS = re.compile(r"(READ|WRITE) of size \d+|(READ|WRITE) memory access")
_FRAME = re.compile(r"^ +#\d+ 0x\w+ +in (\S+) (.+)$", re.MULTILINE)
# Runtimes, the C library and the intrinsics only do what their caller asked.
_LIBRARY_FRAME = re.compile(r"libsanitizer/|compiler-rt/|sysdeps/|arm_neon\.h|\+0x\w+\)")
_MAX_CALLERS = 4

Reply = dict[str, list[tuple[str, ...]]]


def parse(output: Output, expected: Collection[str], symbols: crash.Symbols = tuple) -> Reply:
    """Return the fields of each line, by its first word, which must be an expected one."""
    *lines, unfinished = output.stdout.decode("ascii", errors="replace").split("\n")
    if lines and lines[-1].startswith("fail "):
        raise _failure(lines, output.status)
    if output.status != 0 or unfinished or lines[-1:] != ["ok"]:
        raise ProgramError(_describe_end(output, crash.place(lines, symbols)))
    if lines[0] != GREETING:
        raise ProgramError(f"the program began with {lines[0][:80]!r}, not {GREETING!r}")

    reply: Reply = {word: [] for word in ("tick", *expected)}
    for line in lines[1:-1]:
        word = line.partition(" ")[0]
        match = _LINES[word].fullmatch(line) if word in reply else None
        if match is None:
            raise _unexpected(line)
        reply[word].append(match.groups())
    if "operations" in reply:
        _check_operations(reply, lines[1])
    _refuse_contradictions(reply)
    _check_sums(reply)
    return reply


def _unexpected(line: str) -> ProgramError:
    return ProgramError(f"the program printed the unexpected line {line[:80]!r}")


def _failure(lines: list[str], status: int) -> ProgramError:
    """Make the error for a last line `fail CODE TEXT`, which may follow one line `remedy TEXT`."""
    match = _FAIL.fullmatch(lines[-1])
    if match is None:
        return _unexpected(lines[-1])
    if stray := [line for line in lines[:-2] if line.startswith("remedy ")]:
        return _unexpected(stray[0])
    remedy = "".join(line[len("remedy ") :] for line in lines[-2:-1] if line.startswith("remedy "))
    code, message, remedy = Fault(match[1]), match[2][:_KEPT_CHARACTERS], remedy[:_KEPT_CHARACTERS]
    # The implementation is cleared only if the exit status agrees.
    if code is Fault.SCHEME or status != _EXIT_UNAVAILABLE:
        return ProgramError(message, remedy)
    return MeasurementError(message, remedy, code)


def _check_operations(reply: Reply, first_line: str) -> None:
    if len(reply["operations"]) != 1 or not first_line.startswith("operations "):
        raise ProgramError("the program did not name its operations first, and once")
    names = first_line.split()[1:]
    if len(set(names)) != len(names):
        raise ProgramError("the program named an operation twice")


def _refuse_contradictions(reply: Reply) -> None:
    said: dict[str, str] = {}
    for word in _SAID_ONCE:
        for *name, value in reply.get(word, ()):
            subject = " ".join((word, *name))
            if said.setdefault(subject, value) != value:
                raise ProgramError(f"the program gave {subject} as {said[subject]} and as {value}")


def _check_sums(reply: Reply) -> None:
    """Refuse sums that break the rules of a run file, which would make all of it unreadable."""
    sums: Counter[tuple[str, ...]] = Counter()
    for word in ("sample", "symmetric", "discarded"):
        for *name, value in reply.get(word, ()):
            sums[(word, *name)] += int(value)
    for (word, *name), total in sums.items():
        if total >= 2**64:
            raise ProgramError(f"the program's '{word}' lines add up to more than 2^64 - 1")
        if word == "symmetric" and total > sums[("sample", *name)]:
            raise ProgramError(f"the program counted more hashing than all of {name[0]}")


def _describe_end(output: Output, place: str) -> str:
    if output.status < 0:
        number = -output.status
        name = {each.value: each.name for each in signal.Signals}.get(number, f"signal {number}")
        cause = f"crashed with {name}{_SIGNAL_HINTS.get(number, '')}{place}"
    else:
        cause = f"ended with status {output.status} before its work was done{place}"
    # QEMU adds a line of its own to a crash, which says the same again.
    lines = [line for line in output.stderr.splitlines() if "uncaught target signal" not in line]
    return "\n".join([cause, *lines[-10:]])


def sanitizer_report(stderr: str) -> str:
    """Shorten a sanitizer's report, so that its first line names the fault, file and line."""
    if undefined := _UNDEFINED.search(stderr):
        return f"UBSan: {undefined[2]} at {undefined[1]}"
    errors = list(_ADDRESS.finditer(stderr))
    if not errors:
        return ""
    report = stderr[errors[-1].start() :].partition("\n\n")[0]
    access = _ACCESS.search(report)
    fault = f"AddressSanitizer: {errors[-1][1]}" + (f" ({access[0]})" if access else "")
    frames = _FRAME.findall(report)
    frames = [frame for frame in frames if not _LIBRARY_FRAME.search(frame[1])] or frames
    if not frames:
        return f"{fault}\n{report}"
    first, *callers = (f"{place} in {function}" for function, place in frames)
    return "\n  called from ".join([f"{fault} at {first}", *callers[:_MAX_CALLERS]])
