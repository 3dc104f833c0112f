"""Makes a paper's tables and plots from stored runs, by one file of the author's choices."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mupq import store
from mupq.errors import MupqError, UsageError, writing_to
from mupq.kinds import stored_kind
from mupq.paper import choices, fragments, notes
from mupq.paper.choices import Item, Names
from mupq.paper.figures import FIGURES, Contents, contents, is_rough, plain_operations
from mupq.paper.pivot import pivot
from mupq.paper.sources import Source, chosen, rows, sources
from mupq.report import cautions, plots
from mupq.report.latex import escaped
from mupq.report.model import first_names, keys, timed_operations
from mupq.report.output import write_whole
from mupq.report.sheet import Form, styled
from mupq.yamlfile import Value

_POINTS = {"mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72, "pt": 72 / 72.27}
_WIDTHS = {False: "84mm", True: "175mm"}  # a column and a page of the usual two-column classes
_MIN_WIDTH, _MAX_WIDTH = 50, 400  # mm


@dataclass(frozen=True)
class Paper:
    files: dict[Path, bytes]
    warnings: list[str]


def make(path: Path) -> Paper:
    """Make every file in memory, so that an error changes none."""
    warnings: list[str] = []
    wanted = choices.read(path, warnings)
    names, load = wanted.names, cache(store.load)
    names.known.update(FIGURES)
    files: dict[str, bytes] = {}
    tables = []
    for item in wanted.tables:
        tables.append(its := contents(item, sources(item, load, names), names))
        arranged = pivot(item, its, names)
        text = fragments.table(item, arranged, notes.of_table(its, arranged, names, item.caption))
        files[f"{item.name}.tex"] = text.encode()
        warnings += (f"{item.name}: {each}" for each in _doubts(its))
        warnings += _cautions(its.sources)
    for item in wanted.plots:
        drawing, note, source = _plot(item, sources(item, load, names), names)
        warnings += _cautions([source])
        text = fragments.figure(item, f"{wanted.prefix}/{item.name}.pdf", note)
        files |= {f"{item.name}.tex": text.encode(), f"{item.name}.pdf": drawing}
    names.refuse_unknown()
    warnings += _unused(tables)
    return Paper({wanted.output / name: each for name, each in files.items()}, keys([warnings]))


def write(paper: Paper) -> None:
    """Write each file whole. One of the author's own is never replaced."""
    for path in paper.files:
        fragment = path.with_suffix(".tex")
        is_ours = fragment.is_file() and fragment.read_bytes().startswith(fragments.STAMP.encode())
        if path.exists() and not is_ours:
            raise MupqError(
                f"{path} was not written by pqv8 paper",
                "move it, or choose another name or 'output'",
            )
    for path, content in paper.files.items():
        with writing_to(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)


def _doubts(table: Contents) -> Iterator[str]:
    """Tell the author what a note has no room for."""
    rough = []
    for figure in table.figures:
        source, result, operation = figure.source, figure.result, figure.operation
        if figure.reading.reason:
            label = f"{figure.scheme}/{figure.implementation}"
            yield f"{label} has no {figure.figure} on {figure.machine}: {figure.reading.reason}"
        is_timed = figure.figure == "speed"
        if is_timed and source and result and is_rough(source.view, result, operation or ""):
            rough.append(f"{result.label} {operation}")
    if rough:
        yield f"too few samples; take more with -i or --budget: {first_names(keys([rough]))}"


def _cautions(found: Sequence[Source]) -> Iterator[str]:
    """Yield the runs' own warnings, as far as they are about the chosen rows."""
    for source in found:
        shown = cautions.with_baselines(source.view)
        yield from (
            f"{source.machine}: {each}" for each in cautions.warnings(source.view.whole, shown)
        )
        yield from (f"{source.machine}: {s.label} was not run: {s.reason}" for s in source.skipped)


def _unused(tables: Sequence[Contents]) -> list[str]:
    used = {
        figure.published.place for each in tables for figure in each.figures if figure.published
    }
    return [
        f"{figure.place}: no table has a place for this figure, so check its names"
        for each in tables
        for figure in each.left_out
        if figure.place not in used
    ]


def _plot(item: Item, found: Sequence[Source], names: Names) -> tuple[bytes, str, Source]:
    """Return a plot's PDF, the note for its caption, and what it shows."""
    if not item["plot"]:
        raise item.place.error(f"needs 'plot': {' or '.join(plots.PLOTS)}")
    kind = item["plot"].choice(plots.PLOTS)
    found, words = rows(item, found)
    found = [each for each in found if each.view.run.results] or found[:1]
    if len(found) > 1:
        each = "; ".join(", ".join((s.machine, *s.build_names[:1])) for s in found)
        raise item["runs"].error(
            f"has {each}, and a plot shows one. Choose with 'machines' or 'builds'"
        )
    [source] = found
    results = source.view.run.results
    if len({each.kind for each in results}) > 1:
        raise item.place.error("has schemes of several kinds. Choose one kind with 'schemes'")
    operations = plain_operations(results)
    if item["operations"]:
        operations = chosen(item["operations"], keys(map(timed_operations, results)), lambda o: [o])
    elif kind == "signing-cost":
        operations = keys([stored_kind(each.kind).retrying_operation] for each in results)
    if kind == "signing-cost" and len(operations) > 1:
        raise item["operations"].error("must be one operation, for this plot")
    timings = [
        (source, r, name) for r in results for name in operations if name in timed_operations(r)
    ]
    timed = {
        (each.scheme, each.implementation)
        for each in (*(r for _, r, _ in timings), *source.failures)
    }
    for word, pairs in words:
        if not timed & {*pairs}:
            raise word.error(f"has '{word.text()}', which has none of this plot's operations")
    form = Form(
        _width(item["width"] or item["width"].holding(_WIDTHS[item.wide])), True, names.plain
    )
    try:
        with styled():
            sheet = plots.PLOTS[kind](source.view, "", operations, form) if timings else None
    except UsageError as error:
        raise item.place.error(f"cannot be drawn: {error}") from error
    if not sheet:
        why = f", since no row has {source.view.baseline_name()} beside it" * (kind == "speed-up")
        raise item.place.error(f"has nothing to plot{why}")
    drawn = [t for t in timings if t[1] in sheet.view.run.results or t[2] in t[1].no_estimate]
    note = notes.of_plot(source, drawn, kind == "speed-up", names)
    return sheet.file("pdf"), f"{escaped(sheet.explanation)}\n{note}", source


def _width(value: Value) -> float:
    """Return a length in PDF's points."""
    typed = re.fullmatch(rf"(\d+(?:[.,]\d+)?) ?({'|'.join(_POINTS)})", value.text().lower())
    points = float(typed[1].replace(",", ".")) * _POINTS[typed[2]] if typed else 0
    if not _MIN_WIDTH <= round(points / _POINTS["mm"]) <= _MAX_WIDTH:
        raise value.error(
            f"must be from {_MIN_WIDTH}mm to {_MAX_WIDTH}mm, in mm, cm, in or pt, "
            f"not '{value.text()}'"
        )
    return points
