"""Every figure of one table, with its unit, its marks and its place on each axis."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from mupq import stats
from mupq.kinds import KINDS, stored_kind
from mupq.names import Pair, bare
from mupq.paper import published
from mupq.paper.choices import Item, Names, keywords
from mupq.paper.published import RATES, Published
from mupq.paper.sources import Source, chosen, operations_of, rows
from mupq.report import prepared, sweep
from mupq.report.labels import MESSAGE, on_chip
from mupq.report.model import (
    FLAG_MARK,
    NO_ESTIMATE,
    NO_FIGURE,
    SET_UP_MARK,
    is_bound,
    is_flagged,
    keys,
    mean_size,
    plus_minus,
    prepared_operation,
    timed_operations,
)
from mupq.report.view import View, cost_per_byte, hashing_percent, is_withheld
from mupq.store import MODELLED, SIMULATED, Result
from mupq.yamlfile import Value

FAILED = "failed"
UP_TO = "up to"
BYTES = "bytes"
_SIZES = tuple(keys(kind.lengths for kind in KINDS.values()))


@dataclass(frozen=True)
class Reading:
    """What a cell says: a value, or a word in place of one."""

    value: float | None
    word: str = ""  # before the value, if there is one
    marks: tuple[str, ...] = ()
    is_mean: bool = False
    reason: str = ""  # why there is no value, for the author
    margin: float = 0  # of a cost per byte, as a share


@dataclass(frozen=True)
class Figure:
    """A figure that holds all along an axis, as a key's size on every machine, has None there."""

    figure: str
    scheme: str
    reading: Reading
    unit: str
    operation: str | None = None
    implementation: str | None = None
    machine: str | None = None
    build: str | None = None
    source: Source | None = field(default=None, repr=False)
    result: Result | None = field(default=None, repr=False)
    published: Published | None = None

    @property
    def citation(self) -> str:
        return self.published.citation if self.published else ""


def _marks(result: Result, figure: str, operation: str) -> tuple[str, ...]:
    has_set_up = figure == "speed" and operation in result.with_set_up
    return (SET_UP_MARK,) * has_set_up + (FLAG_MARK,) * is_flagged(result, figure, operation)


def _speed(view: View, result: Result, operation: str) -> Reading | None:
    if not (cost := view.cost(result, operation)):
        return Reading(None, NO_ESTIMATE) if operation in result.no_estimate else None
    marks = (plus_minus(cost.margin),) * is_rough(view, result, operation)
    return Reading(cost.value, "", marks + _marks(result, "speed", operation), cost.retries)


def is_rough(view: View, result: Result, operation: str) -> bool:
    """Tell whether there are too few samples for a mean, or to be sure that nothing retries."""
    cost = view.cost(result, operation)
    return bool(cost and cost.is_rough) or view.may_miss_retries(result, operation)


def _cpb(view: View, result: Result, operation: str) -> Reading | None:
    rate = cost_per_byte(view, result, operation)
    if rate is None:
        return Reading(None, NO_ESTIMATE) if operation in result.no_estimate else None
    return Reading(rate, marks=_marks(result, "speed", operation))


def _speed_up(view: View, result: Result, operation: str) -> Reading | None:
    baseline = view.baseline_of(result)
    if baseline is result or operation not in timed_operations(result):
        return None
    if baseline is None:
        if any(view.baseline_of(each) is result for each in view.run.results):
            return None  # the base of a variant's kernels
        return Reading(None, NO_FIGURE, reason=f"the run has no {view.baseline_name()} beside it")
    if is_withheld(result, baseline, operation):
        return Reading(None, NO_FIGURE, (FLAG_MARK,))
    if operation in {*result.no_estimate, *baseline.no_estimate}:
        return Reading(None, NO_ESTIMATE)
    if not (ratio := view.speed_up(result, operation)):
        return None
    # Within a scheme both sides met the same retries. Across schemes the ratio is as rough as they.
    is_paired = stats.are_paired(result, baseline)
    rough = not is_paired and any(is_rough(view, each, operation) for each in (result, baseline))
    marks = keys(_marks(each, "speed", operation) for each in (result, baseline))
    return Reading(ratio, marks=(plus_minus(None),) * rough + tuple(marks))


