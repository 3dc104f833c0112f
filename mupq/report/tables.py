"""The tables of one run. A table with no rows is left out."""

import statistics
from collections.abc import Iterable, Mapping
from dataclasses import replace

from mupq.report.model import NO_FIGURE, Column, Table, marked
from mupq.report.summary import base_of, baselines, hashing_percent, speed_up, summarise
from mupq.store import Result, Run

_SCHEME = Column("scheme", numeric=False)
_WHO = (_SCHEME, Column("implementation", numeric=False))
_KINDS = {"sign": "signatures", "kem": "KEMs"}


def tables(run: Run) -> list[Table]:
    """Signatures and KEMs have other operations and sizes, so each kind has its own tables."""
    kinds = sorted({result.kind for result in run.results}, key=lambda kind: (kind != "sign", kind))
    everything = []
    for kind in kinds:
        part = replace(run, results=tuple(each for each in run.results if each.kind == kind))
        suffix = f" ({_KINDS.get(kind, kind)})" if len(kinds) > 1 else ""
        if run.machine.emulated:  # a table that is copied alone must not pass for the board
            suffix += " - emulated"
        everything += [replace(each, title=each.title + suffix) for each in _of_one_kind(part)]
    return everything


def keys(mappings: Iterable[Mapping[str, object]]) -> list[str]:
    """Every key, in order of first appearance."""
    return list(dict.fromkeys(key for mapping in mappings for key in mapping))


def _of_one_kind(run: Run) -> list[Table]:
    speed = [_speed(run, operation) for operation in keys(each.speed for each in run.results)]
    rest = [_stack(run), _code_size(run), _hashing(run), _sizes(run)]
    return [table for table in (_overview(run), *speed, *rest) if table.rows]


def _overview(run: Run) -> Table:
    """What is sent and what it costs, side by side."""
    operations = keys(result.speed for result in run.results)
    every_size = keys(result.sizes for result in run.results)
    sent = [name for name in every_size if name in ("public-key", "signature", "ciphertext")]
    rows = []
    for result in run.results:
        if any(result.speed.values()):
            samples = (result.speed.get(operation) for operation in operations)
            medians = (_whole(statistics.median(each) if each else None) for each in samples)
            rows.append((*_who(result), *(_size(result, name) for name in sent), *medians))
    speeds = (Column(name, run.counter.unit) for name in operations)
    return Table(
        "Overview: sizes and medians", (*_WHO, *map(_bytes_of, sent), *speeds), tuple(rows)
    )


def _speed(run: Run, operation: str) -> Table:
    measured = [result for result in run.results if result.speed.get(operation)]
    base = baselines(run)
    names = {base[each.scheme].implementation for each in measured if each.scheme in base}
    # For a variant of the baseline, the first speed-up already is the one over its base.
    with_bases = any(base_of(run, each) not in (None, base.get(each.scheme)) for each in measured)
    rows = []
    for result in measured:
        s = summarise(result.speed[operation])
        row = [
            *_who(result),
            *map(_whole, (s.n, s.median, s.lower_quartile, s.upper_quartile, s.mean)),
        ]
        row.append(_ratio(speed_up(result, base.get(result.scheme), operation)))
        if with_bases:
            ratio = speed_up(result, base_of(run, result), operation)
            row += [result.base or NO_FIGURE, _ratio(ratio)]
        rows.append(tuple(row))
    columns = [
        *_WHO,
        Column("n"),
        *(Column(name, run.counter.unit) for name in ("median", "Q1", "Q3", "mean")),
        Column("speed-up", f"over {' or '.join(sorted(names, reverse=True)) or 'ref'}"),
    ]
    if with_bases:
        columns += [Column("base", numeric=False), Column("speed-up", "over base")]
    return Table(f"Speed: {operation}", tuple(columns), tuple(rows))


def _stack(run: Run) -> Table:
    operations = keys(result.stack for result in run.results)
    rows = tuple(
        (*_who(result), *(_whole(result.stack.get(operation)) for operation in operations))
        for result in run.results
        if result.stack
    )
    return Table("Stack", (*_WHO, *(Column(name, "bytes") for name in operations)), rows)


def _code_size(run: Run) -> Table:
    rows = tuple(
        (*_who(result), *map(_whole, (s.text, s.data, s.bss, s.text + s.data + s.bss)))
        for result in run.results
        if (s := result.code_size)
    )
    names = ("code and constants", "data", "bss", "total")
    return Table("Code size", (*_WHO, *(Column(name, "bytes") for name in names)), rows)


def _hashing(run: Run) -> Table:
    operations = keys(result.hashing for result in run.results)
    rows = tuple(
        (*_who(result), *(_percent(hashing_percent(result, name)) for name in operations))
        for result in run.results
        if result.hashing
    )
    columns = (Column(name, f"% of {run.counter.unit}") for name in operations)
    return Table("Share of hashing and AES", (*_WHO, *columns), rows)


def _sizes(run: Run) -> Table:
    names = keys(result.sizes for result in run.results)
    rows = dict.fromkeys(
        (_who(result)[0], _whole(result.level), *(_size(result, n) for n in names))
        for result in run.results
    )
    return Table("Sizes", (_SCHEME, Column("claimed level"), *map(_bytes_of, names)), tuple(rows))


def _bytes_of(name: str) -> Column:
    return Column(name.replace("-", " "), "bytes")


def _size(result: Result, name: str) -> str:
    size = result.sizes.get(name)
    varies = name == "signature" and result.signature_seen not in (None, size)
    return f"{'up to ' if varies else ''}{_whole(size)}"


def _ratio(ratio: float | None) -> str:
    return NO_FIGURE if ratio is None else f"{ratio:.2f}x"


def _who(result: Result) -> tuple[str, str]:
    return marked(result.scheme, result.security), result.implementation


def _whole(figure: float | None) -> str:
    return NO_FIGURE if figure is None else f"{round(figure):,}"


def _percent(figure: float | None) -> str:
    if figure is None:
        return NO_FIGURE
    return "<0.1" if 0 < figure < 0.05 else f"{figure:.1f}"
