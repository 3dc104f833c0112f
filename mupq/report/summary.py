"""The short report: a few narrow tables, and only the notes that guard against a wrong reading."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from mupq.kinds import PreparedOperation
from mupq.report import builds, prepared
from mupq.report.candidates import absent_candidates
from mupq.report.cautions import (
    attacks,
    cost_notes,
    failures,
    sampling_notes,
    warnings,
    with_baselines,
    with_names,
)
from mupq.report.ciphers import cipher_tables
from mupq.report.kernels import kernel_tables
from mupq.report.labels import compiler_name
from mupq.report.layout import Field, fitted, run_names, stand_in_suffix, tabulated
from mupq.report.model import (
    Column,
    Section,
    Table,
    first_names,
    integer,
    is_cipher,
    keys,
    note_sections,
    timed_operations,
)
from mupq.report.notes import (
    UNITS,
    board_and_cpu,
    cipher_notes,
    mark_legends,
    model_notes,
    sample_counts,
    signature_notes,
    sources,
    symmetric_footnote,
)
from mupq.report.overview import (
    memory_tables,
    name_fields,
    per_byte_tables,
    speed_tables,
    variant_tables,
)
from mupq.report.sweep import grouped
from mupq.report.tables import LEVEL, cost_cell, sizes_table
from mupq.report.view import View, by_kind
from mupq.stats import is_of_kernels
from mupq.store import Result, Run, run_conditions

_MORE = "For every figure and the whole method: pqv8 report --full"

_Prepared = tuple[View, Result, PreparedOperation]


def summary(seen: Sequence[View]) -> list[Section]:
    """Return the short report. Several runs share the table of speed, and leave the rest out.

    Ciphers have the same tables for any number of runs.
    """
    shown = (*speed_tables(seen), *per_byte_tables(seen), *kernel_tables(seen))
    tables, sizes = [table for table, _ in shown], []
    of_ciphers = [table for table, _ in cipher_tables(seen)]
    if len(seen) == 1:
        tables += [*variant_tables(seen[0]), *memory_tables(seen), *_prepared_tables(seen[0])]
        for table in _sizes_tables(seen[0]):
            if len(table.rows) == 1:
                sizes.append(_as_a_sentence(table))
            else:
                tables.append(table)
        sizes += signature_notes(seen[0].run.results)
        seen = [seen[0].with_prepared()]
    else:
        tables = tables or list(memory_tables(seen))
        seen = [replace(v, whole=_ciphers_whole(v.whole), run=_ciphers_whole(v.run)) for v in seen]
    tables = [fitted(table) for table in (*tables, *of_ciphers) if table.rows]
    # One list is shorter than a list under each table.
    lines = [*sizes, *keys(table.notes for table in tables), *_notes(seen), _MORE]
    sections = {
        "Notes": lines,
        "Warnings": _of_runs(seen, lambda view: warnings(view.whole, with_baselines(view))),
        "Failed": _of_runs(seen, lambda view: failures(view.run)),
    }
    return [*(replace(table, notes=()) for table in tables), *note_sections(sections)]


def _ciphers_whole(run: Run) -> Run:
    """Bring in the ciphers' prepared operations, so that the notes cover all that is shown."""
    results = (each.with_prepared() if is_cipher(each.kind) else each for each in run.results)
    return replace(run, results=tuple(results))


def _prepared_tables(view: View) -> Iterator[Table]:
    """Yield what preparing a key costs, and what it gains."""
    unit = view.run.counter.unit
    for kind, suffix, [part] in by_kind([view.with_prepared()]):
        rows = [
            (part, result, operation)
            for result in part.run.results
            for operation in kind.prepared.operations
            if result.prepared and operation.name in timed_operations(result)
            if not kind.is_cipher
        ]
        fields: list[Field[_Prepared]] = [
            *name_fields([view]),
            (Column("to", numeric=False), lambda row: row[2].plain),
            (Column("bytes"), _prepared_size),
            (Column("preparing"), lambda row: cost_cell(row[0], row[1], row[2].preparation)),
            (Column("each use"), lambda row: cost_cell(row[0], row[1], row[2].name)),
            (Column("gain"), lambda row: prepared.gain(row[1], row[2], unit).cells[0]),
            (
                Column("pays after", "uses"),
                lambda row: prepared.gain(row[1], row[2], unit).cells[1],
            ),
        ]
        table = tabulated(f"Prepared keys in {unit}{suffix}{stand_in_suffix([view])}", fields, rows)
        note = "Each use leaves out the work on the key, and gains over the same code without."
        yield replace(table, notes=(note,))


