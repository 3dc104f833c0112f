"""How a kind's adapter is compiled for one implementation."""

import os
from collections.abc import Callable
from pathlib import Path

from mupq import paths
from mupq.build import binding
from mupq.discover import Implementation, csource, headers, rng, symbols
from mupq.kinds import COUNTER_MODE, FIXED_KEY, PREPARED_KEYS

# How an adapter that includes api.h by itself learns of a claim.
_MACROS = {
    PREPARED_KEYS: "PQV8_PREPARED_KEYS",
    COUNTER_MODE: "PQV8_COUNTER_MODE",
    FIXED_KEY: "PQV8_FIXED_KEY",
}


def source(
    implementation: Implementation, place: Path, write: Callable[[Path, bytes], None]
) -> tuple[Path, list[str]]:
    """Return the adapter's source and its own flags. `write` may put files into `place`."""
    kind = implementation.scheme.kind
    if not kind.functions:
        prefix = implementation.api_prefix
        claimed = claim_flags(implementation)
        return kind.adapter, [*claimed, f"-DPQV8_NAMESPACE={prefix}"] if prefix else claimed
    found, flags = symbols.of(implementation), []

    def spelt(name: str, file: Path | None) -> str:
        """Return what follows #include to reach a header."""
        if not file:
            return name
        for each in (file.name, name):
            if headers.locate(implementation, each) == file:
                return f'"{each}"'
        flags.append(f"-I{file.parent.parent}")  # it is not on the include path
        return f'"{file.parent.name}/{file.name}"'

    includes = [spelt(name, file) for name, file in found.headers.items()]
    adapter = os.path.relpath(kind.adapter, paths.common_dir())
    lines = [binding.text(found, implementation.claims, includes), f'#include "{adapter}"']
    others = ["#define PQV8_CPP_RANDOMBYTES"] if implementation.has_cpp else []
    if renaming := rng.renaming_header(implementation):
        others += [f"#include {spelt(renaming.name, renaming)}", "#define PQV8_RENAMED_RANDOMBYTES"]
    lines += [*others, '#include "harness/adapters/other_randombytes.h"'] if others else []
    file = place / ("binding.cpp" if found.cxx else "binding.c")
    write(file, os.fsencode("\n".join([*lines, ""])))
    return file, flags


def claim_flags(implementation: Implementation) -> list[str]:
    return [f"-D{macro}" for claim, macro in _MACROS.items() if claim in implementation.claims]


def source_flags(file: Path) -> list[str]:
    """Return the flags by which a source's own randombytes gives way to the harness's."""
    is_rng = file.suffix == ".c" and file.is_file() and csource.defines_rng(file)
    return ["-include", str(paths.harness_dir() / "nist/weak_rng.h")] if is_rng else []
