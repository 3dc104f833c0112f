"""pqv8 rerun"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from mupq import engine, rerun, store
from mupq.cli import lists, options
from mupq.cli.console import Console, note
from mupq.engine.scheduling import counted
from mupq.errors import EXIT_FAILED, EXIT_OK, MupqError, UsageError
from mupq.report.model import Notes, Section
from mupq.report.text import show

EXAMPLE = """\
pqv8 rerun RUN.json
pqv8 rerun RUN.json 'snova-r3-*' --impl mine --schemes-from variants"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "run", type=Path, metavar="RUN", help="a run file, or a folder for its newest"
    )
    options.add_selection(parser)
    parser.add_argument(
        "-y",
        "--yes",
        action="store_true",
        help="agree to the compiler command, flags, directories and files that the run names",
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="only say what differs, and what would be built"
    )
    options.add_results(parser)
    options.add_timeout(parser)
    group = parser.add_argument_group("in place of what the run names")
    group.add_argument("-p", "--platform", type=lists.platforms, help="a board, or its file")
    group.add_argument("--cc", type=lists.compilers, metavar="COMPILER", help="the compiler")
    group.add_argument("--cflags", metavar="FLAGS", help="the flags that follow the board's")
    group.add_argument("--kernels", type=Path, metavar="FILE.c", help="the file of kernels")
    options.add_connection(parser)


def run(arguments: argparse.Namespace) -> int:
    path, choices = arguments.run, _choices(arguments)
    others = len(store.newest_first(path)) - 1 if path.is_dir() else 0
    stored = store.load(path := store.newest(path) if path.is_dir() else path)
    note(f"Repeating {path}" + f", and not the {counted(others, 'older run')} there" * (others > 0))
    plan = rerun.plan(stored, choices, note)
    named, can_build = rerun.differences(plan, note)
    nothing = "Nothing so far." if plan.foreign else "Nothing that the run records."
    _show(Notes("What differs or is missing", tuple(named or [nothing])))
    note(plan.description)
    if can_build and plan.foreign:
        if arguments.dry_run and not arguments.yes:
            note("With --yes, the compiler and these files are compared too.")
            return EXIT_FAILED if plan.lost else EXIT_OK
        _require_consent(arguments.yes)
        plan = rerun.admitted(plan, note)
        every, can_build = rerun.differences(plan, note)
        _show_further([line for line in every if line not in named])
    if not can_build:
        raise MupqError("the run cannot be repeated, since something is missing")
    if arguments.dry_run:
        return EXIT_FAILED if plan.lost else EXIT_OK

    done = rerun.repeat(plan, Console())
    verdict = rerun.judged(plan, done.run)
    _show_further(rerun.later_differences(stored, done.run))
    _show(*verdict.sections)
    if isinstance(done.stopped, store.RunFileError):
        raise done.stopped
    note(f"{verdict.summary}. Stored in {done.path}")
    if done.stopped:
        raise done.stopped
    return EXIT_OK if verdict.passed else EXIT_FAILED


def _choices(arguments: argparse.Namespace) -> rerun.Choices:
    a = arguments
    options.refuse_lists(a)
    if any(word.endswith(".json") for word in a.schemes):
        raise UsageError("rerun takes one run", "give a command for each, as for a sweep's runs")
    if a.kernels and not a.kernels.is_file():
        raise UsageError(f"--kernels must name a C file, and {a.kernels} is none")
    for tree in a.schemes_from:
        if not tree.is_dir():
            raise UsageError(f"--schemes-from must name a directory, and {tree} is none")
    job = engine.Job(
        platform=a.platform,
        link=options.link(a),
        timeout=a.timeout,
        cc=a.cc,
        build_there=a.build_there,
        results=a.results,
        kernels=a.kernels.resolve() if a.kernels else False,
    )
    job.check()
    return rerun.Choices(job, a.cflags, a.schemes_from, a.schemes, a.exclude, a.impl)


def _require_consent(is_given: bool) -> None:
    if is_given:
        return
    if not _is_a_terminal():
        remedy = "if you trust them, add --yes; or give those options yourself"
        raise UsageError("nothing was run, since the run file's choices need your consent", remedy)
    print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise MupqError("nothing was run")


def _is_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _show_further(lines: Sequence[str]) -> None:
    if lines:
        _show(Notes("What else differs or is missing", tuple(lines)))


def _show(*sections: Section) -> None:
    show(sections)
    print(end="" if sys.stdout.isatty() else "\n", flush=True)
