"""One run in the layout of pqm4's benchmarks.md and benchmarks.csv, under its true unit.

Scripts read these rows by position and by name. So the marks for emulation, weak sets, flags and
other builds, and the heap, stand in the notes or in the spare cells of a section's line, and never
in a row.
"""

from collections.abc import Callable, Iterator, Sequence

from mupq.kinds import KINDS, Kind
from mupq.report.builds import legend, size_notes
from mupq.report.comma_separated import csv_text
from mupq.report.labels import stand_in
from mupq.report.model import FLAG_MARK, WEAK_LEGEND, WEAK_MARK, is_weak, keys
from mupq.report.notes import cipher_notes, footnotes, heap_notes, model_notes
from mupq.report.text import escaped
from mupq.report.view import View, by_kind, hashing_percent
from mupq.store import Result

_SECTIONS = ("Speed", "Memory", "Hashing", "Size")
_FLAGGED = {"Speed": ("speed",), "Memory": ("stack", "heap"), "Hashing": ("speed",), "Size": ()}
_MIN_CSV_WIDTH = 11

_Figure = int | float | tuple[int, int, int] | None  # bytes, a percentage, or mean, min and max
_Row = tuple[Result, str, Sequence[_Figure]]  # with the text of its first cell


def pqm4_markdown(view: View) -> str:
    lines = []
    for section in _SECTIONS:
        lines.append(f"# {section} Evaluation")
        for kind, title, headings, rows in _tables(section, view, escaped):
            headings = ["Scheme", "Implementation", *headings]
            if section == "Speed":
                headings = [heading.lower() for heading in headings]
            table = [headings, ["-" * len(heading) for heading in headings]]
            for result, name, figures in rows:
                names = map(escaped, (name, result.implementation))
                table.append([*names, *map(_markdown_cell, figures)])
            lines += [f"## {title}", *(f"| {' | '.join(cells)} |" for cells in table)]
            if rows:
                notes = filter(
                    None, (*footnotes([view.of_kind(kind)], costs=False), *_remarks(section, rows))
                )
                lines += ["", *(f"- {escaped(note)}" for note in notes if note != WEAK_LEGEND), ""]
    return "\n".join(lines) + "\n"


def pqm4_csv(view: View) -> str:
    emulated = stand_in(view.run) and f"{stand_in(view.run)} {view.run.machine.board}"
    about_model = " ".join(model_notes(view.run.counter.model))
    lines: list[list[object]] = []
    for section in _SECTIONS:
        lines.append([f"{section} Evaluation", emulated, about_model])
        for kind, title, headings, rows in _tables(section, view, str):
            if section == "Speed":
                headings = [f"{h} ({of})" for h in headings for of in ("mean", "min", "max")]
            other_builds = " ".join(legend(view.run, [result for result, _, _ in rows]))
            lines.append([title, *_remarks(section, rows), other_builds, _message(kind, view)])
            lines.append(["Scheme", "Implementation", *headings])
            for result, name, figures in rows:
                cells = (cell for figure in figures for cell in _csv_cells(section, figure))
                lines.append([name, result.implementation, *cells])
    width = max(_MIN_CSV_WIDTH, *map(len, lines))
    return csv_text(line + [""] * (width - len(line)) for line in lines)


def _message(kind: Kind, view: View) -> str:
    """Say of what a cipher's figures are, since their cost goes by it."""
    lines = [f"Messages of {view.run.message_bytes} bytes."] * kind.is_cipher
    return " ".join([*lines, *cipher_notes(view.of_kind(kind).run.results)])


