"""Writes an arm_neon.h in which loads and stores first touch their memory.

AddressSanitizer does not see those of several registers, such as vld4q_u8 and vld1q_u8_x4.
"""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from mupq import paths
from mupq.build.directories import directory_name

_PREAMBLE = """\
#include_next <arm_neon.h>
#ifndef PQV8_CHECKED_NEON_H
#define PQV8_CHECKED_NEON_H
#define PQV8_INLINE static __inline__ __attribute__((__always_inline__, __unused__))
PQV8_INLINE void pqv8_touch(const void *start, int size) {
    const volatile char *bytes = (const volatile char *)start;
    int i;
    for (i = 0; i < size; i += 16) (void)bytes[i];
    (void)bytes[size - 1];
}"""


def checked_neon() -> Path:
    """The directory that holds the header."""
    text = "\n".join([_PREAMBLE, *_wrappers(), "#endif", ""])
    directory = paths.build_root() / directory_name("checked-neon", text)
    if not (directory / "arm_neon.h").exists():
        directory.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=directory, delete=False) as draft:
            draft.write(text)
        Path(draft.name).replace(directory / "arm_neon.h")
    return directory


def _wrappers() -> Iterator[str]:
    shapes = itertools.product(("uint", "int"), (8, 16, 32, 64), (64, 128), (2, 3, 4))
    for kind, bits, width, registers in shapes:
        element = f"{kind}{bits}_t"
        vectors = f"{kind}{bits}x{width // bits}x{registers}_t"
        suffix = f"{'q' if width == 128 else ''}_{'u' if kind == 'uint' else 's'}{bits}"
        touch = f"pqv8_touch(p, {registers * width // 8});"
        for form in (f"{registers}{suffix}", f"1{suffix}_x{registers}"):
            load, store = f"vld{form}", f"vst{form}"
            yield (
                f"PQV8_INLINE {vectors} pqv8_{load}(const {element} *p) "
                f"{{ {touch} return {load}(p); }}\n"
                f"PQV8_INLINE void pqv8_{store}({element} *p, {vectors} v) "
                f"{{ {touch} {store}(p, v); }}"
            )
            yield from (f"#undef {name}\n#define {name} pqv8_{name}" for name in (load, store))
