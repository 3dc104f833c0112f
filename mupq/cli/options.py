"""The options that several verbs share, and what they amount to."""

import argparse
import re
import sys
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from mupq import paths
from mupq.boards import choose_target, host_board
from mupq.build import OPTIMISATIONS, Built, Configuration, Flavour, build, configure, obstacle
from mupq.build.sanitizers import sanitized
from mupq.build.symmetric import with_pqclean_common
from mupq.discover import Catalog, Implementation, Problem, find
from mupq.errors import MupqError

SUBJECT = ContextVar("subject", default="")  # the board that a thread attends to, among several


@dataclass(frozen=True)
class Plan:
    """What a command will work on."""

    configuration: Configuration
    implementations: tuple[Implementation, ...]
    skipped: tuple[tuple[Implementation, str], ...]  # not applicable, with the reason
    problems: tuple[Problem, ...]  # each counts as a failure
    missing: tuple[str, ...] = ()  # which schemes could not be fetched, and why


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


def note(text: str) -> None:
    noter()(text)


def noter() -> Callable[[str], None]:
    """What `note` does in this thread, for use in any other."""
    prefix = f"{SUBJECT.get()}: " if SUBJECT.get() else ""

    def write(text: str) -> None:
        print("".join(f"{prefix}{line}\n" for line in text.split("\n")), end="", file=sys.stderr)
        sys.stderr.flush()

    return write


def shows_bars() -> bool:
    return sys.stderr.isatty() and not SUBJECT.get()


def chosen(
    arguments: argparse.Namespace, default: Sequence[str] = ("all",), fetch: bool = True
) -> Catalog:
    """The schemes that the command line names. Their problems are printed."""
    trees = arguments.schemes_from
    names = arguments.schemes or (() if trees else default)
    catalog = find(trees, names, arguments.exclude, arguments.impl, fetch, note)
    for message in catalog.missing:
        note(message)
    for problem in catalog.problems:
        note(f"error: {problem.message}")
    return catalog


def wants_sanitizers(arguments: argparse.Namespace) -> bool:
    return bool(getattr(arguments, "sanitize", False))  # only `test` has the option


def plan(arguments: argparse.Namespace, default: Sequence[str] = ("all",)) -> Plan:
    return plan_for(arguments, chosen(arguments, default))


def plan_for(
    arguments: argparse.Namespace, catalog: Catalog, configuration: Configuration | None = None
) -> Plan:
    """Settle what to build and how, and tell the user what is left out."""
    if configuration is None:
        target = choose_target(arguments.platform, host_board())
        choices = (arguments.opt, arguments.lto, arguments.cc, arguments.cflags)
        configuration = configure(target, *choices)
    if wants_sanitizers(arguments):
        own_level = arguments.opt != "speed" or re.search(r"(^|\s)-O", arguments.cflags)
        configuration = sanitized(configuration, keep_optimisation=bool(own_level))
    if arguments.symmetric == "pqclean":
        configuration = with_pqclean_common(configuration, catalog.implementations, note)
    board = configuration.target.board
    for line in configuration.target.notes:
        note(line)

    reasons = [(each, obstacle(each, board)) for each in catalog.implementations]
    skipped = tuple((each, reason) for each, reason in reasons if reason)
    _note_skipped(skipped)
    applicable = tuple(each for each, reason in reasons if not reason)
    if not applicable:
        raise MupqError(f"none of the chosen implementations can run on {board.name}")
    return Plan(configuration, applicable, skipped, catalog.problems, catalog.missing)


def build_with_progress(
    configuration: Configuration,
    implementations: Sequence[Implementation],
    flavours: Sequence[Flavour] = (Flavour.PLAIN,),
) -> list[Built]:
    """Build, with a progress bar on a terminal, and print each failure."""
    from rich.console import Console
    from rich.progress import Progress

    started = False
    with Progress(console=Console(stderr=True), transient=True, disable=not shows_bars()) as bar:
        task = bar.add_task("Building", total=None)

        def advance(done: int, total: int) -> None:
            nonlocal started
            if not started:
                note(f"Building for {configuration.target.board.name} ({total} steps)")
                started = True
            bar.update(task, completed=done, total=total)

        outcomes = build(configuration, implementations, flavours, advance)
    note_outcomes(configuration, outcomes)
    return outcomes


def note_outcomes(configuration: Configuration, outcomes: Sequence[Built]) -> None:
    for built in outcomes:
        if built.error:
            note(f"{built.implementation.label} does not build:\n{built.error}")
    _note_variants(outcomes)
    if configuration.symmetric == "pqclean":
        kept = [built for built in outcomes if built.symmetric != "pqclean"]
        for subject in _subjects([built.implementation for built in kept]):
            note(f"{subject}: keeps pqv8's symmetric code, for streams that PQClean lacks")


def _note_variants(outcomes: Sequence[Built]) -> None:
    """Say what the user's variants replace, so that none is taken for what it is not."""
    for built in outcomes:
        variant, base = built.implementation, built.implementation.base
        if built.error or not base:
            continue
        inherited = {file.name for file in base.files}
        parts = [file.name for file in variant.own_files if file.name in inherited]
        parts += [name for names in built.replaced.values() for name in names]
        if not parts:
            note(f"{variant.label} replaces no file or function of {base.name}")
        elif not variant.directory.is_relative_to(paths.data_root()):
            names = (part.removeprefix(variant.namespace) for part in dict.fromkeys(parts))
            note(f"{variant.label} replaces {', '.join(names)}")


def _subjects(implementations: Sequence[Implementation]) -> list[str]:
    """Names them briefly: those of one name together."""
    alike: dict[str, list[Implementation]] = {}
    for implementation in implementations:
        alike.setdefault(implementation.name, []).append(implementation)
    return [
        group[0].label if len(group) == 1 else f"{name} of {len(group)} schemes"
        for name, group in alike.items()
    ]


def _note_skipped(skipped: Sequence[tuple[Implementation, str]]) -> None:
    for reason in dict.fromkeys(reason for _, reason in skipped):
        subjects = _subjects([each for each, why in skipped if why == reason])
        note(f"Not applicable: {', '.join(subjects)}: {reason}")
