"""Runs single iterations as bench does, and records what each instruction cost, and where it is."""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from mupq import stats, tools
from mupq.binary import (
    INSTRUCTION_BYTES,
    PLT,
    Function,
    find_functions,
    function_symbols,
    read_encodings,
    short_name,
)
from mupq.build import Built, Configuration, build
from mupq.build.toolchain import Symbol
from mupq.connect.connection import Output
from mupq.connect.qemu import Qemu
from mupq.counters import COUNTERS
from mupq.errors import MupqError, ProgramError
from mupq.run import Harness, Iterations, Settings
from mupq.run.estimates import no_estimate

Chain = tuple[str, ...]  # inlined functions, the outermost first

# Where a modelled cycle went, in the order of `enum cause` in the model's pipeline.h.
CAUSES = (
    "work",
    "fetch",
    "mispredict",
    "integer result",
    "vector result",
    "loaded value",
    "port",
    "memory port",
    "cache",
)
_INTRINSICS = re.compile(r"\barm_(neon|acle|sve|fp16)\.h:")
_ADDRESSES_AT_ONCE = 10_000  # which fit any command line
# The search for an iteration without a retry. Only one of ML-DSA's attempts in four or five
# succeeds, so that 32 iterations hold one in more than 999 profiles of 1,000.
_SEARCHED_ITERATIONS, _SEARCHED_INSTRUCTIONS = 32, 1_000_000_000
_NO_RETRY = 1.02  # an iteration within this factor of the cheapest has no more attempts


@dataclass(frozen=True)
class Calls:
    """A function's calls in one operation, and their cost with all that they call."""

    count: int = 0
    instructions: int = 0
    cycles: int = 0


@dataclass(frozen=True)
class Operation:
    name: str
    iteration: int
    calls: Mapping[int, Calls]  # by the function's start
    runs: Mapping[int, int]  # of each instruction, by address
    empty_call: int  # the instructions of a function that does nothing, which bench subtracts
    # From the timing model: bench's sample, and each instruction's cycles by cause.
    estimate: int = 0
    cycles: Mapping[int, Counter[str]] = field(default_factory=dict)
    no_estimate: str = ""  # the reason, if the model gives neither

    @property
    def total(self) -> int:
        return sum(self.runs.values()) - self.empty_call

    @property
    def outermost(self) -> int:
        """The start of the function through which the harness calls it."""
        entered = (start for start in self.calls if start in self.runs)
        return max(entered, key=lambda start: self.calls[start].instructions, default=0)


@dataclass(frozen=True)
class Profile:
    operations: tuple[Operation, ...]
    encodings: Mapping[int, int]  # by address, as are the functions
    functions: Mapping[int, Function]
    retrying: Mapping[str, int]  # the operations seen to retry, and in how many iterations

    def calls(self, operation: Operation) -> dict[str, Calls]:
        """Return the calls of each function that the operation ran, by its name."""
        functions = {self.functions[address] for address in operation.runs}
        known = (each for each in functions if each.start and each.start in operation.calls)
        return {each.name: operation.calls[each.start] for each in known if each.name != PLT}


class _Recording(Qemu):
    """Counts with a plugin that writes the instructions of each interval to a file."""

    def __init__(self, qemu: Qemu, plugin: str, **files: Path) -> None:
        super().__init__(qemu.endpoint)
        self.emulator, self.board, self.recorder = qemu.emulator, qemu.board, plugin
        self.plugin_options[plugin] = {**qemu.plugin_options.get(plugin, {}), **files}

    def run(self, program: Path, arguments: Sequence[str], plugin: str = "") -> Output:
        return super().run(program, arguments, self.recorder)


def record(
    configuration: Configuration,
    qemu: Qemu,
    built: Built,
    settings: Settings,
    counter: str,
    iteration: int | None,
) -> Profile:
    """Profile each operation once, also with prepared keys where they are claimed.

    Unless an iteration is given, an operation that retries takes one in which it did not.
    """
    program, implementation = built.program, built.implementation
    kind, symbols = implementation.scheme.kind, function_symbols(configuration.toolchain, program)
    counts = {} if iteration is not None else _counts(qemu, program, settings)
    chosen = {
        name: next(i for i, count in enumerate(its) if count <= _NO_RETRY * min(its))
        for name, its in counts.items()
        if stats.shows_retries(its, exact=True, expected=True)
    }
    retrying = {name: len(counts[name]) for name in chosen}
    chosen |= {each.name: chosen.get(each.plain, 0) for each in kind.prepared.operations}

    @cache
    def recorded(number: int, prepared: bool) -> dict[str, Operation]:
        harness = partial(Harness, program=program, prepared=prepared)
        return _operations(qemu, harness, symbols, settings.iterations(number, 1), counter)

    more = kind.prepared.operation_names if implementation.has_prepared_keys else ()
    operations = [
        found[name]
        for name in (*kind.operations, *more)
        # An implementation may lack those of the kind's optional functions.
        if name in (found := recorded(iteration or chosen.get(name, 0), name in more))
    ]
    encodings = read_encodings(program, {address for each in operations for address in each.runs})
    wrappers = {each.outermost for each in operations}
    functions = find_functions(symbols, encodings, implementation.namespace, wrappers)
    return Profile(tuple(operations), encodings, functions, retrying)


