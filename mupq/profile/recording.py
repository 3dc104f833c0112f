"""Runs one iteration as bench does, and records what each instruction cost, and where it is."""

import re
import tempfile
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mupq import tools
from mupq.binary import INSTRUCTION_BYTES, Function, find_functions, read_encodings, short_name
from mupq.build import Built, Configuration, build
from mupq.connect.connection import Output
from mupq.connect.qemu import Qemu
from mupq.counters import COUNTERS
from mupq.errors import MupqError, ProgramError
from mupq.run import Harness, Iterations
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


@dataclass(frozen=True)
class Operation:
    name: str
    runs: Mapping[int, int]  # of each instruction, by address
    empty_call: int  # the instructions of a function that does nothing, which bench subtracts
    # From the timing model: bench's sample, and each instruction's cycles by cause.
    estimate: int = 0
    cycles: Mapping[int, Counter[str]] = field(default_factory=dict)
    no_estimate: str = ""  # the reason, if the model gives neither

    @property
    def total(self) -> int:
        return sum(self.runs.values()) - self.empty_call


@dataclass(frozen=True)
class Profile:
    operations: tuple[Operation, ...]
    encodings: Mapping[int, int]  # by address, as are the functions
    functions: Mapping[int, Function]


class _Recording(Qemu):
    """Counts with a plugin that writes the instructions of each interval to a file."""

    def __init__(self, qemu: Qemu, plugin: str, file: Path) -> None:
        super().__init__(qemu.endpoint)
        self.emulator, self.board, self.recorder = qemu.emulator, qemu.board, plugin
        self.plugin_options[plugin] = {**qemu.plugin_options.get(plugin, {}), "out": file}

    def run(self, program: Path, arguments: Sequence[str], plugin: str = "") -> Output:
        return super().run(program, arguments, self.recorder)


def record(
    configuration: Configuration, qemu: Qemu, built: Built, iteration: Iterations, counter: str
) -> Profile:
    """Profile a single iteration, and the same with prepared keys where they are claimed."""
    program, implementation = built.program, built.implementation
    operations = _operations(qemu, program, iteration, counter, prepared=False)
    if implementation.has_prepared_keys:
        names = implementation.scheme.kind.prepared.operation_names
        more = _operations(qemu, program, iteration, counter, prepared=True)
        operations += [each for each in more if each.name in names]
    encodings = read_encodings(program, {address for each in operations for address in each.runs})
    functions = find_functions(
        configuration.toolchain, program, encodings, implementation.namespace
    )
    return Profile(tuple(operations), encodings, functions)


def _operations(
    qemu: Qemu, program: Path, iteration: Iterations, counter: str, prepared: bool
) -> list[Operation]:
    row = COUNTERS[counter]
    with tempfile.TemporaryDirectory(prefix="pqv8-") as directory:
        file = Path(directory) / "intervals"
        recording = _Recording(qemu, row.plugin if row.is_model else "profile", file)
        speed = Harness(recording, program, prepared=prepared).speed(counter, iteration)
        lines = file.read_text().splitlines()
    # The harness first measures an empty function, and last the operations of the iteration. The
    # model writes a line for each; the other plugin one more for what lies between two.
    intervals, runs_in = (lines, _modelled_runs) if row.is_model else (lines[1::2], _runs)

    empty, operations, reasons = runs_in(intervals[0]), [], no_estimate(speed)
    counts = speed.instructions or speed.samples
    for (name, (counted,)), line in zip(counts.items(), intervals[-len(counts) :], strict=True):
        runs = runs_in(line)
        operation = Operation(name, runs - empty, (empty - runs).total())
        if operation.total != counted:
            raise ProgramError(f"{name} counted {counted}, but its profile has {operation.total}")
        if name in reasons:
            operation = replace(operation, no_estimate=reasons[name])
        elif row.is_model:
            cycles = _cycles(line, operation.runs)
            operation = replace(operation, estimate=speed.samples[name][0], cycles=cycles)
        operations.append(operation)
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
