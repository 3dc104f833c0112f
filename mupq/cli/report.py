"""pqv8 report"""

import argparse
from pathlib import Path

from mupq import report, store
from mupq.cli import options
from mupq.errors import EXIT_OK, MupqError, UsageError

EXAMPLE = "pqv8 report --format csv > latest.csv"
FORMATS = ("md", "csv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words",
        nargs="*",
        metavar="RUN",
        help="a run file (default: the newest in --results); as in pqm4, md or csv may come first",
    )
    parser.add_argument(
        "--format", choices=FORMATS, help="default: md, or plain tables on a terminal"
    )
    options.add_results(parser)


def run(arguments: argparse.Namespace) -> int:
    words, form = list(arguments.words), arguments.format
    if form is None and words and words[0] in FORMATS:
        form = words.pop(0)
    if len(words) > 1:
        raise UsageError(f"report takes one run file, but got: {', '.join(words)}")
    path = Path(words[0]) if words else arguments.results
    stored = store.load(_newest(path) if path.is_dir() or not words else path)
    if form == "csv":
        print(report.comma_separated(stored), end="")
        for line in report.caveats(stored):
            options.note(f"warning: {line}")
    elif form == "md":
        print(report.markdown(report.sections(stored)), end="")
    else:
        report.print_tables(stored)
    return EXIT_OK


def _newest(directory: Path) -> Path:
    runs = [(path.stat().st_mtime_ns, path) for path in directory.glob("[!.]*.json")]
    if not runs:
        raise MupqError(f"there is no run in {directory}. Make one with: pqv8 bench")
    _, newest = max(runs)
    options.note(f"Reporting {newest}")
    return newest
