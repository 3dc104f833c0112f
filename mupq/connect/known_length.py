"""Tries a way of counting instructions on a tiny program whose length is known.

The program is written out here as machine code, so that the trial needs no cross compiler.
"""

import struct
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from mupq.connect.connection import execute
from mupq.errors import HangError, ProgramError

TIMEOUT_SECONDS = 30.0

# Prints the count as 8 bytes; see common/harness/qemu/request.h. A plugin writes them to stdout
# itself, and the read fails. The log reader answers the read, and the program passes that on.
_PRINT_COUNT = (
    0xD28018A0,  # mov  x0, #COUNT_DESCRIPTOR
    0x910003E1,  # mov  x1, sp
    0xD2800102,  # mov  x2, #8
    0xD28DCE83,  # movz x3, #0x6e74           COUNT_REQUEST
    0xF2ABEC63,  # movk x3, #0x5f63, lsl #16
    0xF2CEC703,  # movk x3, #0x7638, lsl #32
    0xF2EE0E23,  # movk x3, #0x7071, lsl #48
    0xD2800024,  # mov  x4, #1
    0xD28007E8,  # mov  x8, #63               read
    0xD4000001,  # svc  #0
    0x8AA0FC02,  # bic  x2, x0, x0, asr #63   what was read, or 0
    0xD2800020,  # mov  x0, #1
    0xD2800808,  # mov  x8, #64               write
    0xD4000001,  # svc  #0
)
_ITERATIONS = 100
_LOOP = (
    0xD280000A | _ITERATIONS << 5,  # mov x10, #_ITERATIONS
    0xF100054A,  # subs x10, x10, #1
    0x54FFFFE1,  # b.ne . - 4
)
_STRAIGHT = (0xD503201F,) * 1100  # nop, for more than one of QEMU's blocks and than a page
_EXIT = (
    0xD2800000,  # mov x0, #0
    0xD2800BA8,  # mov x8, #93
    0xD4000001,  # svc #0
)
LENGTH = len(_PRINT_COUNT) + 1 + 2 * _ITERATIONS + len(_STRAIGHT)  # from one request to the next


def problem(command: Sequence[str], directory: Path) -> str:
    """Return what goes wrong when `command` counts the program; nothing if the count is right.

    The program is put below `directory`, since /tmp may forbid execution.
    """
    with tempfile.TemporaryDirectory(dir=directory) as scratch:
        program = Path(scratch) / "known_length"
        program.write_bytes(_executable(_PRINT_COUNT + _LOOP + _STRAIGHT + _PRINT_COUNT + _EXIT))
        program.chmod(0o755)
        try:
            output = execute([*command, str(program)], TIMEOUT_SECONDS, threading.Event())
        except HangError:
            return f"no answer in {TIMEOUT_SECONDS:g} s"
        except ProgramError as error:
            return str(error)
    if output.status != 0:
        return "; ".join(output.stderr.splitlines()) or f"it ends with status {output.status}"
    if len(output.stdout) != struct.calcsize("<2Q"):
        return "it gives no count"
    before, after = struct.unpack("<2Q", output.stdout)
    return "" if after - before == LENGTH else f"it counts {after - before} for {LENGTH}"


def _executable(encodings: Sequence[int]) -> bytes:
    """Make a static ELF file for AArch64 Linux, with one segment that holds all of it."""
    file_header, segment_header = struct.Struct("<16sHHIQQQIHHH6x"), struct.Struct("<IIQQQQQQ")
    base, start = 0x400000, file_header.size + segment_header.size
    size = start + 4 * len(encodings)
    identity = (b"\x7fELF\x02\x01\x01", 2, 183, 1)  # 64 bits, little-endian, ET_EXEC, EM_AARCH64
    header = file_header.pack(
        *identity, base + start, file_header.size, 0, 0, file_header.size, segment_header.size, 1
    )
    segment = segment_header.pack(1, 5, 0, base, base, size, size, 0x10000)  # PT_LOAD, read and run
    return header + segment + struct.pack(f"<{len(encodings)}I", *encodings)
