"""pqv8 paper"""

import argparse
from pathlib import Path

from mupq import paper
from mupq.cli import console
from mupq.errors import EXIT_OK

EXAMPLE = "pqv8 paper paper.yml"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE.yml",
        help="the runs, tables, plots and names, as docs/paper.md describes them",
    )


def run(arguments: argparse.Namespace) -> int:
    made = paper.make(arguments.file)
    paper.write(made)
    for warning in made.warnings:
        console.note(f"warning: {warning}")
    for path in made.files:
        print(path)
    return EXIT_OK
