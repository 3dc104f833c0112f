"""The part of common/ that goes into an export."""

import re
from collections.abc import Collection, Mapping

from mupq import paths
from mupq.discover import Implementation
from mupq.export.needs import common_files, included_by

_CONFIG = """\
/* How the shared code is set up for {label}. Assembly includes this too. */
#ifndef PQV8_CONFIG_H
#define PQV8_CONFIG_H

/* The linker's name for a symbol of the shared code, so that several schemes link together. */
#define PQV8_COMMON(name) {prefix}common_##name
{portable}
#endif
"""
_PORTABLE = """
#ifndef PQV8_PORTABLE
#define PQV8_PORTABLE 1
#endif
"""


def with_library(
    implementation: Implementation,
    own: Mapping[str, bytes],
    prefix: str,
    provided: Collection[str] = (),
) -> dict[str, bytes]:
    """The implementation's files and what they need, except for the `provided` headers."""
    common = paths.common_dir()
    needed = common_files(implementation.files, common, provided)
    files = {file.name: file.read_bytes() for file in needed}
    if "pqv8_config.h" in files:
        portable = _PORTABLE if implementation.portable_symmetric else ""
        config = _CONFIG.format(label=implementation.label, prefix=prefix, portable=portable)
        files["pqv8_config.h"] = config.encode()
    # A NIST submission may include an rng.h that it does not bring.
    if "rng.h" not in own and "rng.h" in included_by(implementation.files):
        files["rng.h"] = (common / "harness/nist/rng.h").read_bytes().replace(b"../", b"")
        files["randombytes.h"] = (common / "randombytes.h").read_bytes()
    if "randombytes.h" not in provided:
        files["randombytes.c"] = _generator("randombytes.h" in files)
    files |= own

    for file in needed:
        if file.parent != common:  # The folder is flat, so the include loses its directory.
            path = re.escape(file.relative_to(common).as_posix())
            include = re.compile(rf'(#\s*include\s*)["<]{path}[">]'.encode())
            bare = rf'\1"{file.name}"'.encode()
            files = {name: include.sub(bare, data) for name, data in files.items()}
    return files


def _generator(with_header: bool) -> bytes:
    """Other people's code declares randombytes in headers of its own, with other types."""
    source = (paths.common_dir() / "randombytes.c").read_bytes()
    return source if with_header else source.replace(b'"randombytes.h"', b"<stdint.h>")
