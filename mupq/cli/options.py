"""The options that several verbs share, and the jobs that they amount to."""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from mupq import paths
from mupq.boards import architecture_of, board_warnings
from mupq.build import OPTIMISATIONS
from mupq.cli import lists
from mupq.cli.console import note
from mupq.connect import DEFAULT_TIMEOUT, remote_types
from mupq.discover import Catalog, find
from mupq.engine import Job, read_boards_file
from mupq.engine.session import SYMMETRIC
from mupq.errors import EXIT_FAILED, EXIT_OK, MupqError, UsageError
from mupq.run import Settings

_DAY = 24 * 60 * 60
# The options that bench takes lists for, with the flag of each.
SWEPT = {"platform": "-p", "cc": "--cc", "opt": "-o", "lto": "--lto", "mlen": "--mlen"}


def add_selection(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("choosing schemes")
    group.add_argument(
        "schemes", nargs="*", metavar="SCHEME", help="a name, glob or group; SCHEME/IMPL; a path"
    )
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
        action="append",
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


def add_build(parser: argparse.ArgumentParser, remark: str | None = None) -> None:
    group = parser.add_argument_group("building", remark)
    group.add_argument(
        "-p",
        "--platform",
        type=lists.platforms,
        help="native, a name from 'pqv8 list --platforms', or a board file "
        "(default: native on AArch64, elsewhere armv8-a+crypto under QEMU)",
    )
    group.add_argument(
        "-o",
        "--opt",
        type=lists.optimisations,
        default="speed",
        metavar=f"{{{','.join(OPTIMISATIONS)}}}",
        help="-O3 (default), -Os or -O0 -g3",
    )
    group.add_argument("-l", "--lto", action="store_true", help="use link-time optimisation")
    group.add_argument(
        lists.LTO_LIST, dest="lto", type=lists.lto, default=False, help=argparse.SUPPRESS
    )
    group.add_argument(
        "--cc", type=lists.compilers, metavar="COMPILER", help="gcc, clang, or a compiler's command"
    )
    group.add_argument(
        "--cflags", default="", metavar="FLAGS", help="flags that follow and override the board's"
    )
    group.add_argument(
        "--symmetric",
        choices=SYMMETRIC,
        default=SYMMETRIC[0],
        help="whose Keccak, SHA-2 and AES the schemes link (default: pqv8)",
    )
    group.add_argument("--no-aio", action="store_true", help="accepted for pqm4; changes nothing")


def parse_with_lto(parser: argparse.ArgumentParser, argv: Sequence[str]) -> argparse.Namespace:
    """Parse a command in which -l may have a value: a word such as 'both' that is no scheme."""
    words = [re.sub("^(-l|--lto)=", f"{lists.LTO_LIST}=", word) for word in argv]
    for flag, _, value in (word.partition("=") for word in words):
        if flag == lists.LTO_LIST and not lists.is_lto_list(value):
            parser.error(f"--lto takes both, on or off, not '{value}'")
    places = [i for i, word in enumerate(words[:-1]) if word in ("-l", "--lto")]
    places = [i for i in places if lists.is_lto_list(words[i + 1])]
    with_values = [lists.LTO_LIST if i in places else word for i, word in enumerate(words)]
    arguments = parser.parse_intermixed_args(with_values)
    if places and (trees := getattr(arguments, "schemes_from", ())):
        with suppress(MupqError):
            find(trees, [words[i + 1] for i in places], fetch=False)
            return parser.parse_intermixed_args(words)
    return arguments


def add_results(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--results",
        type=Path,
        default=paths.runs_dir(),
        metavar="DIR",
        help="where runs are stored (default: results/runs)",
    )


def add_connection(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("running on a board")
    for option in (option for each in remote_types() for option in each.options):
        group.add_argument(
            *filter(None, (option.short, f"--{option.name}")),
            dest=option.name,
            type=whole_number(*option.bounds) if option.bounds else str,
            metavar=option.metavar,
            help=option.help,
        )
    group.add_argument(
        "--build-there",
        action="store_true",
        help="use the board's own compiler, as is done unasked for a Mac or from one",
    )
    return group


def add_boards(parser: argparse.ArgumentParser) -> None:
    add_connection(parser).add_argument(
        "--boards", type=Path, metavar="FILE", help="run on all the boards that this file lists"
    )


def add_inputs(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--mlen",
        type=lists.lengths,
        default=Settings.message_bytes,
        metavar="BYTES",
        help=f"message length (default: {Settings.message_bytes})",
    )
    parser.add_argument(
        "--seed",
        type=whole_number(0, 2**53 - 1),  # what any reader of JSON keeps exact
        default=Settings.seed,
        help="where keys, messages and randomness come from (default: %(default)s)",
    )


def add_timeout(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="fail a program that gives no sign of life for this long (default: %(default)g)",
    )


def seconds(text: str) -> float:
    value = float(text)
    if not 0 < value <= _DAY:
        raise argparse.ArgumentTypeError(f"must be more than 0 and at most {_DAY}")
    return value


def whole_number(minimum: int, maximum: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        value = int(text)
        if not minimum <= value <= maximum:
            raise argparse.ArgumentTypeError(f"must be from {minimum} to {maximum}")
        return value

    return number


def refuse_lists(arguments: argparse.Namespace) -> None:
    for name, flag in SWEPT.items():
        if len(values := lists.each(getattr(arguments, name, None))) > 1:
            cause = f"this command takes one value for {flag}, and was given {len(values)}"
            raise UsageError(cause, "only bench measures every value of a list")


def job(arguments: argparse.Namespace, **fields: Any) -> Job:
    """Make a job, without schemes, of the options of add_build and these further fields."""
    a = arguments
    refuse_lists(a)
    _warn_of_boards([a.platform])
    return Job(
        platform=a.platform,
        optimisation=a.opt,
        lto=a.lto,
        cc=a.cc,
        cflags=a.cflags,
        symmetric=a.symmetric,
        **fields,
    )


def link(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the options of add_connection that were given, as a job holds them."""
    names = (option.name for each in remote_types() for option in each.options)
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def connected_job(arguments: argparse.Namespace, **fields: Any) -> Job:
    """Make a job that has the options of add_connection and add_timeout too."""
    there, timeout = arguments.build_there, arguments.timeout
    return job(arguments, link=link(arguments), build_there=there, timeout=timeout, **fields)


def jobs(arguments: argparse.Namespace, base: Job, default: Sequence[str] = ("all",)) -> list[Job]:
    """Give the job its schemes, and make one of it for each board of --boards and combination."""
    bases = list(_combinations(arguments, base))
    if arguments.boards:
        by_combination = [read_boards_file(arguments.boards, each) for each in bases]
        listed = [each for board in zip(*by_combination, strict=True) for each in board]
    else:
        listed = bases
        for each in listed:
            each.check()
    _warn_of_boards(each.platform for each in listed if each.platform != base.platform)
    by_kinds = dict.fromkeys(architecture_of(each.platform).kinds for each in listed)
    chosen = {kinds: _catalog(arguments, default, True, kinds) for kinds in by_kinds}
    return [
        replace(each, catalog=chosen[architecture_of(job.platform).kinds])
        for job in listed
        for each in _at_each_length(arguments, job)
    ]


def first_values(arguments: argparse.Namespace) -> argparse.Namespace:
    """Return the arguments with each list's first value in its place."""
    firsts = {name: lists.each(getattr(arguments, name))[0] for name in SWEPT}
    return argparse.Namespace(**vars(arguments) | firsts)


def _combinations(arguments: argparse.Namespace, base: Job) -> Iterator[Job]:
    a = arguments
    for platform, cc, opt, lto in product(*map(lists.each, (a.platform, a.cc, a.opt, a.lto))):
        yield replace(base, platform=platform, cc=cc, optimisation=opt, lto=lto)


def _at_each_length(arguments: argparse.Namespace, job: Job) -> Iterator[Job]:
    """Make a job for each length of --mlen, or without that for each of the architecture's."""
    given = getattr(arguments, "mlen", job.settings.message_bytes)
    usual = architecture_of(job.platform).message_lengths or [job.settings.message_bytes]
    for length in usual if given is None else lists.each(given):
        yield replace(job, settings=replace(job.settings, message_bytes=length))


def _warn_of_boards(platforms: Iterable[str | None]) -> None:
    for warning in dict.fromkeys(w for platform in platforms for w in board_warnings(platform)):
        note(f"warning: {warning}")


def catalog(
    arguments: argparse.Namespace, default: Sequence[str] = ("all",), fetch: bool = True
) -> Catalog:
    """Find the schemes that the options of add_selection name, and print what is wrong."""
    platform = getattr(arguments, "platform", None)
    return _catalog(arguments, default, fetch, architecture_of(platform).kinds)


def _catalog(
    arguments: argparse.Namespace, default: Sequence[str], fetch: bool, kinds: Sequence[str]
) -> Catalog:
    """With `kinds`, which are all that the platform runs, the default is all of those."""
    trees = arguments.schemes_from
    names = arguments.schemes or (() if trees or kinds else default)
    found = find(trees, names, arguments.exclude, arguments.impl, fetch, note, kinds)
    for message in found.missing:
        note(message)
    for failure in found.failures:
        note(f"error: {failure.message}")
    return found


def exit_status(arguments: argparse.Namespace, chosen: Catalog, failed: object = False) -> int:
    """Fail also for a scheme that cannot be read, or that was named and cannot be fetched."""
    lacking = chosen.failures or (chosen.missing and arguments.schemes)
    return EXIT_FAILED if failed or lacking else EXIT_OK
