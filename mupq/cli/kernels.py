"""The option --kernels of bench."""

import argparse
from pathlib import Path


def add_argument(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--kernels",
        nargs="?",
        const=True,
        default=False,
        type=Path,
        metavar="FILE.c",
        help="time this file's kernels, or the scheme's own, in place of its operations",
    )


def chosen(arguments: argparse.Namespace) -> Path | bool:
    """Return the job's `kernels`. Call it before the schemes are read from the arguments."""
    kernels: Path | bool = arguments.kernels
    return kernels
