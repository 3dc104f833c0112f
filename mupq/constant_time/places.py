"""Names an instruction of a program for a reader."""

import re

from mupq.build.toolchain import ask, binutil
from mupq.constant_time.model import Subject
from mupq.profile.program import short_name

_LONGEST_INSTRUCTION = 15  # on x86-64


def describe(subject: Subject, address: int) -> str:
    """As in 'solve+0x5c (0x4012a0): cbz w1, 4012c0 <solve+0x7c>'."""
    span = (f"--start-address={address:#x}", f"--stop-address={address + _LONGEST_INSTRUCTION:#x}")
    objdump = binutil(subject.toolchain, "objdump")
    listing = ask([objdump, "-d", "--no-show-raw-insn", *span, str(subject.program)])
    listing = re.sub(
        r"<(\w+)", lambda name: f"<{short_name(name[1], subject.implementation.namespace)}", listing
    )
    function = re.search(r"^[0-9a-f]+ <(.+)>:$", listing, re.MULTILINE)
    instruction = re.search(rf"^\s*0*{address:x}:\s+(.+?)(\s+//.*)?$", listing, re.MULTILINE)
    if not function or not instruction:
        return f"{address:#x}, outside the program's file"
    return f"{function[1]} ({address:#x}): {' '.join(instruction[1].split())}"
