"""Runs one iteration as bench does, and records how often each instruction ran, and where."""

import re
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mupq import tools
from mupq.binary import INSTRUCTION_BYTES, Function, find_functions, read_encodings, short_name
from mupq.build import Built, Configuration, build
from mupq.connect.connection import Output, execute
from mupq.connect.qemu import Qemu, plugin_argv
from mupq.errors import MupqError, ProgramError
from mupq.run import Harness, Iterations

Chain = tuple[str, ...]  # inlined functions, the outermost first

_INTRINSICS = re.compile(r"\barm_(neon|acle|sve|fp16)\.h:")
_ADDRESSES_AT_ONCE = 10_000  # which fit any command line


@dataclass(frozen=True)
class Operation:
    name: str
    runs: Mapping[int, int]  # of each instruction, by address
    empty_call: int  # the instructions of a function that does nothing, which bench subtracts

    @property
    def total(self) -> int:
        return sum(self.runs.values()) - self.empty_call


@dataclass(frozen=True)
class Profile:
    operations: tuple[Operation, ...]
    encodings: Mapping[int, int]  # by address, as are the functions
    functions: Mapping[int, Function]


class _Recording(Qemu):
    """Counts with the profiling plugin, which writes the blocks of each interval to a file."""

    def __init__(self, qemu: Qemu, file: Path) -> None:
        super().__init__(qemu.endpoint)
        profiler = plugin_argv(qemu.emulator.plugin("profile"), out=file)
        self.launcher = [*qemu.emulator.command(qemu.board.qemu_cpu), *profiler]

    def run(self, program: Path, arguments: Sequence[str], plugin: str = "") -> Output:
        command = [*self.launcher, str(program), *arguments]
        return execute(command, self.endpoint.timeout, self.endpoint.cancelled)


def record(
    configuration: Configuration, qemu: Qemu, built: Built, iteration: Iterations
) -> Profile:
    """Profile a single iteration."""
    program = built.program
    with tempfile.TemporaryDirectory(prefix="pqv8-") as directory:
        file = Path(directory) / "blocks"
        samples = Harness(_Recording(qemu, file), program).speed("qemu", iteration).samples
        # The harness reads the counter before and after whatever it measures: first an empty
        # function, and last the operations of the iteration.
        intervals = file.read_text().splitlines()[1::2]

    empty, operations = _runs(intervals[0]), []
    for (name, (counted,)), line in zip(samples.items(), intervals[-len(samples) :], strict=True):
        runs = _runs(line)
        operation = Operation(name, runs - empty, (empty - runs).total())
        if operation.total != counted:
            raise ProgramError(f"{name} counted {counted}, but its profile has {operation.total}")
        operations.append(operation)
    encodings = read_encodings(program, {address for each in operations for address in each.runs})
    prefix = built.implementation.namespace
    functions = find_functions(configuration.toolchain, program, encodings, prefix)
    return Profile(tuple(operations), encodings, functions)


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


def _runs(line: str) -> Counter[int]:
    runs: Counter[int] = Counter()
    for block in line.split():
        start, length, count = map(int, block.split(":"))
        for index in range(length):
            runs[start + index * INSTRUCTION_BYTES] += count
    return runs
