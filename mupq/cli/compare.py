"""pqv8 compare"""

import argparse
import math
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from mupq import store
from mupq.cli import console, options
from mupq.compare import Comparison, Side, compare, judge, pairs_of, sections
from mupq.errors import EXIT_FAILED, EXIT_OK, MupqError, UsageError, suggest
from mupq.names import Pair, folded, pairs_named, spelt
from mupq.report.text import show
from mupq.report.view import STORED

EXAMPLE = "pqv8 compare before.json after.json --fail-above 2"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "a", metavar="A", help="the baseline: a run file, a folder of runs, IMPL or SCHEME/IMPL"
    )
    parser.add_argument("b", metavar="B", help="what is held against it, of the same kind")
    parser.add_argument(
        "schemes",
        nargs="*",
        metavar="SCHEME",
        help="a name, glob or group; SCHEME/IMPL; a path (default: all)",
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
        help="exit with 1 if B costs over PERCENT more than A in any row, "
        "or if anything cannot be judged",
    )
    options.add_results(parser)


def run(arguments: argparse.Namespace) -> int:
    comparison = _of_runs(arguments) if _are_runs(arguments) else _of_implementations(arguments)
    a, b = comparison.a, comparison.b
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
    for label in comparison.added:
        console.note(f"not judged: {label}: only in B, so it has no baseline")
    for label in comparison.only_in_a:
        console.note(f"not judged: {label}: only in A")
    for line in judgement.tripped:
        console.note(f"FAILED: {line}")
    console.note(
        f"--fail-above {percent:g}: {len(comparison.rows)} compared, "
        f"{len(judgement.tripped)} failed, {len(judgement.undecided)} undecided"
        + (f", {len(comparison.added)} without a baseline" if comparison.added else "")
    )
    return EXIT_FAILED if judgement.tripped else EXIT_OK


def _of_runs(arguments: argparse.Namespace) -> Comparison:
    first, second = _run_file(Path(arguments.a)), _run_file(Path(arguments.b))
    a, b = Side(str(first), store.load(first)), Side(str(second), store.load(second))
    if first.samefile(second):
        raise UsageError(f"A and B are the same file, {first}")
    return compare(a, b, _named(arguments.schemes, a.run, b.run))


def _of_implementations(arguments: argparse.Namespace) -> Comparison:
    path = _run_file(arguments.run) if arguments.run else store.newest(arguments.results)
    stored = store.load(path)
    (a, of_a), (b, of_b) = (_implementation(w, stored, path) for w in (arguments.a, arguments.b))
    if not of_a & of_b:
        if len(of_a) != 1 or len(of_b) != 1 or arguments.schemes:
            raise UsageError(
                f"'{arguments.a}' and '{arguments.b}' are of different schemes",
                "to compare two schemes, name one SCHEME/IMPL on each side, and nothing after them",
            )
        sides = Side(str(path), stored, a, *of_a), Side(str(path), stored, b, *of_b)
        return compare(*sides, pairs_of(stored))
    if a == b:
        raise UsageError(f"A and B are the same implementation, {a}")
    named = {scheme for scheme, name in _named(arguments.schemes, stored) if name in (a, b, "")}
    chosen = {pair for pair in pairs_of(stored) if pair[0] in named & of_a & of_b}
    return compare(Side(str(path), stored, a), Side(str(path), stored, b), chosen)


def _named(words: Collection[str], *runs: store.Run) -> set[Pair]:
    groups = {each.scheme: each.groups for run in runs for each in run.results}
    pairs = [pair for run in runs for pair in pairs_of(run)]
    return pairs_named(pairs, groups, list(words), place=STORED) if pairs else set()


def _implementation(word: str, stored: store.Run, path: Path) -> tuple[str, set[str]]:
    """Return the implementation that IMPL, SCHEME/IMPL or a path names, and the schemes meant."""
    *above, last = PurePosixPath(word).parts or [word]
    known = {name for _, name in pairs_of(stored) if name}
    if (name := spelt(last, known)) not in known:
        raise UsageError(
            f"'{word}' is not an implementation in {path}, which has: "
            f"{', '.join(sorted(known)) or 'none'}.{suggest(last, known)}"
        )
    return name, {scheme for scheme, _ in _named([word] if above else [], stored)}


def _are_runs(arguments: argparse.Namespace) -> bool:
    """Tell runs from implementations. A scheme has a folder ref/, so one must hold runs."""
    words = arguments.a, arguments.b
    if arguments.run:
        return False
    for path in map(Path, words):
        if (
            path.suffix == ".json"
            or any(path.glob("*.json"))
            or (path.exists() and not path.is_dir())
        ):
            return True
    if not any("/" in word for word in words):
        return False
    # What is left is SCHEME/IMPL, or else a folder of runs that is empty or missing.
    try:
        pairs = pairs_of(store.load(store.newest(arguments.results)))
    except store.RunFileError:
        return True
    names = {folded(name) for pair in pairs for name in pair}
    return not all(names & set(map(folded, PurePosixPath(word).parts[-2:])) for word in words)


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
