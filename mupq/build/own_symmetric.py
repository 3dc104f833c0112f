"""Recognises the hashing and AES that a scheme brings itself, from its objects.

The hooks that measure the hashing share are in common/, and would miss that code. A source counts
if its object holds a primitive's constants, or has a function named after a primitive and does not
lead to common/'s code for that one, as a mere wrapper does.
"""

import re
import struct
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mupq.build.built import Built
from mupq.build.configuration import Configuration
from mupq.build.size import without_lto
from mupq.build.toolchain import Symbol
from mupq.discover import Implementation

# How a word of a name begins, in lower case.
_PRIMITIVES = {
    "Keccak": r"keccak|(c|turbo)?shake(?![a-wyz])|sha_?3(?!84)|fips202|f1600|kangaroo|k12(?!\d)",
    "SHA-2": r"sha_?(2|384|512)",
    "AES": r"aes(?!t)|rijndael",
    "Haraka": r"haraka",
    "BLAKE": r"blake",
    "Ascon": r"ascon(?![a-gi-wyz])",
    "Xoodoo": r"xood",
}
# What common/ has beneath its hooks. To call it is to bring a sponge or a mode of one's own.
BENEATH_THE_HOOKS = re.compile(r"_?pqv8_(keccak_(permute|x\d)|sponge_|rijndael_|sha\d+_compress)")
_KEYPAIR = re.compile(r"(crypto_(sign|kem)_)?keypair$")
# An object that holds all the patterns of a row holds a primitive.
_CONSTANTS = (
    (struct.pack("<Q", 0x800000000000808A), struct.pack("<Q", 0x8000000080008081)),  # Keccak
    (struct.pack("<I", 0x428A2F98), struct.pack("<I", 0x71374491)),  # SHA-256 and SHA-512
    (bytes.fromhex("637c777bf26b6fc5"),),  # AES's S-box
    (struct.pack("<2I", 0xC66363A5, 0xF87C7C84),),  # its T-table, in both byte orders
    (struct.pack(">2I", 0xC66363A5, 0xF87C7C84),),
)
_AES_ROUND = re.compile(rb"[\x48-\x4b]\x28\x4e.[\x68-\x6b]\x28\x4e", re.DOTALL)  # AESE, AESMC

_Tables = Mapping[Path, Sequence[Symbol]]  # by source


def with_own_symmetric(configuration: Configuration, programs: Sequence[Built]) -> list[Built]:
    """Add the sources that their objects give away to each program's `own_symmetric`."""
    readable = without_lto(configuration, programs)  # LTO's objects show no static function
    toolchain, found = configuration.toolchain, []
    for built, plain in zip(programs, readable, strict=True):
        names = list(built.own_symmetric)
        if plain.objects:
            sources, symbols = built.implementation.sources, toolchain.symbols(plain.objects)
            tables = dict(zip(sources, symbols.values(), strict=True))
            contents = toolchain.executor.contents(plain.objects)
            names += [
                source.name
                for source, content in zip(sources, contents, strict=True)
                if has_constants(content) or _has_functions(built.implementation, source, tables)
            ]
        found.append(replace(built, own_symmetric=tuple(dict.fromkeys(names))))
    return found


def has_constants(content: bytes) -> bool:
    in_tables = any(all(pattern in content for pattern in row) for row in _CONSTANTS)
    return in_tables or bool(_AES_ROUND.search(content))


def _has_functions(implementation: Implementation, source: Path, tables: _Tables) -> bool:
    table = tables[source]
    if any(each.undefined and BENEATH_THE_HOOKS.match(each.name) for each in table):
        return True
    # A namespace may name a primitive, as in PQCLEAN_SPHINCSSHAKE128FSIMPLE_CLEAN_.
    exported = (each.name for table in tables.values() for each in table if each.function)
    namespaces = {_KEYPAIR.sub("", name) for name in exported if _KEYPAIR.search(name)}
    namespaces |= {implementation.api_prefix, implementation.namespace}
    defined = primitives_named([each.name for each in table if each.letter in "TtW"], namespaces)
    return bool(defined and defined - primitives_named(_library_calls(source, tables), ()))


def _library_calls(source: Path, tables: _Tables) -> set[str]:
    """Return what a source uses from outside the implementation, also through its other files."""
    homes = {each.name: file for file, table in tables.items() for each in table if each.exported}
    reached, outside = [source], set()
    for file in reached:  # which grows meanwhile
        for name in (each.name for each in tables[file] if each.undefined):
            if name not in homes:
                outside.add(name)
            elif homes[name] not in reached:
                reached.append(homes[name])
    return outside


def primitives_named(names: Collection[str], namespaces: Collection[str]) -> set[str]:
    """Return the primitives that these symbols are named after."""
    text = " ".join(names)
    for namespace in sorted({each.lstrip("_") for each in namespaces}, key=len, reverse=True):
        text = re.sub(rf"(?<![^ ])_*{re.escape(namespace)}", "", text)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text).lower()
    return {name for name, word in _PRIMITIVES.items() if re.search(f"(?<![a-z])({word})", text)}
