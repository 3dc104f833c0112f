"""Tables and notes as Markdown, or for a terminal."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence

from mupq.report.model import Column, Notes, Section, Table, one_line

SCREEN_WIDTH = 100
# An underscore inside a word is plain text to Markdown, and stays readable unescaped.
_MARKUP = re.compile(r"[\\|*`\[~$]|<(?!\d)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def show(sections: Iterable[Section]) -> None:
    """Print to stdout: as Markdown, unless that is a terminal."""
    if sys.stdout.isatty():
        _show_on_terminal(sections)
    else:
        sys.stdout.write(markdown(sections))


def markdown(sections: Iterable[Section]) -> str:
    blocks = []
    for section in sections:
        if isinstance(section, Notes):
            lines = [f"- {escaped(line)}" for line in section.lines]
        else:
            lines = markdown_table(section)
            if section.notes:
                lines += ["", *(f"- {escaped(note)}" for note in section.notes)]
        blocks += [f"## {escaped(section.title)}", "\n".join(lines)]
    return "\n\n".join(blocks) + "\n"


def markdown_table(table: Table) -> list[str]:
    headings = [_heading(column) for column in table.columns]
    rows = [[escaped(cell) for cell in row] for row in (headings, *table.rows)]
    widths = [max(3, *map(len, cells)) for cells in zip(*rows, strict=True)]
    layout = list(zip(widths, (column.numeric for column in table.columns), strict=True))

    def line(cells: Sequence[str]) -> str:
        padded = (
            cell.rjust(width) if numeric else cell.ljust(width)
            for cell, (width, numeric) in zip(cells, layout, strict=True)
        )
        return f"| {' | '.join(padded)} |"

    rule = ["-" * (width - 1) + (":" if numeric else "-") for width, numeric in layout]
    return [line(row) for row in (rows[0], rule, *rows[1:])]


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def _heading(column: Column) -> str:
    name = f"{column.group}: {column.name}" if column.group else column.name
    return f"{name} ({column.unit})" if column.unit else name


def _wrapped(note: str) -> str:
    """Break a note between words, and never within a figure, a flag or a path."""
    return textwrap.fill(
        one_line(note),
        min(shutil.get_terminal_size((SCREEN_WIDTH, 0)).columns, SCREEN_WIDTH),
        initial_indent="  ",
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _show_on_terminal(sections: Iterable[Section]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable

    # Wider than any table: on a narrow terminal rich would otherwise cut digits off the figures.
    console = Console(width=10_000, markup=False, emoji=False, highlight=False)
    for section in sections:
        console.print(one_line(section.title), style="bold")
        if isinstance(section, Notes):
            for line in section.lines:
                console.print(_wrapped(line))
        else:
            table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
            for column in section.columns:
                lines = map(one_line, (column.group, column.name, column.unit))
                heading = "\n".join(lines).strip()
                table.add_column(heading, justify="right" if column.numeric else "left")
            for row in section.rows:
                table.add_row(*map(one_line, row))
            console.print(table)
            for note in section.notes:
                console.print(_wrapped(note), style="dim")
        console.print()
