"""The report stage: tables and plots from stored runs, and from nothing else."""

from collections.abc import Sequence
from dataclasses import replace

from mupq.report.model import Section
from mupq.report.notes import caveats, governor_advice, notes
from mupq.report.tables import tables, tables_across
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
    """Tables that can each be copied alone, with their notes; then each run's method in full."""
    if len(seen) == 1:
        return [*tables(seen[0]), *notes(seen[0].run, seen[0].whole)]
    methods = (
        replace(section, title=f"{section.title}: {view.label}")
        for view in seen
        for section in notes(view.run, view.whole)
    )
    return [*tables_across(seen), *methods]


def sections(run: Run) -> list[Section]:
    """The shorter form that ends a measurement, where the method is given once."""
    return [*(replace(table, notes=()) for table in tables(view_of(run))), *notes(run)]


def print_tables(run: Run) -> None:
    show(sections(run))