def _tables(
    section: str, view: View, escape: Callable[[str], str]
) -> Iterator[tuple[Kind, str, list[str], list[_Row]]]:
    """Yield kind, title, headings and rows: for pqm4's kinds always, then for others in the run."""
    kinds = sorted((k for k in KINDS.values() if k.pqm4_title), key=lambda kind: kind.pqm4_title)
    for kind in (*kinds, *(kind for kind, _, _ in by_kind([view]) if not kind.pqm4_title)):
        results = sorted(view.of_kind(kind).run.results, key=lambda r: (r.scheme, r.implementation))
        measured = keys((*each.speed, *each.stack, *each.hashing) for each in results)
        operations = kind.operations if kind.pqm4_operations else keys((kind.operations, measured))
        # pqm4's own rows are complete, but for a share of hashing or an estimate, withheld singly.
        has_enough = all if kind.pqm4_operations and section != "Hashing" else any
        rows = []
        for result in results:
            figures, name = _figures(section, result, operations), result.scheme
            is_partial = section == "Speed" and result.no_estimate
            if (any if is_partial else has_enough)(figure is not None for figure in figures):
                if section == "Speed":
                    name += f" ({len(next(iter(result.speed.values())))} executions)"
                rows.append((result, name, figures))
        if section == "Hashing" and kind.is_cipher and not rows:
            continue
        names = (".text", ".data", ".bss", "Total") if section == "Size" else kind.pqm4_operations
        unit = {"Speed": view.run.counter.unit, "Hashing": "%"}.get(section, "bytes")
        cased = str.title if kind.is_cipher else str  # a kernel's name is the user's
        headings = [f"{escape(name)} [{unit}]" for name in names or map(cased, operations)]
        yield kind, escape(kind.pqm4_title or cased(kind.title)), headings, rows


def _figures(section: str, result: Result, operations: Sequence[str]) -> Sequence[_Figure]:
    if section == "Speed":
        samples = map(result.speed.get, operations)
        return [(sum(s) // len(s), min(s), max(s)) if s else None for s in samples]
    if section == "Memory":
        return [result.stack.get(operation) for operation in operations]
    if section == "Hashing":
        return [hashing_percent(result, operation) for operation in operations]
    code = result.code_size
    return [code.text, code.data, code.bss, code.total] if code else [None]


def _markdown_cell(figure: _Figure) -> str:
    if isinstance(figure, tuple):
        return "AVG: {:,} <br /> MIN: {:,} <br /> MAX: {:,}".format(*figure)
    if isinstance(figure, float):
        return f"{figure:.1f}%"
    return "" if figure is None else f"{figure:,}"


def _csv_cells(section: str, figure: _Figure) -> Sequence[object]:
    if section == "Speed":
        return figure if isinstance(figure, tuple) else [None] * 3
    return [f"{figure:.1f}" if isinstance(figure, float) else figure]


def _remarks(section: str, rows: Sequence[_Row]) -> tuple[str, str, str]:
    """Return what the rows have no room for: weak sets, flags, and set-up, heap or libraries."""
    results = [result for result, _, _ in rows]
    weak = " ".join(dict.fromkeys(each.scheme for each in results if is_weak(each.security)))
    flags = "; ".join(
        dict.fromkeys(
            f"{each.label} {flag.operation} {flag.figure}"
            for each in results
            for flag in each.flags
            if flag.figure in _FLAGGED[section]
        )
    )
    own = {
        "Speed": _set_up(results),
        "Memory": _heap(results),
        "Size": " ".join(size_notes(results)),
    }
    return (
        weak and f"{WEAK_MARK} Published attacks affect: {weak}",
        flags and f"{FLAG_MARK} Flagged: {flags}",
        own.get(section, ""),
    )


def _set_up(results: Sequence[Result]) -> str:
    kernels = "; ".join(f"{each.label} {name}" for each in results for name in each.with_set_up)
    return kernels and f"The interval also holds some set-up: {kernels}"


def _heap(results: Sequence[Result]) -> str:
    used = "; ".join(
        f"{each.label} {operation} {size}"
        for each in results
        for operation, size in each.heap.items()
        if size
    )
    return " ".join(filter(None, (used and f"Bytes of heap: {used}.", *heap_notes(results))))
