"""Assembles the flat folder, and writes a folder of either layout."""

from collections.abc import Mapping
from pathlib import Path

from mupq.discover import Implementation
from mupq.errors import MupqError
from mupq.export.library import with_library
from mupq.export.licences import licences
from mupq.export.readme import readme
from mupq.export.sources import has_pqclean_names, own_files, pqclean_prefix


def flat_contents(implementation: Implementation) -> dict[str, bytes]:
    """The folder's files, by name."""
    prefix, api_prefix = implementation.namespace, implementation.api_prefix
    if has_pqclean_names(implementation):
        prefix = api_prefix = pqclean_prefix(implementation)
    files = with_library(implementation, own_files(implementation, prefix), prefix)
    files |= licences(implementation)
    files["README.md"] = readme(implementation, files, api_prefix).encode()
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
