"""The tables of one run. A table with no rows is left out."""

from collections.abc import Iterable, Mapping

from mupq.report.model import NO_FIGURE, Column, Table, marked
from mupq.report.summary import baselines, hashing_percent, speed_up, summarise
from mupq.store import Result, Run

_SCHEME = Column("scheme", numeric=False)
_WHO = (_SCHEME, Column("implementation", numeric=False))


def tables(run: Run) -> list[Table]:
    speed = [_speed(run, operation) for operation in keys(each.speed for each in run.results)]
    rest = [_stack(run), _code_size(run), _hashing(run), _sizes(run)]
    return [table for table in (*speed, *rest) if table.rows]


def keys(mappings: Iterable[Mapping[str, object]]) -> list[str]:
    """Every key, in order of first appearance."""
    return list(dict.fromkeys(key for mapping in mappings for key in mapping))


def _speed(run: Run, operation: str) -> Table:
    measured = [result for result in run.results if result.speed.get(operation)]
    base = baselines(run)
    names = {base[each.scheme].implementation for each in measured if each.scheme in base}
    rows = []
    for result in measured:
        s = summarise(result.speed[operation])
        figures = map(_whole, (s.n, s.median, s.lower_quartile, s.upper_quartile, s.mean))
        ratio = speed_up(result, base.get(result.scheme), operation)
        rows.append((*_who(result), *figures, NO_FIGURE if ratio is None else f"{ratio:.2f}x"))
    columns = (
        *_WHO,
        Column("n"),
        *(Column(name, run.counter.unit) for name in ("median", "Q1", "Q3", "mean")),
        Column("speed-up", f"over {' or '.join(sorted(names, reverse=True)) or 'ref'}"),
    )
    return Table(f"Speed: {operation}", columns, tuple(rows))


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
        (_who(result)[0], _whole(result.level), *(_whole(result.sizes.get(n)) for n in names))
        for result in run.results
    )
    columns = (Column(name.replace("-", " "), "bytes") for name in names)
    return Table("Sizes", (_SCHEME, Column("claimed level"), *columns), tuple(rows))


def _who(result: Result) -> tuple[str, str]:
    return marked(result.scheme, result.security), result.implementation


def _whole(figure: float | None) -> str:
    return NO_FIGURE if figure is None else f"{round(figure):,}"


def _percent(figure: float | None) -> str:
    if figure is None:
        return NO_FIGURE
    return "<0.1" if 0 < figure < 0.05 else f"{figure:.1f}"
