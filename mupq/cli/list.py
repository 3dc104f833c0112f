"""pqv8 list"""

import argparse
from itertools import groupby

from mupq.boards import bundled_boards, host_board
from mupq.boards.tuning import core_flags
from mupq.cli import options
from mupq.discover import Catalog, groups_of
from mupq.errors import EXIT_OK
from mupq.report.model import NO_FIGURE, WEAK_MARK, Column, Notes, Section, Table, is_weak, marked
from mupq.report.text import show

EXAMPLE = "pqv8 list 'snova-*-ssk'"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--names", action="store_true", help="only the schemes' names, one a line")
    what.add_argument("--platforms", action="store_true", help="show what -p takes instead")


def run(arguments: argparse.Namespace) -> int:
    if arguments.platforms:
        show([_platforms()])
        return EXIT_OK
    catalog = options.catalog(arguments, fetch=bool(arguments.schemes))
    if arguments.names:
        for name in dict.fromkeys(each.scheme.name for each in catalog.implementations):
            print(name)
    elif catalog.implementations:
        show(_schemes(catalog, not arguments.schemes and not arguments.schemes_from))
    return options.exit_status(arguments, catalog)


def _schemes(catalog: Catalog, is_default: bool) -> list[Section]:
    schemes = [each.scheme for each in catalog.implementations]
    lengths = list(dict.fromkeys(name for scheme in schemes for name in scheme.lengths))
    rows = tuple(
        (
            marked(scheme.name, scheme.security.status),
            ", ".join(each.name for each in implementations),
            NO_FIGURE if scheme.level is None else str(scheme.level),
            *(f"{scheme.lengths[n]:,}" if n in scheme.lengths else NO_FIGURE for n in lengths),
            scheme.security.status,
        )
        for scheme, implementations in groupby(catalog.implementations, lambda each: each.scheme)
    )
    columns = (
        Column("scheme", numeric=False),
        Column("implementations", numeric=False),
        Column("claimed level"),
        *(Column(name.replace("-", " "), "bytes") for name in lengths),
        Column("security", numeric=False),
    )
    groups = dict.fromkeys(group for scheme in schemes for group in ("all", *groups_of(scheme)))
    remarks = [f"Groups: {', '.join(groups)}."]
    if is_default:
        remarks.append("The ciphers are not among 'all'. For those: pqv8 list lightweight")
    if any(is_weak(scheme.security.status) for scheme in schemes):
        remarks.append(f"{WEAK_MARK} Published attacks affect this set; bench cites them.")
    return [Table("Schemes", columns, rows), Notes("Notes", tuple(remarks))]


def _platforms() -> Table:
    boards = [host_board(), *bundled_boards().values()]
    names = ("platform", "flags", "description", "timing model")
    rows = []
    for board in boards:
        cores = ", ".join(core.file.stem for core in board.timing)
        flags = " ".join((*board.cflags, *core_flags(board.tuned_for)))
        rows.append((board.name, flags, board.description, cores or NO_FIGURE))
    return Table("Platforms", tuple(Column(name, numeric=False) for name in names), tuple(rows))
