"""One run in the layout of pqm4's benchmarks.md and benchmarks.csv, under its true unit.

Scripts read these rows by position and by name. So the marks for emulation and weak sets stand
beside the rows, in the notes or in the spare cells of a section's line, and never in them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mupq.report.comma_separated import csv_text
from mupq.report.model import WEAK_LEGEND, WEAK_MARK, is_weak
from mupq.report.notes import footnotes
from mupq.report.text import escaped
from mupq.report.view import View, hashing_percent
from mupq.store import Result

_SECTIONS = ("Speed", "Memory", "Hashing", "Size")
_KINDS = {"kem": "Key Encapsulation Schemes", "sign": "Signature Schemes"}
_OPERATIONS = {
    "kem": {"keypair": "Key Generation", "encaps": "Encapsulation", "decaps": "Decapsulation"},
    "sign": {"keypair": "Key Generation", "sign": "Sign", "verify": "Verify"},
}
_CSV_WIDTH = 11

_Figure = int | float | tuple[int, int, int]  # bytes, a percentage, or mean, minimum and maximum


@dataclass(frozen=True)
class _Row:
    result: Result
    name: str
    figures: Sequence[_Figure | None]


def pqm4_markdown(view: View) -> str:
    lines = []
    for section in _SECTIONS:
        lines.append(f"# {section} Evaluation")
        for kind, title in _KINDS.items():
            headings = ["Scheme", "Implementation", *_headings(section, kind, view)]
            if section == "Speed":
                headings = [heading.lower() for heading in headings]
            rows = list(_rows(section, kind, view))
            table = [headings, ["-" * len(heading) for heading in headings]]
            for row in rows:
                names = map(escaped, (row.name, row.result.implementation))
                table.append([*names, *map(_markdown_cell, row.figures)])
            lines += [f"## {title}", *(f"| {' | '.join(cells)} |" for cells in table)]
            if rows:
                lines += ["", *(f"- {escaped(note)}" for note in _notes(view, kind, rows)), ""]
    return "\n".join(lines) + "\n"


def pqm4_csv(view: View) -> str:
    emulated = f"emulated {view.run.machine.board}" if view.run.machine.emulated else ""
    lines: list[list[object]] = []
    for section in _SECTIONS:
        lines.append([f"{section} Evaluation", emulated])
        for kind, title in _KINDS.items():
            headings = _headings(section, kind, view)
            if section == "Speed":
                headings = [f"{h} ({of})" for h in headings for of in ("mean", "min", "max")]
            rows = list(_rows(section, kind, view))
            lines += [[title, _weak_sets(rows)], ["Scheme", "Implementation", *headings]]
            for row in rows:
                cells = (cell for figure in row.figures for cell in _csv_cells(figure))
                lines.append([row.name, row.result.implementation, *cells])
    return csv_text(line + [""] * (_CSV_WIDTH - len(line)) for line in lines)


def _headings(section: str, kind: str, view: View) -> list[str]:
    if section == "Size":
        return [f"{name} [bytes]" for name in (".text", ".data", ".bss", "Total")]
    unit = {"Speed": view.run.counter.unit, "Memory": "bytes", "Hashing": "%"}[section]
    return [f"{name} [{unit}]" for name in _OPERATIONS[kind].values()]


def _rows(section: str, kind: str, view: View) -> Iterator[_Row]:
    for result in sorted(view.run.results, key=lambda each: (each.scheme, each.implementation)):
        figures = _figures(section, result) if result.kind == kind else [None]
        # One share of hashing can be withheld by itself, and then leaves only its cell empty.
        known = [figure is not None for figure in figures]
        if any(known) if section == "Hashing" else all(known):
            name = result.scheme
            if section == "Speed":
                name += f" ({len(result.speed['keypair'])} executions)"
            yield _Row(result, name, figures)


def _figures(section: str, result: Result) -> Sequence[_Figure | None]:
    operations = _OPERATIONS[result.kind]
    if section == "Speed":
        samples = map(result.speed.get, operations)
        return [(sum(s) // len(s), min(s), max(s)) if s else None for s in samples]
    if section == "Memory":
        return [result.stack.get(operation) for operation in operations]
    if section == "Hashing":
        return [hashing_percent(result, operation) for operation in operations]
    code = result.code_size
    return [code.text, code.data, code.bss, code.total] if code else [None]


def _markdown_cell(figure: _Figure | None) -> str:
    if figure is None:
        return ""
    if isinstance(figure, tuple):
        parts = zip(("AVG", "MIN", "MAX"), figure, strict=True)
        return " <br /> ".join(f"{name}: {value:,}" for name, value in parts)
    return f"{figure:.1f}%" if isinstance(figure, float) else f"{figure:,}"


def _csv_cells(figure: _Figure | None) -> Sequence[object]:
    if figure is None:
        return [""]
    if isinstance(figure, tuple):
        return figure
    return [f"{figure:.1f}" if isinstance(figure, float) else figure]


def _notes(view: View, kind: str, rows: Sequence[_Row]) -> list[str]:
    notes = footnotes([view.only(lambda result: result.kind == kind)])
    return [note for note in (*notes, _weak_sets(rows)) if note not in ("", WEAK_LEGEND)]


def _weak_sets(rows: Sequence[_Row]) -> str:
    weak = dict.fromkeys(row.result.scheme for row in rows if is_weak(row.result.security))
    return f"{WEAK_MARK} Published attacks affect: {' '.join(weak)}" if weak else ""
