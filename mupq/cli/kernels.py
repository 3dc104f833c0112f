"""The option --kernels of bench and test."""

import argparse
from pathlib import Path

from mupq.discover.model import HEADER_SUFFIXES, SOURCE_SUFFIXES
from mupq.errors import UsageError


def add_argument(
    group: argparse._ArgumentGroup,
    purpose: str = "time this file's kernels, or the scheme's own, in place of its operations",
) -> None:
    group.add_argument(
        "--kernels", nargs="?", const=True, default=False, metavar="FILE.c", help=purpose
    )


def chosen(arguments: argparse.Namespace) -> Path | bool:
    """Return the job's `kernels`. Call it before the schemes are read from the arguments.

    In `--kernels kyber768` the word is no file, and goes back among the schemes.
    """
    word: str | bool = arguments.kernels
    if isinstance(word, bool):
        return word
    file = Path(word).expanduser() if word.startswith("~/") else Path(word)
    if file.suffix == ".c" and file.is_file():
        return file.resolve()
    if not word or file.suffix.lower() in (*SOURCE_SUFFIXES, *HEADER_SUFFIXES) or file.is_file():
        raise UsageError(f"--kernels must name a C file, and {word or 'an empty word'} is none")
    arguments.schemes, arguments.kernels = [word, *arguments.schemes], True
    return True
