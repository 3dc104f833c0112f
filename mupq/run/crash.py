"""Says where a program crashed, from the line that the harness prints before it dies."""

import re
from collections.abc import Callable, Sequence

from mupq.build.toolchain import Symbol

_LINE = re.compile(r"crash ([a-z-]+) ([!-~]+) ([0-9a-f]{1,16}) ([0-9a-f]{1,16}) ([ -~]+)", re.ASCII)
_UNKNOWN = "-"
_ORIGIN = "harness_main"  # the addresses count from this function
_OURS = re.compile("harness_|call_pending$")

Symbols = Callable[[], Sequence[Symbol]]  # of the program; it is read only after a crash


def place(lines: Sequence[str], symbols: Symbols) -> str:
    """Return what follows "crashed with SIGSEGV": the operation, the function and the check."""
    match = next(filter(None, map(_LINE.fullmatch, reversed(lines))), None)
    if match is None:
        return ""
    check, operation, instruction, caller, written = match.groups()
    table = symbols()
    function, outer = (_function(table, int(each, 16)) for each in (instruction, caller))
    details = [f"function {function}"] if function else []
    if outer and outer != function and not _OURS.match(outer):
        details.append(f"called from {outer}")
    details += [f"check {check}"] if check != _UNKNOWN else []
    text = f" in {operation}" if operation != _UNKNOWN else ""
    text += f" ({', '.join(details)})" if details else ""
    return text + (f": it wrote to the {written}, which is const" if written != _UNKNOWN else "")


def _function(table: Sequence[Symbol], offset: int) -> str:
    """Name the function at this offset from the origin. Nothing for one in a shared library."""
    code = [each for each in table if each.letter in "TtWi" and not each.name.startswith("$")]
    origin = next((each for each in code if each.name.removeprefix("_") == _ORIGIN), None)
    if origin is None:
        return ""
    address = (origin.address + offset) % 2**64
    before = [each for each in code if each.address <= address]
    if not before or address > max(each.address + each.size for each in code):
        return ""
    # Assembly often has no sizes, and labels for its loops.
    holders = [each for each in before if address < each.address + each.size]
    holders = holders or [each for each in before if each.exported]
    nearest = max(holders, key=lambda each: (each.address, -len(each.name)), default=None)
    prefix = origin.name.removesuffix(_ORIGIN)  # Mach-O's underscore
    return nearest.name.removeprefix(prefix) if nearest else ""
