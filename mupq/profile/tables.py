"""The tables of a profile's instructions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from mupq.binary import is_vector
from mupq.profile.loops import Loop
from mupq.profile.recording import Calls, Chain, Operation, Profile
from mupq.report.model import NO_FIGURE, Column, Table, integer

EMPTY_CALL = "(less an empty call)"
TOTAL = "Total"
INSIDE = "> "

_FUNCTION_COLUMNS = (
    Column("Function", numeric=False),
    Column("Scalar", "instructions"),
    Column("Vector", "instructions"),
    Column("Both", "instructions"),
    Column("Share", "%"),
)
_CALL_COLUMNS = (
    Column("Calls"),
    Column("Inclusive", "instructions"),
    Column("Per call", "instructions"),
)


@dataclass
class _Tally:
    """A function's instructions, with those of the functions that are inlined into it."""

    scalar: int = 0
    vector: int = 0
    parts: dict[str, "_Tally"] = field(default_factory=dict)

    @property
    def both(self) -> int:
        return self.scalar + self.vector

    def add(self, path: Chain, encoding: int, runs: int) -> None:
        if is_vector(encoding):
            self.vector += runs
        else:
            self.scalar += runs
        if path:
            self.parts.setdefault(path[0], _Tally()).add(path[1:], encoding, runs)

    def largest_parts(self) -> list[tuple[str, "_Tally"]]:
        return sorted(self.parts.items(), key=lambda item: (-item[1].both, item[0]))

    def largest(self, minimum: float, path: Chain = ()) -> Iterator[tuple[Chain, "_Tally"]]:
        for name, part in self.largest_parts():
            if part.both >= minimum:
                yield (*path, name), part
                yield from part.largest(minimum, (*path, name))


def functions_table(
    label: str,
    profile: Profile,
    operation: Operation,
    chains: Mapping[int, Chain],
    min_percent: float,
) -> Table:
    whole = _Tally()
    for address, runs in operation.runs.items():
        path = (profile.functions[address].name, *chains.get(address, ()))
        whole.add(path, profile.encodings[address], runs)
    minimum, calls = whole.both * min_percent / 100, profile.calls(operation)
    rows, small, no_calls = [], [], (NO_FIGURE,) * len(_CALL_COLUMNS)

    def add(name: str, tally: _Tally, called: Calls | None = None) -> None:
        more = call_cells(called.count, called.instructions) if called else no_calls
        rows.append((*_row(name, tally, share(tally.both, whole.both)), *more))

    for name, part in whole.largest_parts():
        if not is_listed(part.both, calls.get(name, Calls()).instructions, whole.both, min_percent):
            small.append(part)
            continue
        add(name, part, calls.get(name))
        for path, inlined in part.largest(minimum):
            add(INSIDE * len(path) + path[-1], inlined)
    if small:
        rest = _Tally(sum(part.scalar for part in small), sum(part.vector for part in small))
        add(f"({len(small)} more)", rest)

    total = _Tally(whole.scalar - operation.empty_call, whole.vector)
    rows.append((*_row(EMPTY_CALL, _Tally(-operation.empty_call), NO_FIGURE), *no_calls))
    rows.append((*_row(TOTAL, total, "100.0"), *no_calls))
    return Table(f"{label}: {operation.name}", (*_FUNCTION_COLUMNS, *_CALL_COLUMNS), tuple(rows))


def is_listed(own: int, inclusive: int, whole: int, min_percent: float) -> bool:
    """Tell whether a function gets a row. A mere wrapper of the whole operation does not."""
    minimum = whole * min_percent / 100
    return own >= minimum or minimum <= inclusive <= whole - minimum


def call_cells(calls: int, inclusive: int) -> tuple[str, str, str]:
    """Return the cells of a function's calls, their inclusive cost, and that cost per call."""
    return integer(calls), integer(inclusive), integer(inclusive / calls if calls else None)


def inlined_table(
    label: str,
    profile: Profile,
    operation: Operation,
    chains: Mapping[int, Chain],
    min_percent: float,
) -> Table:
    """List each inlined function once, summed over all the places that it is inlined into."""
    inlined, whole = _Tally(), sum(operation.runs.values())
    for address, runs in operation.runs.items():
        for name in set(chains.get(address, ())):
            inlined.add((name,), profile.encodings[address], runs)
    largest = inlined.largest(whole * min_percent / 100)
    rows = tuple(_row(name, tally, share(tally.both, whole)) for (name,), tally in largest)
    title = f"{label}: {operation.name}, inlined functions over all their callers"
    return Table(title, _FUNCTION_COLUMNS, rows)


def _row(name: str, tally: _Tally, share: str) -> tuple[str, ...]:
    return name, f"{tally.scalar:,}", f"{tally.vector:,}", f"{tally.both:,}", share


def share(part: int, whole: int) -> str:
    return f"{100 * part / whole:.1f}"


def loop_name(profile: Profile, chains: Mapping[int, Chain], loop: Loop) -> str:
    """Name the innermost function that most of its instructions came from."""
    tally = _Tally()
    for block in loop.blocks:
        for address in block.addresses:
            path = (profile.functions[address].name, *chains.get(address, ()))
            tally.add(path, profile.encodings[address], block.runs)
    *_, (path, _) = tally.largest(tally.both // 2 + 1)
    return f"{path[-1]} in {path[0]}" if path[1:] else path[0]
