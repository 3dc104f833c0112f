"""Turns a sanitizer's report into an error whose first line names the fault, file and line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq.run.connections import Connection
from mupq.run.errors import ProgramError
from mupq.run.process import Output
from mupq.store import Machine

_UNDEFINED = re.compile(r"^(.+): runtime error: (.+)$", re.MULTILINE)
_ADDRESS = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)")
_ACCESS = re.compile(r"(READ|WRITE) of size \d+|(READ|WRITE) memory access")
_FRAME = re.compile(r"^ +#\d+ 0x\w+ +in (\S+) (.+)$", re.MULTILINE)
# Runtimes, the C library and the intrinsics only do what their caller asked.
_INNOCENT = re.compile(r"libsanitizer/|compiler-rt/|sysdeps/|arm_neon\.h|\+0x\w+\)")
_MOST_CALLERS = 4


class FindingError(ProgramError):
    """A sanitizer stopped the program."""


@dataclass(frozen=True)
class Sanitized:
    """A connection for sanitized programs."""

    inner: Connection

    @property
    def machine(self) -> Machine:
        return self.inner.machine

    @property
    def slots(self) -> int:
        return self.inner.slots

    def rules_out(self, counter: str) -> str:
        return f"a sanitized program is never measured, by {counter} or otherwise"

    def run(self, program: Path, arguments: Sequence[str], counter: str = "") -> Output:
        output = self.inner.run(program, arguments, counter)
        if words := finding(output.stderr):
            raise FindingError(words)
        return output

    def cancel(self) -> None:
        self.inner.cancel()


def finding(stderr: str) -> str:
    if undefined := _UNDEFINED.search(stderr):
        return f"UBSan: {undefined[2]} at {undefined[1]}"
    errors = list(_ADDRESS.finditer(stderr))
    if not errors:
        return ""
    report = stderr[errors[-1].start() :].partition("\n\n")[0]
    access = _ACCESS.search(report)
    fault = f"AddressSanitizer: {errors[-1][1]}" + (f" ({access[0]})" if access else "")
    frames = _FRAME.findall(report)
    frames = [frame for frame in frames if not _INNOCENT.search(frame[1])] or frames
    if not frames:
        return f"{fault}\n{report}"
    first, *callers = (f"{place} in {function}" for function, place in frames)
    return "\n  called from ".join([f"{fault} at {first}", *callers[:_MOST_CALLERS]])
