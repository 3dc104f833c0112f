"""Holds a new run against the stored one, row by row and figure by figure."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from mupq import stats
from mupq.report.model import NAME_COLUMNS, NO_FIGURE, Column, Section, Table, note_sections
from mupq.report.view import View, view_of
from mupq.rerun.plan import Plan, samples_of
from mupq.store import Result, Run

_MATCH, _DIFFERS, _NOT_REPEATED = "match", "DIFFERS", "NOT REPEATED"
_TIMED = "exact figures match"

_Figures = Mapping[str, object]  # of one column, by operation or by part


@dataclass(frozen=True)
class Verdict:
    sections: tuple[Section, ...]
    summary: str
    passed: bool  # every row was repeated, and each of its exact figures matches


@dataclass(frozen=True)
class _Row:
    stored: Result
    cells: Mapping[str, str]  # by column
    verdict: str
    details: tuple[str, ...]


def judged(plan: Plan, new: Run) -> Verdict:
    stored = plan.stored
    views = view_of(stored.with_prepared()), view_of(new.with_prepared())
    reasons = {each.label: each.reason for each in new.skipped} | dict(plan.lost)
    reasons |= {each.label: f"FAILED ({each.stage}): {each.message}" for each in new.failures}
    results = {result.label: result for result in new.results}
    rows = [
        _compared(row, results[row.label], *views)
        if row.label in results
        else _Row(row, {}, _NOT_REPEATED, (reasons.get(row.label, "its turn did not come"),))
        for row in plan.rows
    ]
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    columns = [Column(name, numeric=False) for name in (*names, "verdict")]
    cells = tuple(
        (
            *(row.stored.scheme, row.stored.implementation, f"{samples_of(row.stored):,}"),
            *(row.cells.get(name, NO_FIGURE) for name in names),
            row.verdict,
        )
        for row in rows
    )
    is_timed = not stats.is_exact(stored.counter.unit) and any(row.speed for row in plan.rows)
    caveat = (
        f"Samples in {stored.counter.unit} cannot match exactly. Their ratio, now over then, is "
        "shown and not judged."
    )
    heads = (*NAME_COLUMNS, Column("samples"), *columns)
    table = Table("The run, repeated", heads, cells, (caveat,) * is_timed)
    details = [f"{row.stored.label}: {line}" for row in rows for line in row.details]
    good = sum(row.verdict in (_MATCH, _TIMED) for row in rows)
    summary = f"{good} of {len(rows)} rows match{' in their exact figures' * is_timed}"
    for verdict, words in ((_DIFFERS, "DIFFERENT"), (_NOT_REPEATED, _NOT_REPEATED)):
        if count := sum(row.verdict == verdict for row in rows):
            summary += f", {count} {words}"
    sections: tuple[Section, ...] = (table, *note_sections({"What does not match": details}))
    return Verdict(sections, summary, good == len(rows))


def _compared(old: Result, new: Result, then: View, now: View) -> _Row:
    unit, details = then.run.counter.unit, []
    cells: dict[str, str] = {}
    is_timed = bool(old.speed) and not stats.is_exact(unit)
    if is_timed:
        cells[unit] = _ratios(old.with_prepared(), new.with_prepared(), then, now)
        if cells[unit] == _NOT_REPEATED:
            details.append(f"its {unit} were not measured here")
    ours = _exact_figures(new, now.run)
    exact = {column: its for column, its in _exact_figures(old, then.run).items() if its}
    for column, figures in exact.items():
        found = ours.get(column, {})
        absent = [name for name in figures if name not in found]
        changed = [name for name in figures if name in found and found[name] != figures[name]]
        cells[column] = _DIFFERS if changed else _NOT_REPEATED if absent else _MATCH
        details += [
            _difference(f"{column}, {name}", figures[name], found[name]) for name in changed
        ]
        details += [f"{column}: no figure now for {', '.join(absent)}"] * bool(absent)
    if not exact:
        details.append("it has no exact figure to compare")
    if old.own_generator and _DIFFERS in cells.values():
        details.append("it has its own RNG, so its samples do not follow from the seed")
    if cells.get("code size") == _DIFFERS and old.origin != new.origin:
        details.append("if it uses assert or __FILE__, its code size includes its path")
    if old.toolchain != new.toolchain and _DIFFERS in cells.values():
        details.append(f"its own compiler: {_compiler(old)} then, {_compiler(new)} now")
    worst = (each for each in (_DIFFERS, _NOT_REPEATED) if each in cells.values())
    good = _NOT_REPEATED if not exact else _TIMED if is_timed else _MATCH
    return _Row(old, cells, next(worst, good), tuple(details))


def _compiler(result: Result) -> str:
    own = result.toolchain
    return " ".join([own.version, *own.flags]) if own else "the run's"


def _exact_figures(result: Result, run: Run) -> dict[str, _Figures]:
    """Return all that depends on the code and its input alone, by column."""
    whole, unit = result.with_prepared(), run.counter.unit
    figures: dict[str, _Figures] = {}
    if stats.is_exact(unit):
        figures["instructions"] = whole.instructions
        figures[unit] = {**whole.speed, **dict.fromkeys(whole.no_estimate, "no estimate")}
        shares = whole.hashing.items()
        figures["hashing"] = {name: f"{e.symmetric:,} of {e.total:,}" for name, e in shares}
    sizes: dict[str, object] = dict(result.sizes)
    sizes |= {"signatures": result.signature_lengths} if result.signature_lengths else {}
    code = asdict(result.code_size) if result.code_size else {}
    if more := result.prepared:
        sizes |= {f"prepared {name}": size for name, size in more.sizes.items()}
        parts = asdict(more.code_size) if more.code_size else {}
        code |= {f"prepared {name}": size for name, size in parts.items()}
    return figures | {
        "stack": whole.stack,
        "heap": whole.heap,
        "code size": code,
        "sizes": sizes,
        "KAT": {"digest": result.first_answer} if result.first_answer else {},
    }


def _difference(what: str, old: object, new: object) -> str:
    if isinstance(old, tuple) and isinstance(new, tuple):
        if len(old) != len(new):
            return f"{what}: {len(old):,} samples then, {len(new):,} now"
        unequal = [i for i, (a, b) in enumerate(zip(old, new, strict=True)) if a != b]
        first = unequal[0]
        what += f": {len(unequal):,} of {len(old):,} samples differ, first sample {first}"
        old, new = old[first], new[first]
    then, now = (
        "samples" if isinstance(each, tuple) else f"{each:,}" if isinstance(each, int) else each
        for each in (old, new)
    )
    return f"{what}: {then} then, {now} now"


def _ratios(old: Result, new: Result, then: View, now: View) -> str:
    """Give each operation's cost now over its cost then. No ratio crosses units."""
    ratios = []
    for operation in old.speed:
        before, after = then.cost(old, operation), now.cost(new, operation)
        if not (before and after) or then.run.counter.unit != now.run.counter.unit:
            return _NOT_REPEATED
        ratio = f"{after.value / before.value:.2f}x" if before.value else NO_FIGURE
        ratios.append(f"{operation} {ratio}")
    return ", ".join(ratios)
