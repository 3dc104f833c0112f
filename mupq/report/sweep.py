"""What several runs show together: the best build, and the cost of a byte of the message."""

import statistics
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from mupq import stats
from mupq.kinds import stored_kind
from mupq.report.labels import MACHINE, MESSAGE, conditions
from mupq.report.model import is_cipher, is_flagged, keys, takes_message, timed_operations
from mupq.report.view import View
from mupq.store import Result

BEST, TIED = "best", "tied"
_MAX_MARGIN = 0.1  # of a cost per byte that is still given
_KEY_GENERATION = "keypair"  # takes no message

_Item = TypeVar("_Item")
_Entry = tuple[View, Result]  # one implementation in one run


def grouped(items: Iterable[_Item], key: Callable[[_Item], Hashable]) -> list[list[_Item]]:
    """Gather the items that have equal keys, in order of first appearance."""
    groups: dict[Hashable, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _by_implementation(seen: Iterable[View]) -> list[list[_Entry]]:
    entries = ((view, result) for view in seen for result in view.run.results)
    return grouped(entries, lambda entry: (entry[1].label, entry[1].kind))


def best(seen: Sequence[View]) -> dict[tuple[str, str, str], str]:
    """Mark the cheapest build of each operation, by the labels of view and result, and operation.

    Only runs of one machine, unit and message length compete. The mark is BEST if every other
    build is shown to be slower. Otherwise all that are not shown to be slower are TIED.
    """
    marks = {}
    for rivals in grouped(seen, contest):
        for entries in _by_implementation(rivals):
            for operation in keys(result.speed for _, result in entries):
                winners = _winners(entries, operation)
                for view, result in winners:
                    marks[view.label, result.label, operation] = TIED if winners[1:] else BEST
    return marks


def contest(view: View) -> tuple[str, ...]:
    """Return what competing runs share. A machine with an address may be built for in two ways."""
    its = conditions(view.run)
    return its["host"] or its["board"], *(its[name] for name in (*MACHINE, MESSAGE))


def _winners(entries: Sequence[_Entry], operation: str) -> list[_Entry]:
    """Return the cheapest entry and those not shown to be dearer; none if it has no rival."""
    entries = [
        (view, result)
        for view, result in entries
        if any(result.speed.get(operation, ())) and not is_flagged(result, "speed", operation)
    ]
    if len(entries) < 2:
        return []
    retries = any(view.retries(result, operation) for view, result in entries)
    leader = entries[0]
    for entry in entries[1:]:
        if _is_dearer(entry, leader, operation, retries):
            leader = entry
    return [
        entry
        for entry in entries
        if not _is_dearer(leader, entry, operation, retries)
        or not is_shown_dearer(leader, entry, operation, retries)
    ]


def _matched(a: _Entry, b: _Entry, operation: str) -> stats.Matched | None:
    return stats.matched(a[1], b[1], operation, same_inputs=a[0].run.seed == b[0].run.seed)


def _is_dearer(a: _Entry, b: _Entry, operation: str, retries: bool) -> bool:
    """Tell whether B has the higher figure, on the same inputs where there are any."""
    if not (samples := _matched(a, b, operation)):
        return False
    if retries:
        return samples.ratio > 1
    return statistics.median(samples.b) > statistics.median(samples.a)


def is_shown_dearer(a: _Entry, b: _Entry, operation: str, retries: bool) -> bool:
    """Tell whether neither noise nor the luck of retries explains that B has the higher figure."""
    if not (samples := _matched(a, b, operation)):
        return False
    is_exact = stats.is_exact(a[0].run.counter.unit)
    if is_exact and samples.paired and all(map(int.__lt__, samples.a, samples.b)):
        return True
    if min(len(samples.a), len(samples.b)) < stats.MIN_SAMPLES:
        return not retries and all(_is_constant(each, operation) for each in (a, b))
    if retries or (is_exact and samples.paired):
        interval = samples.interval()
        return interval is not None and interval[0] > 1
    return stats.median_interval(samples.b)[0] > stats.median_interval(samples.a)[1]


def _is_constant(entry: _Entry, operation: str) -> bool:
    """Tell whether a few samples are enough: they agree, and no rare retry can have been missed."""
    view, result = entry
    if is_cipher(result.kind):
        return stats.is_constant_cipher(result, operation, view.run.counter.unit)
    may_retry = stored_kind(result.kind).may_retry(operation)
    return not may_retry and stats.never_varies(result, operation, view.run.counter.unit)


@dataclass(frozen=True)
class Slope:
    """What one more byte of the message costs an operation, in the unit of its runs."""

    view: View  # of the shorter message
    result: Result  # in that view
    operation: str
    lengths: tuple[int, int]  # of the two messages
    retries: bool = False  # if so, it is the slope of the calls that had no retry
    value: float | None = None  # None if it is withheld
    margin: float = 0  # as a share of the value, either way
    reason: str = ""  # why it is withheld


def per_byte(seen: Sequence[View]) -> list[Slope]:
    """Return the slope of each operation, among runs that differ in the message length alone."""
    return [
        slope
        for build in grouped(seen, lambda v: tuple((conditions(v.run) | {MESSAGE: ""}).values()))
        for entries in _by_implementation(sorted(build, key=lambda view: view.run.message_bytes))
        for slope in _slopes(entries)
    ]


def _slopes(entries: Sequence[_Entry]) -> Iterator[Slope]:
    """Yield the slopes of one implementation, whose entries come in order of length.

    A cipher's is between its two longest messages, since the shortest may not fill a block.
    """
    if of_cipher := is_cipher(entries[0][1].kind):
        entries = list({entry[0].run.message_bytes: entry for entry in entries}.values())[-2:]
    (view, result), (last, _) = entries[0], entries[-1]
    lengths = view.run.message_bytes, last.run.message_bytes
    if lengths[0] == lengths[1] or not stored_kind(result.kind).takes_message:
        return
    for operation in timed_operations(result):
        if takes_message(result, operation) if of_cipher else operation != _KEY_GENERATION:
            # A long message can hide the retries that a short one shows.
            retries = any(its.retries(each, operation) for its, each in entries)
            found = _rise((entries[0], entries[-1]), operation, retries)
            if isinstance(found, str):
                yield Slope(view, result, operation, lengths, retries, reason=found)
            else:
                value = found[0] / (lengths[1] - lengths[0])
                yield Slope(view, result, operation, lengths, retries, value, found[1])


def _rise(ends: tuple[_Entry, _Entry], operation: str, retries: bool) -> tuple[float, float] | str:
    """Return how much more the long message costs, and the margin of that; or why it is unknown.

    Another message has other retries, so no samples are paired, and means differ by chance. Where
    there are retries, the five cheapest of equally many samples are taken. A first attempt succeeds
    more often than any later one, so five that agree are hardly all retries.
    """
    if any(is_flagged(result, "speed", operation) for _, result in ends):
        return "its speed is flagged"
    sides: list[Sequence[int]] = [result.speed.get(operation, ()) for _, result in ends]
    if not all(map(any, sides)):
        return "it has no figure at one of the lengths"
    count = min(map(len, sides))
    if count < stats.MIN_SAMPLES and not all(_is_constant(each, operation) for each in ends):
        return f"too few samples; bench with -i {stats.MIN_SAMPLES} or more"
    if retries:
        sides = [sorted(each[:count])[: stats.MIN_SAMPLES] for each in sides]
    short, long = sides
    rise = statistics.median(long) - statistics.median(short)
    (short_low, short_high), (long_low, long_high) = map(stats.median_interval, sides)
    doubt = max(long_high - short_low - rise, rise - (long_low - short_high))
    if rise < 0 or doubt > _MAX_MARGIN * rise:
        cause = "retries hide it" if retries else "the samples' scatter hides it"
        return f"{cause}; take more samples, or lengths further apart"
    return rise, doubt / rise if rise else 0
