"""Runs one round as bench does, and records how often each instruction ran."""

import shutil
import tempfile
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mupq.boards import INSTALL_HINT, Target, choose_target, host_board, qemu_program
from mupq.boards.model import ANY_QEMU_CPU
from mupq.build import Built, Configuration, Flavour
from mupq.errors import MupqError
from mupq.profile.encoding import INSTRUCTION_BYTES
from mupq.profile.program import Function, find_functions, read_words
from mupq.run import Harness, ProgramError
from mupq.run.connections import Qemu
from mupq.run.emulator import Emulator, find_emulator, plugin_words
from mupq.run.harness import Rounds
from mupq.run.process import Output, execute
from mupq.store import Machine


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
    words: Mapping[int, int]  # by address, as are the functions
    functions: Mapping[int, Function]


@dataclass(frozen=True)
class _Recording(Qemu):
    profiler: Path
    file: Path

    def run(self, program: Path, arguments: Sequence[str], counter: str = "") -> Output:
        qemu = [*self.emulator.command(self.cpu), *plugin_words(self.profiler, out=self.file)]
        return execute([*qemu, str(program), *arguments], self.patience, self._cancelled)


def emulated_target(platform: str | None) -> Target:
    """The board that bench would build for, under QEMU even if this machine is that board."""
    target = choose_target(platform, host_board())
    board = target.board
    if board.operating_system != "Linux":
        raise MupqError("a profile is made under QEMU, which needs Linux; use a virtual machine")
    if board.architecture != "aarch64":
        advice = "Name a board with -p." if platform else f"On Debian or Ubuntu: {INSTALL_HINT}"
        raise MupqError(f"a profile needs a build for AArch64, and QEMU to run it. {advice}")
    return Target(replace(board, qemu_cpu=board.qemu_cpu or ANY_QEMU_CPU), "qemu")


def profiling_emulator() -> Emulator:
    if not shutil.which(qemu_program()):
        raise MupqError("a profile needs QEMU. On Debian or Ubuntu: sudo apt-get install qemu-user")
    emulator = find_emulator()
    emulator.require_plugins("a profile")
    return emulator


def record(
    configuration: Configuration, emulator: Emulator, built: Built, rounds: Rounds, patience: float
) -> Profile:
    """`rounds` names a single round."""
    board, program = configuration.target.board, built.programs[Flavour.PLAIN]
    machine = Machine(board.name, "qemu", f"QEMU {emulator.version}", emulated=True)
    profiler = emulator.plugin("profile")
    with tempfile.TemporaryDirectory(prefix="pqv8-") as directory:
        file = Path(directory) / "blocks"
        qemu = _Recording(
            machine, patience, threading.Event(), board.qemu_cpu, emulator, profiler, file
        )
        harness = Harness(qemu, program)
        samples = harness.speed("qemu", rounds).samples
        # The harness reads the counter before and after whatever it measures: first an empty
        # function, and last the operations of the round.
        intervals = file.read_text().splitlines()[1::2]

    empty, operations = _runs(intervals[0]), []
    for (name, (counted,)), line in zip(samples.items(), intervals[-len(samples) :], strict=True):
        runs = _runs(line)
        operation = Operation(name, runs - empty, (empty - runs).total())
        if operation.total != counted:
            raise ProgramError(f"{name} counted {counted}, but its profile has {operation.total}")
        operations.append(operation)
    words = read_words(program, {address for each in operations for address in each.runs})
    prefix = built.implementation.namespace
    functions = find_functions(configuration.toolchain, program, words, prefix)
    return Profile(tuple(operations), words, functions)


def _runs(line: str) -> Counter[int]:
    runs: Counter[int] = Counter()
    for block in line.split():
        start, length, count = map(int, block.split(":"))
        for index in range(length):
            runs[start + index * INSTRUCTION_BYTES] += count
    return runs
