"""Tells whose hashing and AES a program really calls: common/'s, a library's, or neither's.

A scheme may bring its own under names that give nothing away, and a library is in none of its
files. A run must not credit either with common/'s code.
"""

from collections.abc import Sequence
from dataclasses import replace

from mupq.build.built import Built
from mupq.build.configuration import Configuration
from mupq.build.own_symmetric import BENEATH_THE_HOOKS, has_constants, primitives_named
from mupq.build.plan import HASHING
from mupq.build.size import merged, without_lto
from mupq.discover import headers

UNUSED = "none"  # as a run stores it


def with_symmetric_use(configuration: Configuration, programs: Sequence[Built]) -> list[Built]:
    """Correct each program's `symmetric`, and add to `own_symmetric` the libraries that hash."""
    readable = without_lto(configuration, programs)
    return [
        built if plain.error or not plain.adapter else _corrected(configuration, built, plain)
        for built, plain in zip(programs, readable, strict=True)
    ]


def _corrected(configuration: Configuration, built: Built, plain: Built) -> Built:
    assert plain.adapter
    toolchain = configuration.toolchain
    own = [
        s for table in toolchain.symbols([plain.adapter, *plain.objects]).values() for s in table
    ]
    every, content = own, b""
    if plain.linked.archives:
        with merged(configuration, plain, with_archives=True) as file:
            every = toolchain.symbols_by_name([file])[file]
            content = toolchain.executor.read(file)
    outside = {each.name for each in every} - {each.name for each in own if not each.undefined}
    ours = {name for name in outside if name.lstrip("_").startswith("pqv8_")}
    if has_constants(*toolchain.executor.contents([plain.adapter])):  # from inline functions
        built = replace(
            built, own_symmetric=(*built.own_symmetric, *headers.of(built.implementation))
        )
    is_beneath = any(map(BENEATH_THE_HOOKS.match, ours))
    is_unexplained = not built.own_symmetric and (is_beneath or has_constants(content))
    if built.linked.names and (is_unexplained or primitives_named(outside - ours, ())):
        return replace(built, own_symmetric=(*built.own_symmetric, *built.linked.names))
    if built.own_symmetric or primitives_named(outside, ()) or is_beneath:
        return built
    # Its share would read 0%, for all the hashing that it does by itself.
    programs = {program: file for program, file in built.programs.items() if program != HASHING}
    return replace(built, symmetric=UNUSED, programs=programs)
