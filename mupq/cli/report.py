"""pqv8 report"""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from mupq import report, store
from mupq.cli import console, options
from mupq.errors import EXIT_OK, UsageError
from mupq.report import plots
from mupq.report.comma_separated import comma_separated
from mupq.report.joining import joined, obstacles
from mupq.report.latex import latex
from mupq.report.output import write_whole
from mupq.report.page import page
from mupq.report.pqm4 import pqm4_csv, pqm4_markdown
from mupq.report.text import show
from mupq.report.view import View

EXAMPLE = "pqv8 report rpi4.json m1.json --schemes snova-r3 --level 1 --output tables.tex"
FORMATS = {  # and the suffixes that ask for each
    "md": (".md", ".markdown", ".txt", ".text", ".log", ".out"),
    "csv": (".csv",),
    "latex": (".tex", ".latex"),
    "html": (".html", ".htm"),
}
# Nothing that we write opens under these names.
_FOREIGN = re.compile(
    r"\.(pdf|e?ps|dvi|svg|png|jpe?g|gif|docx?|xlsx?|pptx?|od[pst]|rtf|json|xml|ya?ml|zip|[gx]z)"
)
_PQM4_LAYOUTS = {"md": pqm4_markdown, "csv": pqm4_csv}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "runs",
        nargs="*",
        metavar="RUN",
        help="a run file, or a folder for its newest (default: --results). Several give one "
        "table, labelled by what differs. md or csv before one run gives pqm4's layout",
    )
    parser.add_argument(
        "--format",
        choices=FORMATS,
        help="default: as the suffix of --output says; else md, or plain tables on a terminal",
    )
    parser.add_argument(
        "--full",
        action="store_true",
        help="every table and the whole method, as LaTeX and HTML always have",
    )
    parser.add_argument(
        "--join",
        action="store_true",
        help="show runs of equal conditions and different rows as one",
    )
    parser.add_argument("--output", type=Path, metavar="FILE", help="write here, not to stdout")
    parser.add_argument(
        "--plots", type=Path, metavar="DIR", help="write the plots there, as SVG, PDF and PNG"
    )
    parser.add_argument(
        "--baseline",
        default="",
        metavar="[SCHEME/]IMPL",
        help="what speed-ups are over (default: each scheme's ref or clean)",
    )
    options.add_results(parser)
    group = parser.add_argument_group("choosing rows")
    for flag, item, meaning in (
        ("--schemes", "SCHEME", "only these: a name, glob or group; SCHEME/IMPL; a path"),
        ("--exclude", "SCHEME", "leave these out"),
        ("--impl", "NAME", "only these implementations"),
    ):
        metavar = f"{item}[,{item}]"
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=meaning)
    group.add_argument(
        "--level",
        type=_levels,
        action="extend",
        default=[],
        metavar="N[,N]",
        help="only these claimed NIST levels",
    )


def run(arguments: argparse.Namespace) -> int:
    names, form, output = list(arguments.runs), arguments.format, arguments.output
    layout = names.pop(0) if names and names[0] in _PQM4_LAYOUTS else None
    is_several = len(names) > 1 and not arguments.join
    if layout and (is_several or form not in (None, layout) or arguments.baseline):
        raise UsageError(
            f"'{layout}' asks for pqm4's layout, which has one run, one format and no speed-ups. "
            "For more, use --format in its place."
        )
    if output:
        form = _format_of(output, layout or form)

    paths = [_run_file(Path(name)) for name in names] or [_newest(arguments.results)]
    if output and output.exists() and any(p.exists() and output.samefile(p) for p in paths):
        raise UsageError(f"--output would overwrite the run {output}")
    choice = report.Choice(
        arguments.schemes, arguments.exclude, arguments.impl, arguments.level, arguments.baseline
    )
    runs = [store.load(path) for path in paths]
    if arguments.join:
        runs = [joined(runs)]
    elif len(runs) > 1 and not obstacles(runs):
        console.note("These runs have equal conditions and different rows: --join makes them one.")
    seen = report.views(runs, choice)

    if arguments.plots:
        written = plots.write(plots.of(seen), arguments.plots)
        console.note(f"Wrote {len(written)} plot files to {arguments.plots}")
    if not layout and not form:
        show(report.for_reading(seen, arguments.full))
        return EXIT_OK
    text = _PQM4_LAYOUTS[layout](seen[0]) if layout else _formatted(form, seen, arguments.full)
    if output:
        write_whole(output, text.encode(errors="backslashreplace"))
    else:
        sys.stdout.write(text)
    if (layout or form) == "csv":
        for view in seen:
            for line in report.caveats(view.whole):
                console.note(f"warning: {view.label}: {line}")
    return EXIT_OK


def _format_of(output: Path, asked: str | None) -> str:
    """Return the format for this file, unless its name alone asks for one that we lack."""
    suffix = output.suffix.lower()
    if not re.match(r"\.[a-z]", suffix):  # none, or the end of a version or a date
        return asked or "md"
    form = asked or next((name for name, ends in FORMATS.items() if suffix in ends), None)
    remedy = f"end the name in {', '.join(ends[0] for ends in FORMATS.values())} or .txt"
    if not _FOREIGN.fullmatch(suffix):
        if not form:
            console.note(f"warning: {output} gets Markdown; {remedy}, or choose with --format")
        return form or "md"
    if asked:
        console.note(f"warning: {output} gets {asked}, whatever its name says")
        return asked
    if suffix[1:] in plots.SUFFIXES:
        remedy += ". pdflatex makes a PDF of the .tex file, and --plots DIR writes the plots"
    raise UsageError(f"--output {output}: pqv8 does not write tables as {output.suffix}", remedy)


def _formatted(form: str, seen: Sequence[View], full: bool) -> str:
    if form == "csv":
        return comma_separated(seen)
    if form == "html":
        title = f"pqv8: {'; '.join(view.label for view in seen)}"
        return page(title, report.document(seen), plots.inline(plots.of(seen)))
    if form == "latex":
        return latex(report.document(seen, standalone=True))
    return report.markdown(report.for_reading(seen, full))


def _levels(text: str) -> list[int]:
    levels = [level.strip() for level in text.split(",")]
    if not set(levels) <= set("12345"):
        raise argparse.ArgumentTypeError(f"levels go from 1 to 5, unlike '{text}'")
    return list(map(int, levels))


def _run_file(path: Path) -> Path:
    return _newest(path) if path.is_dir() else path


def _newest(directory: Path) -> Path:
    newest = store.newest(directory)
    console.note(f"Reporting {newest}")
    return newest