def _memory(figure: str, _: View, result: Result, operation: str) -> Reading | None:
    used = (result.stack if figure == "stack" else result.heap).get(operation)
    marks = _marks(result, figure, operation)
    return Reading(used, NO_FIGURE * (used is None), marks) if marks or used is not None else None


def _hashing(_: View, result: Result, operation: str) -> Reading | None:
    share = hashing_percent(result, operation)
    return None if share is None else Reading(share, marks=_marks(result, "speed", operation))


def _of_prepared(figure: str, view: View, result: Result, operation: str) -> Reading | None:
    """Give what goes with an operation on a prepared key."""
    its = prepared_operation(result, operation)
    if not (its and result.prepared):
        return None
    if figure == "prepared-key":
        return Reading(result.prepared.sizes[its.key]) if its.key in result.prepared.sizes else None
    gain = prepared.gain(result, its, view.run.counter.unit)
    value = gain.speed_up if figure == "gain" else gain.pays_after
    if gain.speed_up_flagged if figure == "gain" else gain.pays_after_flagged:
        return Reading(None, NO_FIGURE, (FLAG_MARK,))
    if value is None:
        return Reading(None, NO_ESTIMATE) if result.no_estimate else None
    return Reading(None, value) if isinstance(value, str) else Reading(value)


# How each figure of an operation is read, and its unit, in which {} is the run's.
_OF_OPERATION: dict[str, tuple[Callable[[View, Result, str], Reading | None], str]] = {
    "speed": (_speed, "{}"),
    "speed-up": (_speed_up, "ratio of {}"),
    "cpb": (_cpb, "{} per byte"),
    "stack": (partial(_memory, "stack"), BYTES),
    "heap": (partial(_memory, "heap"), BYTES),
    "hashing": (_hashing, "% of {}"),
    "gain": (partial(_of_prepared, "gain"), "ratio of {}"),
    "pays-after": (partial(_of_prepared, "pays-after"), "operations"),
    "prepared-key": (partial(_of_prepared, "prepared-key"), BYTES),
}
_OF_CODE = ("code-size", "prepared-code", "flash", "ram")
FIGURES = (*_OF_OPERATION, "per-byte", *_OF_CODE, *_SIZES)
TIMED = ("speed", "speed-up", "hashing", "gain", "pays-after", *RATES)  # in the run's unit
RATIOS = ("speed-up", "gain")
_OF_PREPARED = ("gain", "pays-after", "prepared-key")
_PUBLISHED_BY_OPERATION = ("speed", "stack", "heap", *RATES)


def unit_of(source: Source) -> str:
    run = source.view.run
    is_said = run.counter.unit in (MODELLED, SIMULATED, "emulated cycles")
    is_said |= not run.machine.emulated
    return run.counter.unit if is_said else f"emulated {run.counter.unit}"


@dataclass(frozen=True)
class Contents:
    """A table's figures, and the order of the values on each axis."""

    figures: list[Figure]
    order: dict[str, list[str]]
    sources: list[Source]
    left_out: list[Published]


def contents(item: Item, found: Sequence[Source], names: Names) -> Contents:
    wanted = keywords(item["figures"], FIGURES, {}) or ["speed"]
    quoted = [_as_ours(each, found) for each in _published(item)]
    for each in quoted:
        names.known.update((each.scheme, each.implementation, each.machine, each.operation))
    found, words = rows(item, found, (each.scheme for each in quoted))
    operations = _operations(item, found, quoted, wanted)
    schemes = keys((s for s, _ in its) for word, its in words if word.key == item["schemes"].key)
    machines = {each.machine for each in found}
    kept = [
        each
        for each in quoted
        if each.figure in wanted
        and each.operation in ("", *operations)
        and (not schemes or each.scheme in schemes)
        and (not item["machines"] or each.machine in ("", *machines))
    ]
    if quoted and not kept:
        raise item["published"].error("has no figure for this table's rows and columns")
    figures = [each for name in wanted for each in _ours(name, found, operations)]
    if "speed" in wanted:  # which says of what
        figures = [replace(f, unit="ratio") if f.figure in RATIOS else f for f in figures]
    figures += [_quoted(each) for each in kept]
    _refuse_empty(item, figures, wanted, words)
    order = {
        "figure": wanted,
        "operation": operations,
        "scheme": keys([schemes, (each.scheme for each in figures)]),
        "machine": keys([[each.machine for each in found], (each.machine for each in kept)]),
        "build": keys([[_build(each) or "" for each in found], (f.build or "" for f in figures)]),
    }
    # The last word that names an implementation is the one that orders it.
    ranks = {pair: place for place, (_, pairs) in enumerate(words) for pair in pairs}
    figures.sort(key=lambda each: ranks.get((each.scheme, each.implementation or ""), len(words)))
    return Contents(figures, order, found, [each for each in quoted if each not in kept])


