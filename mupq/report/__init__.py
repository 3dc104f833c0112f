"""The report stage: tables and plots from stored runs, and from nothing else."""

from collections.abc import Sequence
from dataclasses import replace

from mupq.report.cautions import caveats, governor_advice
from mupq.report.ciphers import cipher_tables
from mupq.report.kernels import kernel_details, kernel_tables
from mupq.report.model import Section, said_once
from mupq.report.notes import footnotes, notes
from mupq.report.overview import per_byte_tables, speed_tables
from mupq.report.summary import summary
from mupq.report.tables import tables
from mupq.report.text import markdown, show
from mupq.report.view import Choice, View, views
from mupq.store import Run

__all__ = [
    "Choice",
    "caveats",
    "document",
    "for_reading",
    "governor_advice",
    "markdown",
    "print_tables",
    "summary",
    "views",
]


def document(seen: Sequence[View], standalone: bool = False) -> list[Section]:
    """Return the full report: every table, then the method.

    Each note is said once, unless the tables are `standalone`, to be copied out one by one.
    """
    across = len(seen) > 1
    found = [*speed_tables(seen), *per_byte_tables(seen)] if across else []
    found += [*kernel_tables(seen), *kernel_details(seen), *cipher_tables(seen, full=True)]
    if standalone:
        found = [
            (replace(table, notes=(*table.notes, *footnotes(shown, labelled=across))), shown)
            for table, shown in found
        ]
    sections: list[Section] = [
        *(table for table, _ in found),
        *tables(seen, standalone),
        *notes(seen),
    ]
    return sections if standalone else said_once(sections)


def for_reading(seen: Sequence[View], full: bool) -> list[Section]:
    return document(seen) if full else summary(seen)


def print_tables(*runs: Run, full: bool = False) -> None:
    """Print the report that ends a benchmark. The runs of a sweep share one table."""
    show(for_reading(views(runs, Choice()), full))
