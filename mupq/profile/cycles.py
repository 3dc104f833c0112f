"""The tables of a profile's modelled cycles: by function and cause, by loop, and by instruction."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from mupq.binary import is_vector
from mupq.profile.loops import Loop, find_loops
from mupq.profile.recording import CAUSES, Calls, Chain, Operation, Profile
from mupq.profile.tables import TOTAL, call_cells, is_listed, loop_name, share
from mupq.report.model import NO_FIGURE, Column, Notes, Section, Table
from mupq.report.notes import model_notes
from mupq.store import MODELLED, Model

HARNESS = "(the harness, less an empty call)"
MAX_LOOPS = 5  # of each operation

_EACH_ITERATION = f"{MODELLED} an iteration"
_FUNCTION_COLUMNS = (
    Column("Function", numeric=False),
    Column("Estimate", MODELLED),
    Column("Share", "%"),
    Column("IPC"),
    Column("Inclusive"),
    Column("Per call"),
    *map(Column, CAUSES),
)
_LOOP_COLUMNS = (
    Column("Operation", numeric=False),
    Column("Loop", numeric=False),
    Column("Address", numeric=False),
    Column("Share", "% of instructions"),
    Column("Iterations"),
    Column("Scalar", "an iteration"),
    Column("Vector", "an iteration"),
    Column("Estimate", _EACH_ITERATION),
    Column("Share", f"% of {MODELLED}"),
)
_INSTRUCTION_COLUMNS = (
    Column("Address", numeric=False),
    Column("Instruction", numeric=False),
    Column("Runs", "an iteration"),
    Column("Estimate", _EACH_ITERATION),
    Column("Of which stalls"),
    Column("Mostly for", numeric=False),
)

# Gives the text of each instruction from a first address to a last.
Disassemble = Callable[[int, int], Mapping[int, str]]


@dataclass(frozen=True)
class Tables:
    label: str  # of the implementation
    core: str
    profile: Profile
    chains: Mapping[int, Chain]

    def by_function(self, min_percent: float) -> Iterator[Section]:
        for operation in self.profile.operations:
            title = f"{self.label}: {operation.name}, modelled on {self.core}"
            if operation.no_estimate:
                yield Notes(title, (f"No estimate: {operation.no_estimate}.",))
            else:
                rows = tuple(self._function_rows(operation, min_percent))
                yield Table(title, _FUNCTION_COLUMNS, rows)

    def _function_rows(self, operation: Operation, min_percent: float) -> Iterator[tuple[str, ...]]:
        whole = _cycles(operation, operation.runs).total()
        calls = self.profile.calls(operation)

        def row(name: str, addresses: list[int], more: int = 0) -> tuple[str, ...]:
            cycles = _cycles(operation, addresses)
            spent, runs = cycles.total(), sum(operation.runs[each] for each in addresses)
            ipc = f"{runs / spent:.2f}" if spent else NO_FIGURE
            causes = (f"{cycles[cause]:,}" for cause in CAUSES)
            own = f"{spent + more:,}", share(spent, max(whole, 1)), ipc
            if called := calls.get(name):
                return name, *own, *call_cells(called.count, called.cycles)[1:], *causes
            return name, *own, NO_FIGURE, NO_FIGURE, *causes

        functions: dict[str, list[int]] = {}
        for address in sorted(operation.runs):
            functions.setdefault(self.profile.functions[address].name, []).append(address)
        costs = Counter({name: _cycles(operation, its).total() for name, its in functions.items()})
        small = [
            name
            for name, cost in costs.items()
            if not is_listed(cost, calls.get(name, Calls()).cycles, whole, min_percent)
        ]
        yield from (row(n, functions[n]) for n, _ in costs.most_common() if n not in small)
        if small:
            yield row(f"({len(small)} more)", [each for name in small for each in functions[name]])
        rest = operation.estimate - whole
        yield HARNESS, f"{rest:,}", *[NO_FIGURE] * (len(_FUNCTION_COLUMNS) - 2)
        yield row(TOTAL, list(operation.runs), rest)

    def loops(self, listed: int, disassemble: Disassemble) -> Iterator[Section]:
        """Yield each operation's hottest loops, and the instructions of the hottest of all."""

        def heat(pair: tuple[Operation, Loop]) -> int:
            return -_cycles(pair[0], pair[1].addresses).total()

        each_operations = [
            sorted(((operation, loop) for loop in find_loops(self.profile, operation)), key=heat)
            for operation in self.profile.operations
            if not operation.no_estimate
        ]
        rows = tuple(self._loop_row(*pair) for its in each_operations for pair in its[:MAX_LOOPS])
        title = f"{self.label}: hottest loops, with an ESTIMATE for {self.core}"
        yield Table(title, _LOOP_COLUMNS, rows)

        distinct: dict[int, tuple[Operation, Loop]] = {}
        for operation, loop in sorted((pair for its in each_operations for pair in its), key=heat):
            distinct.setdefault(loop.start, (operation, loop))
        for operation, loop in list(distinct.values())[:listed]:
            yield self._listing(operation, loop, disassemble(loop.addresses[0], loop.addresses[-1]))

    def _loop_row(self, operation: Operation, loop: Loop) -> tuple[str, ...]:
        encodings, cycles = self.profile.encodings, _cycles(operation, loop.addresses).total()
        vector = sum(operation.runs[each] for each in loop.addresses if is_vector(encodings[each]))
        return (
            operation.name,
            loop_name(self.profile, self.chains, loop),
            hex(loop.start),
            share(loop.instructions, sum(operation.runs.values())),
            f"{loop.iterations:,}",
            *(f"{each / loop.iterations:,.1f}" for each in (loop.instructions - vector, vector)),
            f"{cycles / loop.iterations:,.1f}",
            share(cycles, _cycles(operation, operation.runs).total()),
        )

    def _listing(self, operation: Operation, loop: Loop, texts: Mapping[int, str]) -> Table:
        def row(place: str, text: str, addresses: list[int]) -> tuple[str, ...]:
            cycles = _cycles(operation, addresses)
            stalls = Counter({cause: cycles[cause] for cause in CAUSES[1:]})
            runs = sum(operation.runs[each] for each in addresses)
            figures = [n / loop.iterations for n in (runs, cycles.total(), stalls.total())]
            cause = stalls.most_common(1)[0][0] if round(figures[2], 2) else ""
            return place, text, *(f"{each:,.2f}" for each in figures), cause

        rows = [row(hex(each), texts.get(each, "?"), [each]) for each in loop.addresses]
        name = loop_name(self.profile, self.chains, loop)
        title = f"{self.label}: {operation.name}, loop {name} at {loop.start:#x}"
        rows.append(row(TOTAL, "", loop.addresses))
        return Table(f"{title}, modelled on {self.core}", _INSTRUCTION_COLUMNS, tuple(rows))


def _cycles(operation: Operation, addresses: Iterable[int]) -> Counter[str]:
    """Sum the cycles of these instructions, by cause."""
    cycles: Counter[str] = Counter()
    for address in addresses:
        cycles.update(operation.cycles[address])
    return cycles


def notes(model: Model, caveat: str) -> Notes:
    lines = (
        "Modelled cycles are no measurement. In iteration 0, a total is bench's first sample with "
        "the model.",
        caveat,
        *model_notes(model),
        "That is for whole operations. A single function or loop may be further off.",
        "A cycle is work if an instruction issued in it, or out of order retired. The others are "
        "stalls, and go to the instruction that ended the wait, under the cause that held it last.",
        "A loop's figures leave out its inner loops and the functions that it calls.",
    )
    return Notes("About the estimate", tuple(filter(None, lines)))