def _prepared_size(row: _Prepared) -> str:
    _, result, operation = row
    return integer(result.prepared.sizes.get(operation.key) if result.prepared else None)


def _sizes_tables(view: View) -> Iterator[Table]:
    for kind, suffix, [part] in by_kind([view.only(lambda result: not is_of_kernels(result))]):
        if kind.is_cipher:
            continue
        table = sizes_table(part.run.results)
        fields = [
            (replace(column, unit=""), itemgetter(index))
            for index, column in enumerate(table.columns)
        ]
        yield tabulated(f"Sizes in bytes{suffix}", fields, table.rows)


def _as_a_sentence(sizes: Table) -> str:
    """Write the one row of a table of sizes."""
    _, *figures = (f"{c.name} {cell}" for c, cell in zip(sizes.columns, sizes.rows[0], strict=True))
    level = figures.pop(0) + "; " if sizes.columns[1].name == LEVEL.name else ""
    return f"{sizes.rows[0][0]}: {level}bytes of {', '.join(figures)}."


def _notes(seen: Sequence[View]) -> Iterator[str]:
    runs = [view.run for view in seen]
    yield from keys([f"Unit: {UNITS[run.counter.unit]}{_scope(run)}."] for run in runs)
    yield from keys([" ".join(model_notes(run.counter.model))] for run in runs if run.counter.model)
    yield from keys(["Board: {}, {}.".format(*board_and_cpu(run_conditions(run)))] for run in runs)
    every_row = replace(runs[0], results=tuple(result for run in runs for result in run.results))
    yield from filter(
        None, (_shared_build(runs), sample_counts(runs), symmetric_footnote(every_row))
    )
    yield from cipher_notes(every_row.results)
    yield from _of_runs(seen, lambda view: builds.legend(view.run, with_baselines(view)))
    yield from with_names(sources(every_row))
    yield from absent_candidates(every_row.results)
    yield from (*cost_notes(seen), *sampling_notes(seen), *mark_legends(seen))
    yield from keys(map(attacks, runs))
    yield from _of_runs(seen, _not_applicable)


def _scope(run: Run) -> str:
    return run.counter.scope and f", counted in {run.counter.scope}"


def _shared_build(runs: Sequence[Run]) -> str:
    """Give what the builds have in common. The rows say the rest."""
    first, *others = (
        [compiler_name(its.version), *its.flags, *["without LTO"] * (not its.lto)]
        for its in (run.toolchain for run in runs)
    )
    shared = [word for word in first if all(word in other for other in others)]
    return f"{'Every build' if others else 'Compiler'}: {' '.join(shared)}." if shared else ""


def _not_applicable(view: View) -> Iterator[str]:
    """Name what was skipped, unless its scheme is one that the choice of rows left out."""
    chosen, measured = ({each.scheme for each in run.results} for run in (view.run, view.whole))
    skipped = (each for each in view.run.skipped if each.scheme not in measured - chosen)
    for alike in grouped(skipped, lambda each: each.reason):
        yield f"Not applicable: {alike[0].reason} ({first_names([each.label for each in alike])})."


def _of_runs(seen: Sequence[View], lines_of: Callable[[View], Iterable[str]]) -> Iterator[str]:
    """Say each line once, with the runs that it is about unless that is all of them."""
    names = run_names(seen)
    about: dict[str, list[str]] = {}
    for view in seen:
        for line in dict.fromkeys(lines_of(view)):
            about.setdefault(line, []).append(" ".join(filter(None, names[view.label].values())))
    for line, its in about.items():
        yield line if len(its) == len(seen) else f"In {first_names(its)}: {line}"