def _published(item: Item) -> Iterator[Published]:
    figures = (*_PUBLISHED_BY_OPERATION, *_OF_CODE, *_SIZES)
    for entry, path in item.paths("published"):
        if not path.exists():
            raise entry.error(f"has '{entry.text()}', but there is no file {path}")
        yield from published.read(path, figures, _PUBLISHED_BY_OPERATION, entry.warnings.append)


def _as_ours(figure: Published, found: Sequence[Source]) -> Published:
    """Respell a published figure's names as the runs have them."""
    results = [result for each in found for result in each.view.run.results]
    schemes = {bare(each.scheme): each.scheme for each in results}
    operations = {bare(name): name for each in results for name in operations_of(each)}
    machines = [each for each in found if bare(figure.machine) in map(bare, each.machine_names)]
    machines.sort(key=lambda each: each.view.run.counter.unit != figure.unit)
    return replace(
        figure,
        scheme=schemes.get(bare(figure.scheme), figure.scheme),
        operation=operations.get(bare(figure.operation), figure.operation),
        machine=machines[0].machine if machines else figure.machine,
    )


def _operations(
    item: Item, found: Sequence[Source], quoted: Sequence[Published], wanted: Sequence[str]
) -> list[str]:
    """Return the chosen operations. Those with prepared keys must be asked for."""
    results = [result for each in found for result in each.view.run.results]
    ours = keys(map(operations_of, results))
    if item["operations"]:
        known = keys([ours, filter(None, (each.operation for each in quoted))])
        return chosen(item["operations"], known, lambda name: [name])
    if set(wanted) & set(_OF_PREPARED):
        return ours
    # A failure does not record its kind, so take those that its machine runs unasked.
    is_chip = any(on_chip(each.view.run) for each in found)
    usual = (kind for kind in KINDS.values() if kind.on_request == is_chip)
    return plain_operations(results) or keys(kind.operations for kind in usual)


def plain_operations(results: Sequence[Result]) -> list[str]:
    apart = keys(stored_kind(each.kind).prepared.operation_names for each in results)
    return [name for name in keys(map(operations_of, results)) if name not in apart]


def _build(source: Source, without: str = "") -> str | None:
    parts = [value for name, value in source.build.items() if value and name != without]
    return ", ".join(parts) or ("default" if set(source.build) - {without} else None)


