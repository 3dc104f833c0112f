"""Tables and notes as a LaTeX document. Any one `table` in it needs only booktabs and graphicx."""

import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mupq.report.model import NO_FIGURE, Notes, Section, Table, column_groups, one_line

_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=20mm]{geometry}
\usepackage{booktabs}
\usepackage{graphicx}
\begin{document}"""
# These suit TeX's original fonts as well as T1.
_SPECIAL = {character: f"\\{character}" for character in "&%#_{}"} | {
    "$": r"{\normalfont\char36}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "`": "{}`",  # after ! or ?, it would make a ligature
    "[": "{[}",  # this and the star would be read as part of the line break before them
    "*": "{*}",
    "±": r"$\pm$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{MICRO SIGN}": r"$\mu$",
    "\N{EN DASH}": r"\textendash{}",
    "\N{EM DASH}": r"\textemdash{}",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
}
_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"'}
_ACCENTS |= {"\u030c": "v", "\u0327": "c"}

# A float cannot break across pages, and longtable does not work in two columns.
_PAGE_LINES = 54
_MIN_ROWS = 12
_NOTE_WIDTH = 135  # characters in a line
_MAX_GROUPED_COLUMNS = 9
_LONG_WORD, _PIECE = 40, 10  # characters


def latex(sections: Iterable[Section]) -> str:
    blocks = [_PREAMBLE]
    floats = 0
    for section in sections:
        if isinstance(section, Notes):
            blocks += [r"\clearpage"] * bool(floats) + [_notes(section)]
            floats = 0
            continue
        for part in _parts(section):
            floats += 1
            # LaTeX holds only so many floats that wait for a page.
            blocks += [_table(part)] + [r"\clearpage"] * (floats % 12 == 0)
    return "\n\n".join([*blocks, r"\end{document}"]) + "\n"


def _parts(table: Table) -> list[Table]:
    """Split a table into pieces that fit a page, each with its headings and notes."""
    note_lines = sum(1 + len(note) // _NOTE_WIDTH for note in table.notes)
    max_rows = max(_MIN_ROWS, _PAGE_LINES - note_lines)
    parts = [
        replace(
            table,
            columns=tuple(table.columns[i] for i in kept),
            rows=tuple(tuple(its[i] for i in kept) for its in table.rows[top : top + max_rows]),
        )
        for kept in _column_sets(table)
        for top in range(0, len(table.rows), max_rows)
    ]
    if len(parts) == 1:
        return parts
    return [
        replace(part, title=f"{table.title}, part {number} of {len(parts)}")
        for number, part in enumerate(parts, 1)
    ]


def _column_sets(table: Table) -> Iterator[list[int]]:
    """Yield each piece's columns: the ungrouped ones, and as many groups as stay legible."""
    fixed = [index for index, column in enumerate(table.columns) if not column.group]
    taken: list[int] = []
    for group, indices in column_groups(table.columns):
        if group and taken and len(taken) + len(indices) > _MAX_GROUPED_COLUMNS:
            yield sorted(fixed + taken)
            taken = []
        taken += indices if group else ()
    yield sorted(fixed + taken)


def _table(table: Table) -> str:
    alignment = "".join("r" if column.numeric else "l" for column in table.columns)
    lines = [
        r"\begin{table}[!htbp]",
        r"\centering\small",
        rf"\caption{{{_breakable(table.title)}}}",
        r"\smallskip",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        *_headings(table),
        r"\midrule",
        *(row(["--" if c == NO_FIGURE else escaped(c) for c in its]) for its in table.rows),
        r"\bottomrule",
        r"\end{tabular}}",
    ]
    if table.notes:
        lines.append(r"\par\smallskip\parbox{\linewidth}{\scriptsize\raggedright")
        lines += [*(rf"{_breakable(note)}\par" for note in table.notes), "}"]
    return "\n".join([*lines, r"\end{table}"])


def _headings(table: Table) -> Iterator[str]:
    groups = column_groups(table.columns)
    if any(group for group, _ in groups):
        yield row([rf"\multicolumn{{{len(at)}}}{{c}}{{{escaped(name)}}}" for name, at in groups])
        yield "".join(rf"\cmidrule(lr){{{at[0] + 1}-{at[-1] + 1}}}" for name, at in groups if name)
    yield row([escaped(column.name) for column in table.columns])
    if any(column.unit for column in table.columns):
        yield row([c.unit and f"({escaped(c.unit)})" for c in table.columns])


def row(cells: Sequence[str]) -> str:
    # After a rule or a line break, these would be read as an option.
    return ("{}" if cells[0].startswith(("(", "[", "*")) else "") + " & ".join(cells) + r" \\"


def _notes(notes: Notes) -> str:
    items = (rf"\item {_breakable(line)}" for line in notes.lines)
    opening = r"\begin{itemize}\small\raggedright\setlength{\itemsep}{0pt}"
    heading = rf"{{\raggedright\subsection*{{{_breakable(notes.title)}}}}}"
    return "\n".join([heading, opening, *items, r"\end{itemize}"])


def _breakable(text: str) -> str:
    """Escape prose in which a word, such as a host's name or a path, may be longer than a line."""

    def broken(word: str) -> str:
        return r"\hfil\penalty9\hfilneg{}".join(map(escaped, textwrap.wrap(word, _PIECE)))

    words = one_line(text).split(" ")
    return " ".join(broken(each) if len(each) > _LONG_WORD else escaped(each) for each in words)


def escaped(text: str) -> str:
    composed = unicodedata.normalize("NFC", one_line(text))
    return "".join(map(_character, composed)).replace("--", "-{}-").replace("--", "-{}-")


def _character(character: str) -> str:
    if character.isascii() or character in _SPECIAL:
        return _SPECIAL.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"U+{ord(character):04X}"  # pdfLaTeX would stop at what its fonts lack
