"""Assembles the flat folder, and writes a folder of either layout."""

import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from mupq.discover import Implementation
from mupq.errors import MupqError, writing_to
from mupq.export.kat import find_facts, kat_files
from mupq.export.library import with_library
from mupq.export.licences import licences
from mupq.export.readme import readme
from mupq.export.sources import has_pqclean_names, own_files, pqclean_prefix

_FOR_CPLUSPLUS = b"#ifdef __cplusplus\n%s\n#endif\n"


def flat_contents(
    implementation: Implementation, note: Callable[[str], None] = lambda _: None
) -> dict[str, bytes]:
    """The folder's files, by path. `note` is told if the KAT was run and did not succeed."""
    prefix, api_prefix = implementation.namespace, implementation.api_prefix
    if has_pqclean_names(implementation):
        prefix = api_prefix = pqclean_prefix(implementation)
    files = with_library(implementation, own_files(implementation, prefix), prefix)
    files["api.h"] = _with_c_linkage(files["api.h"])
    files |= licences(implementation)
    facts = find_facts(implementation, files, api_prefix)
    if facts.problem:
        note(f"The known-answer test of {implementation.label} has not passed: {facts.problem}")
    files["README.md"] = readme(implementation, files, api_prefix, facts).encode()
    return files | kat_files(implementation, files, api_prefix, facts)


def _with_c_linkage(header: bytes) -> bytes:
    """Other people's headers seldom provide for C++."""
    if b"__cplusplus" in header:
        return header
    return _FOR_CPLUSPLUS % b'extern "C" {' + header + b"\n" + _FOR_CPLUSPLUS % b"}"


def write(files: Mapping[str, bytes], directory: Path, overwrite: bool = False) -> None:
    """Write nothing at all if that would replace a file that differs, unless told to."""
    folders = sorted({directory, *((directory / name).parent for name in files)})
    for folder in filter(Path.exists, folders):
        if not folder.is_dir():
            raise MupqError(f"{folder} is not a directory")
        if not os.access(folder, os.W_OK):
            raise MupqError(f"{folder} is read-only")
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
    # All are written before any is replaced, so that a full disk leaves the folder as it was.
    with writing_to(directory), tempfile.TemporaryDirectory(dir=directory, prefix=".") as drafts:
        for name, data in files.items():
            Path(drafts, name).parent.mkdir(exist_ok=True)
            Path(drafts, name).write_bytes(data)
        for folder in folders:
            folder.mkdir(exist_ok=True)
        for name in files:
            Path(drafts, name).replace(directory / name)
