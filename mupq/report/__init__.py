"""The report stage: tables and plots from stored runs, and from nothing else."""

from collections.abc import Sequence
from dataclasses import replace

from mupq.report.model import Section
from mupq.report.notes import caveats, governor_advice, notes
from mupq.report.tables import tables
from mupq.report.text import markdown, show
from mupq.report.view import Choice, View, view_of, views
from mupq.store import Run

__all__ = [
    "Choice",
    "caveats",
    "document",
    "governor_advice",
    "markdown",
    "print_tables",
    "sections",
    "views",
]


def document(seen: Sequence[View]) -> list[Section]:
    """Return the full report: tables that each stand alone, then each run's method."""
    methods = (
        replace(section, title=f"{section.title}: {view.label}") if len(seen) > 1 else section
        for view in seen
        for section in notes(view)
    )
    return [*tables(seen), *methods]


def sections(run: Run) -> list[Section]:
    """Return the shorter report that ends a benchmark: no footnotes, and the method once."""
    view = view_of(run)
    return [*(replace(table, notes=()) for table in tables([view])), *notes(view)]


def print_tables(*runs: Run, full: bool = False) -> None:
    for run in runs:
        show(document([view_of(run)]) if full else sections(run))
