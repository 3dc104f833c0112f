"""Assembles and writes an exported folder."""

import re
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from mupq import paths
from mupq.discover import Implementation
from mupq.errors import MupqError
from mupq.export.needs import common_files
from mupq.export.readme import readme

_CONFIG = """\
/* How the shared code is set up for {label}. Assembly includes this too. */
#ifndef PQV8_CONFIG_H
#define PQV8_CONFIG_H

/* The linker's name for a symbol of the shared code, so that several schemes link together. */
#define PQV8_COMMON(name) {prefix}##name
{portable}
#endif
"""
_PORTABLE = """
#ifndef PQV8_PORTABLE
#define PQV8_PORTABLE 1
#endif
"""


def contents(implementation: Implementation) -> dict[str, bytes]:
    """The folder's files, by name."""
    sources = [*implementation.files, *common_files(implementation.files, paths.common_dir())]
    files = {source.name: source.read_bytes() for source in sources}
    if "pqv8_config.h" in files:
        files["pqv8_config.h"] = _config(implementation).encode()
    files["LICENSE"] = _our_licence()
    for directory in (implementation.scheme.directory, implementation.directory):
        for licence in directory.glob("LICEN[CS]E*"):
            files[f"{licence.name}.{directory.name}"] = licence.read_bytes()
    files["README.md"] = readme(implementation, files).encode()
    return files


def write(files: Mapping[str, bytes], directory: Path, overwrite: bool = False) -> None:
    """Write nothing at all if that would replace a file that differs, unless told to."""
    if directory.exists() and not directory.is_dir():
        raise MupqError(f"{directory} is not a directory")
    differing = sorted(
        name
        for name, data in files.items()
        if (directory / name).exists() and (directory / name).read_bytes() != data
    )
    if differing and not overwrite:
        raise MupqError(
            f"{directory} already holds a different {', '.join(differing)}. "
            "Choose another directory, or pass --force to replace them."
        )
    directory.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (directory / name).write_bytes(data)


def _config(implementation: Implementation) -> str:
    identifier = re.sub(r"[^a-z0-9]+", "_", implementation.label.lower())
    return _CONFIG.format(
        label=implementation.label,
        prefix=f"pqv8_{identifier}_common_",
        portable=_PORTABLE if implementation.portable_symmetric else "",
    )


def _our_licence() -> bytes:
    if paths.in_checkout():
        return (paths.data_root() / "LICENSE").read_bytes()
    text = metadata.distribution("pqv8").read_text("licenses/LICENSE")
    if text is None:
        raise MupqError("this installation of pqv8 lacks its LICENSE; install it again")
    return text.encode()
