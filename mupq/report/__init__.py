"""The report stage: tables from a stored run, and from nothing else."""

from mupq.report.comma_separated import comma_separated
from mupq.report.core_state import governor_advice
from mupq.report.model import Section
from mupq.report.notes import caveats, notes
from mupq.report.tables import tables
from mupq.report.text import markdown, show
from mupq.store import Run

__all__ = ["caveats", "comma_separated", "governor_advice", "markdown", "print_tables", "sections"]


def sections(run: Run) -> list[Section]:
    return [*tables(run), *notes(run)]


def print_tables(run: Run) -> None:
    show(sections(run))
