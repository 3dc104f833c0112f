"""The options that several verbs share."""

import argparse
from pathlib import Path

from mupq import paths
from mupq.build import OPTIMISATIONS


def add_selection(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("choosing schemes")
    group.add_argument("schemes", nargs="*", metavar="SCHEME", help="a name, a glob or a group")
    group.add_argument(
        "--exclude",
        nargs="+",
        action="extend",
        default=[],
        metavar="SCHEME",
        help="leave out these names, globs or groups",
    )
    group.add_argument(
        "--impl",
        type=lambda text: [name.strip() for name in text.split(",")],
        action="extend",
        default=[],
        metavar="NAME[,NAME]",
        help="only these implementations",
    )
    add_trees(group)


def add_trees(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--schemes-from",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="a PQClean or pqm4 tree, a folder of schemes or variants, or a NIST-style folder",
    )


def add_build(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("building")
    group.add_argument(
        "-p",
        "--platform",
        help="native, a name from 'pqv8 list --platforms', or a board file "
        "(default: native on AArch64, elsewhere armv8-a+crypto under QEMU)",
    )
    group.add_argument(
        "-o", "--opt", choices=OPTIMISATIONS, default="speed", help="-O3 (default), -Os or -O0 -g3"
    )
    group.add_argument("-l", "--lto", action="store_true", help="use link-time optimisation")
    group.add_argument("--cc", metavar="COMPILER", help="gcc, clang, or a compiler's command")
    group.add_argument(
        "--cflags", default="", metavar="FLAGS", help="flags that follow and override the board's"
    )
    group.add_argument(
        "--symmetric",
        choices=("pqv8", "pqclean"),
        default="pqv8",
        help="whose Keccak, SHA-2 and AES the schemes link (default: pqv8)",
    )
    group.add_argument("--no-aio", action="store_true", help="accepted for pqm4; changes nothing")


def add_results(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--results",
        type=Path,
        default=paths.runs_dir(),
        metavar="DIR",
        help="where runs are stored (default: results/runs)",
    )
