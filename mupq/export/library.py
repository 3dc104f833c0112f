"""The part of common/ that goes into an export, found without a compiler, and the licences.

A header needs the sources named after it: keccak.h needs keccak.c and keccak_portable.c.
All ISA tiers are kept, since the user chooses one only when compiling.
"""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from mupq import paths
from mupq.boards.tuning import CORE_MACROS, GENERIC, core_macro
from mupq.discover import Implementation, csource
from mupq.discover.model import SOURCE_SUFFIXES
from mupq.export.flat import Flat

_CONFIG = """\
/* How the shared code is set up for {label}. Assembly includes this too. */
#ifndef PQV8_CONFIG_H
#define PQV8_CONFIG_H

/* The linker's name for a symbol of the shared code, so that several schemes link together. */
#define PQV8_COMMON(name) {prefix}common_##name
{choice}
#endif
"""
_PORTABLE = """
#ifndef PQV8_PORTABLE
#define PQV8_PORTABLE 1
#endif
"""
_CORE = """
/* The core that the code is tuned for, unless the compiler's command line names one. */
#if {none_defined}
#define {macro} 1
#endif
"""


def with_library(
    implementation: Implementation,
    flat: Flat,
    own: Mapping[str, bytes],
    prefix: str,
    provided: Collection[str] = (),
    core: str = GENERIC,
) -> dict[str, bytes]:
    """Return the implementation's files and what they need, but for the `provided` headers."""
    common = paths.common_dir()
    needed = common_files(flat.names, common, provided)
    files = {file.name: file.read_bytes() for file in needed}
    if "pqv8_config.h" in files:
        choice = _PORTABLE if implementation.portable_symmetric else ""
        if core != GENERIC:
            none_defined = " && \\\n    ".join(f"!defined({macro})" for macro in CORE_MACROS)
            choice += _CORE.format(none_defined=none_defined, macro=core_macro(core))
        config = _CONFIG.format(label=implementation.label, prefix=prefix, choice=choice)
        files["pqv8_config.h"] = config.encode()
    if "randombytes.h" not in provided and implementation.scheme.kind.draws_randomness:
        rng = (common / "randombytes.c").read_bytes()
        if "randombytes.h" not in files:  # Other people's headers declare it, with other types.
            rng = rng.replace(b'"randombytes.h"', b"<stdint.h>")
        files["randombytes.c"] = rng
    files |= own

    for file in needed:
        if file.parent != common:  # The folder is flat, so the include loses its directory.
            path = re.escape(file.relative_to(common).as_posix())
            include = re.compile(rf'(#\s*include\s*)["<]{path}[">]'.encode())
            bare = rf'\1"{file.name}"'.encode()
            files = {name: include.sub(bare, data) for name, data in files.items()}
    return files


def common_files(own: Collection[Path], common: Path, provided: Collection[str] = ()) -> list[Path]:
    """List the files of `common` that `own` need. One of `own` hides a file of the same name.

    A `provided` header comes from elsewhere, so neither it nor what it needs is listed.
    """
    own_names = set(own.values() if isinstance(own, Mapping) else (file.name for file in own))
    library = {
        file.name: file
        for file in common.glob("[!.]*")
        if file.is_file() and file.name not in own_names
    }
    headers = [file.stem for file in common.glob("*.h")]
    sources: dict[str | None, list[str]] = {}
    for name, file in library.items():
        if file.suffix in SOURCE_SUFFIXES:
            sources.setdefault(_header_of(file, headers), []).append(name)

    wanted = [*included_by(own), *sources.get(None, [])]
    needed: dict[str, Path] = {}
    while wanted:
        name = wanted.pop()
        if "/" in name and (common / name).is_file():
            library[name] = common / name
        if name in library and name not in needed and name not in provided:
            needed[name] = library[name]
            wanted += [*csource.includes(library[name], {}), *sources.get(name, [])]
    return sorted(needed.values())


def included_by(own: Collection[Path]) -> set[str]:
    known = next((csource.switches(file) for file in own if file.name == "params.h"), {})
    names = (name for file in own for name in csource.includes(file, known))
    return {name.rpartition("../")[2] for name in names}  # as the harness's files reach common/


def _header_of(source: Path, headers: Collection[str]) -> str | None:
    owners = [stem for stem in headers if f"{source.stem}_".startswith(f"{stem}_")]
    return f"{max(owners, key=len)}.h" if owners else None


def licences(implementation: Implementation) -> dict[str, bytes]:
    """Return our licence as LICENSE, and the scheme's and each base's under longer names."""
    directories = [implementation.scheme.directory]
    for each in implementation.lineage:
        directories += [each.directory, *filter(None, [each.root])]
    return {"LICENSE": (paths.data_root() / "LICENSE").read_bytes()} | {
        f"{licence.name}.{directory.name}": licence.read_bytes()
        for directory in directories
        for pattern in ("LICEN[CS]E*", "COPYING*", "NOTICE*")
        for licence in directory.glob(pattern)
        if licence.is_file()
    }
