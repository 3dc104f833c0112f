"""pqv8 compare"""

import argparse
import math
from pathlib import Path

from mupq import store
from mupq.cli import console, options
from mupq.compare import Comparison, Side, compare, judge, sections
from mupq.errors import EXIT_FAILED, EXIT_OK, MupqError, UsageError, suggest
from mupq.names import schemes_named
from mupq.report.text import show
from mupq.report.view import STORED

EXAMPLE = "pqv8 compare before.json after.json --fail-above 2"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "a", metavar="A", help="the baseline: a run file, a folder of runs, or an implementation"
    )
    parser.add_argument("b", metavar="B", help="what is held against it, of the same kind")
    parser.add_argument(
        "schemes", nargs="*", metavar="SCHEME", help="names, globs or groups (default: all)"
    )
    parser.add_argument(
        "--run",
        type=Path,
        metavar="RUN",
        help="A and B are implementations in this run (default: the newest in --results)",
    )
    parser.add_argument(
        "--fail-above",
        type=_percentage,
        metavar="PERCENT",
        help="exit with 1 if B is shown to cost over PERCENT more than A in any row, "
        "or if anything in A cannot be judged",
    )
    options.add_results(parser)


def run(arguments: argparse.Namespace) -> int:
    a, b = _sides(arguments)
    groups = {each.scheme: each.groups for side in (b, a) for each in side.run.results}
    chosen = schemes_named(arguments.schemes or ["all"], groups, STORED) if groups else set()
    comparison = compare(a, b, chosen)
    if not comparison.rows:
        causes = "".join(f"\n  {each}" for each in comparison.lost)
        raise MupqError(
            f"nothing to compare: {a.name} and {b.name} have no speed samples in common{causes}"
        )
    show(sections(comparison))
    return EXIT_OK if arguments.fail_above is None else _gate(comparison, arguments.fail_above)


def _gate(comparison: Comparison, percent: float) -> int:
    judgement = judge(comparison, percent)
    for line in judgement.undecided:
        console.note(f"undecided: {line}")
    for line in judgement.tripped:
        console.note(f"FAILED: {line}")
    console.note(
        f"--fail-above {percent:g}: {len(comparison.rows)} compared, "
        f"{len(judgement.tripped)} failed, {len(judgement.undecided)} undecided"
    )
    return EXIT_FAILED if judgement.tripped else EXIT_OK


def _sides(arguments: argparse.Namespace) -> tuple[Side, Side]:
    names = arguments.a, arguments.b
    if not arguments.run and any(map(_is_path, names)):
        first, second = (_run_file(Path(name)) for name in names)
        sides = Side(str(first), store.load(first)), Side(str(second), store.load(second))
        if first.samefile(second):
            raise UsageError(f"A and B are the same file, {first}")
        return sides

    if arguments.a == arguments.b:
        raise UsageError(f"A and B are the same implementation, {arguments.a}")
    path = _run_file(arguments.run) if arguments.run else store.newest(arguments.results)
    stored = store.load(path)
    known = {each.implementation for each in stored.results}
    known |= {each.implementation for each in stored.failures if each.implementation}
    known |= {each.implementation for each in stored.skipped}
    for name in names:
        if name not in known:
            raise UsageError(
                f"'{name}' is not an implementation in {path}, which has: "
                f"{', '.join(sorted(known)) or 'none'}.{suggest(name, known)}"
            )
    return Side(str(path), stored, arguments.a), Side(str(path), stored, arguments.b)


def _is_path(name: str) -> bool:
    """Tell a run from an implementation. A scheme has a folder ref/, so one must hold runs."""
    path = Path(name)
    return "/" in name or name.endswith(".json") or path.is_file() or any(path.glob("*.json"))


def _run_file(path: Path) -> Path:
    return store.newest(path) if path.is_dir() else path


def _percentage(text: str) -> float:
    try:
        percent = float(text.removesuffix("%"))
    except ValueError:
        percent = math.nan
    if not 0 <= percent < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a percentage from 0 up, such as 2.5")
    return percent