def _ours(name: str, found: Sequence[Source], operations: Sequence[str]) -> Iterator[Figure]:
    """Yield a figure for each row that has it, and a word for each row that failed."""
    if name in _SIZES:
        yield from _sizes(name, found)
        return
    slopes = sweep.per_byte([each.view for each in found]) if name == "per-byte" else []
    for source in found:
        view, readings = source.view, list[tuple[Result, str | None, Reading]]()
        if name == "per-byte":
            unit = "{} per byte"
            readings += (
                (
                    s.result,
                    s.operation,
                    Reading(s.value, NO_FIGURE * bool(s.reason), reason=s.reason, margin=s.margin),
                )
                for s in slopes
                if s.view is view and s.operation in operations
            )
        elif name in _OF_CODE:
            unit = BYTES
            readings += (
                (r, None, Reading(size))
                for r in view.run.results
                if (size := _code_bytes(name, view, r)) is not None
            )
        else:
            read, unit = _OF_OPERATION[name]
            readings += (
                (result, operation, reading)
                for result in view.run.results
                for operation in operations
                if (reading := read(view, result, operation))
            )
        figure = partial(
            Figure,
            figure=name,
            unit=unit.format(unit_of(source)),
            machine=source.machine,
            build=_build(source, MESSAGE * (name in ("per-byte", *_OF_CODE[1:]))),
            source=source,
        )
        for r, operation, reading in readings:
            its = {"scheme": r.scheme, "implementation": r.implementation, "operation": operation}
            yield figure(**its, reading=reading, result=r)  # type: ignore[arg-type]
        places = list(dict.fromkeys(operation for _, operation, _ in readings))
        for failure in source.failures:
            own = [o for r, o, _ in readings if r.scheme == failure.scheme]
            everywhere = [None] if name in _OF_CODE else operations
            for operation in dict.fromkeys(own) or places or everywhere:
                yield figure(
                    scheme=failure.scheme,
                    implementation=failure.implementation or "all",
                    operation=operation,
                    reading=Reading(
                        None, FAILED, reason=f"it failed at the stage '{failure.stage}'"
                    ),
                )


def _code_bytes(name: str, view: View, result: Result) -> int | None:
    if name == "prepared-code":
        return code.total if result.prepared and (code := result.prepared.code_size) else None
    if not (code := result.code_size):
        return None
    if name == "code-size":
        return code.total
    if not on_chip(view.run):
        return None
    return code.ram if name == "ram" else code.flash


def _sizes(name: str, found: Sequence[Source]) -> Iterator[Figure]:
    """Yield each scheme's size. One that varies is the mean of the most samples, or its bound."""
    results = [result for each in found for result in each.view.run.results]
    for alike in sweep.grouped((r for r in results if name in r.sizes), lambda r: r.scheme):
        result = max(alike, key=lambda each: len(each.signature_lengths))
        reading = Reading(result.sizes[name])
        if (mean := mean_size(result, name)) is not None:
            reading = Reading(mean, "mean")
        elif is_bound(result, name):
            reading = replace(reading, word=UP_TO)
        yield Figure(name, result.scheme, reading, BYTES, result=result)
    failed = keys((failure.scheme for failure in each.failures) for each in found)
    for scheme in (each for each in failed if all(r.scheme != each for r in results)):
        yield Figure(name, scheme, Reading(None, FAILED), BYTES)


def _quoted(figure: Published) -> Figure:
    return Figure(
        figure.figure,
        figure.scheme,
        Reading(figure.value),
        figure.unit if figure.unit == BYTES else f"published {figure.unit}",
        figure.operation or None,
        figure.implementation,
        None if figure.figure in _SIZES else figure.machine or None,
        published=figure,
    )


def _refuse_empty(
    item: Item,
    figures: Sequence[Figure],
    wanted: Sequence[str],
    words: Sequence[tuple[Value, list[Pair]]],
) -> None:
    """Refuse whatever the author named that would leave no trace in the table."""
    for name in wanted:
        readings = [each.reading for each in figures if each.figure == name]
        if all(each.word == NO_FIGURE and not each.marks for each in readings):
            why = next((f": {each.reason}" for each in readings if each.reason), "")
            why = why or ": it needs runs that differ in --mlen" * (name == "per-byte")
            why = why or ": only ciphers have it" * (name == "cpb")
            place = item["figures"] or item.place
            raise place.error(f"asks for {name}, which none of the chosen rows has{why}")
    # A baseline has no speed-up of its own, and the note names it.
    baselines = (f.source.view.baseline_of(f.result) for f in figures if f.source and f.result)
    shown = {(each.scheme, each.implementation or "") for each in figures}
    shown |= {(b.scheme, b.implementation) for b in baselines if b and "speed-up" in wanted}
    whole = {each.scheme for each in figures if not each.result or each.implementation is None}
    for word, pairs in words:
        if not any(pair in shown or pair[0] in whole for pair in pairs):
            raise word.error(f"has '{word.text()}', which has none of this table's figures")
    operations = keys([each.operation] for each in figures if each.operation)
    chosen(item["operations"], operations, lambda name: [name])