def _counts(qemu: Qemu, program: Path, settings: Settings) -> Mapping[str, Sequence[int]]:
    """Count each operation's instructions in the first few iterations."""
    first = replace(settings.iterations(0, _SEARCHED_ITERATIONS), limit=_SEARCHED_INSTRUCTIONS)
    return Harness(qemu, program).speed("qemu", first).samples


def _operations(
    qemu: Qemu,
    harness: Callable[[Qemu], Harness],
    symbols: Sequence[Symbol],
    iteration: Iterations,
    counter: str,
) -> dict[str, Operation]:
    row = COUNTERS[counter]
    # What follows a function of known size is none of it.
    bounds = {bound for each in symbols for bound in (each.address, each.address + each.size)}
    with tempfile.TemporaryDirectory(prefix="pqv8-") as directory:
        file, starts = Path(directory) / "intervals", Path(directory) / "functions"
        starts.write_text("".join(f"{bound}\n" for bound in sorted(bounds)))
        plugin = row.plugin if row.is_model else "profile"
        recording = _Recording(qemu, plugin, out=file, functions=starts)
        speed = harness(recording).speed(counter, iteration)
        lines = [line.split(";") for line in file.read_text().splitlines()]
    # The harness first measures an empty function, and last the operations of the iteration. The
    # model writes a line for each; the other plugin one more for what lies between two.
    intervals, runs_in = (lines, _modelled_runs) if row.is_model else (lines[1::2], _runs)

    empty, operations, reasons = runs_in(intervals[0][0]), {}, no_estimate(speed)
    counts = speed.instructions or speed.samples
    last = zip(counts.items(), intervals[-len(counts) :], strict=True)
    for (name, (counted,)), (line, calls) in last:
        runs = runs_in(line)
        operation = Operation(
            name, iteration.first, _calls(calls), runs - empty, (empty - runs).total()
        )
        if operation.total != counted:
            raise ProgramError(f"{name} counted {counted}, but its profile has {operation.total}")
        if name in reasons:
            operation = replace(operation, no_estimate=reasons[name])
        elif row.is_model:
            cycles = _cycles(line, operation.runs)
            operation = replace(operation, estimate=speed.samples[name][0], cycles=cycles)
        operations[name] = operation
    return operations


def inline_chains(configuration: Configuration, built: Built, profile: Profile) -> dict[int, Chain]:
    """Find the inlined functions that each instruction came from, in a twin built with -g."""
    with_debug_information = replace(configuration, cflags=(*configuration.cflags, "-g"))
    [twin] = build(with_debug_information, [built.implementation])
    if twin.error:
        raise MupqError(f"it does not build with -g:\n{twin.error}")
    encodings, prefix = profile.encodings, built.implementation.namespace
    if read_encodings(twin.program, encodings) != encodings:
        raise MupqError("-g changes the code, so --inlined needs --cflags -g, which measures that")
    command = [
        configuration.toolchain.binutil("addr2line"),
        "-a",
        "-f",
        "-i",
        "-e",
        str(twin.program),
    ]
    addresses, chains = [hex(address) for address in sorted(encodings)], {}
    for first in range(0, len(addresses), _ADDRESSES_AT_ONCE):
        answer = tools.run([*command, *addresses[first : first + _ADDRESSES_AT_ONCE]])
        for entry in re.split(r"^0x", answer, flags=re.MULTILINE)[1:]:
            # A name and a place for each frame, from the innermost to the function that holds it.
            address, *lines = entry.splitlines()
            frames = list(zip(lines[::2], lines[1::2], strict=True))[:-1]
            names = [name for name, place in reversed(frames) if not _INTRINSICS.search(place)]
            chains[int(address, 16)] = tuple(short_name(name, prefix) for name in names)
    return chains


def _calls(line: str) -> dict[int, Calls]:
    fields = (map(int, entry.split(":")) for entry in line.split())
    return {start: Calls(*figures) for start, *figures in fields}


def _modelled_runs(line: str) -> Counter[int]:
    runs: Counter[int] = Counter()
    for entry in line.split():
        address, count, *_ = map(int, entry.split(":"))
        runs[address] += count
    return runs


def _cycles(line: str, addresses: Collection[int]) -> dict[int, Counter[str]]:
    cycles: dict[int, Counter[str]] = {address: Counter() for address in addresses}
    for entry in line.split():
        address, _, *by_cause = map(int, entry.split(":"))
        if address in cycles:
            cycles[address].update(dict(zip(CAUSES, by_cause, strict=True)))
    return cycles


def _runs(line: str) -> Counter[int]:
    runs: Counter[int] = Counter()
    for block in line.split():
        start, length, count = map(int, block.split(":"))
        for index in range(length):
            runs[start + index * INSTRUCTION_BYTES] += count
    return runs
