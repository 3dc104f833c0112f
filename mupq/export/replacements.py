"""Writes into a variant's sources what the build otherwise does with flags.

A replaced function becomes weak in its base's file, so that no call is inlined past it. That is
not enough in a static library, where the linker is content with the weak one and never opens the
replacement's object. So the base's file also refers to an anchor in each file of the variant.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from mupq.discover import Implementation
from mupq.errors import MupqError

_C_REFERENCES = """
/* Makes the linker take the replacements out of a static library as well. */
extern const char {names};
__attribute__((used)) static const char *const pqv8_anchors[] = {{{addresses}}};
"""
_ASSEMBLY_REFERENCES = """
/* Replaced by this variant. The data makes the linker take the replacements out of a library. */
    .data
    .p2align 3
#ifdef __APPLE__
{mach_o}
#else
{elf}
#endif
"""
_C_ANCHOR = """
/* The files whose functions are replaced refer to this, so that this object is always linked. */
extern const char {name};
const char {name} = 0;
"""
_ASSEMBLY_ANCHOR = """
/* The files whose functions are replaced refer to this, so that this object is always linked.
 * It has one name for ELF and one for Mach-O. */
    .data
    .globl {name}
    .globl _{name}
{name}:
_{name}:
    .byte 0
"""


def with_replacements(
    implementation: Implementation,
    files: Mapping[str, bytes],
    replaced: Mapping[Path, Sequence[str]],
    prefix: str,
) -> dict[str, bytes]:
    """`replaced` must have the symbols' final names, since #pragma weak expands no macro."""
    result = dict(files)
    if not replaced:
        return result
    anchors = {
        source: f"{prefix}anchor_{re.sub(r'[^A-Za-z0-9]', '_', source.name)}"
        for source in implementation.sources
        if implementation.layer(source) > 0
    }
    for source, symbols in replaced.items():
        if source.suffix == ".s":
            raise MupqError(f"it replaces only part of {source.name}; replace the whole file")
        weaken = _weakened_c if source.suffix == ".c" else _weakened_assembly
        others = [anchor for file, anchor in anchors.items() if file != source]
        result[source.name] = weaken(result[source.name], symbols, others)
    for source, anchor in anchors.items():
        template = _C_ANCHOR if source.suffix == ".c" else _ASSEMBLY_ANCHOR
        result[source.name] += template.format(name=anchor).encode()
    return result


def _weakened_c(text: bytes, symbols: Sequence[str], anchors: Sequence[str]) -> bytes:
    pragmas = "".join(f"#pragma weak {symbol}\n" for symbol in symbols)
    references = _C_REFERENCES.format(
        names=", ".join(anchors), addresses=", ".join(f"&{anchor}" for anchor in anchors)
    )
    return f"/* Replaced by this variant. */\n{pragmas}\n".encode() + text + references.encode()


def _weakened_assembly(text: bytes, symbols: Sequence[str], anchors: Sequence[str]) -> bytes:
    def directives(weak: str, underscore: str) -> str:
        lines = [f"    {weak} {underscore}{symbol}" for symbol in symbols]
        return "\n".join([*lines, *(f"    .quad {underscore}{anchor}" for anchor in anchors)])

    mach_o, elf = directives(".weak_definition", "_"), directives(".weak", "")
    return text + _ASSEMBLY_REFERENCES.format(mach_o=mach_o, elf=elf).encode()
