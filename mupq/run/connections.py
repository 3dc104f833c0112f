"""The ways to get a program onto a machine and run it with a command line."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from mupq.boards import Target, host_cpu_name
from mupq.run.emulator import Emulator, find_emulator
from mupq.run.process import Output, execute
from mupq.store import Machine

DEFAULT_PATIENCE = 120.0


class Connection(Protocol):
    @property
    def machine(self) -> Machine: ...

    @property
    def slots(self) -> int:
        """How many programs can run at once when none of them is timed."""

    def rules_out(self, counter: str) -> str:
        """Why the counter is not worth trying here; nothing if it is."""

    def run(self, program: Path, arguments: Sequence[str], counter: str = "") -> Output:
        """`counter` names the one that the program will open, if any."""

    def cancel(self) -> None:
        """Make every call of run, present or future, raise KeyboardInterrupt."""


@dataclass(frozen=True)
class _OnThisMachine:
    machine: Machine
    patience: float
    _cancelled: threading.Event

    @property
    def slots(self) -> int:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1

    def cancel(self) -> None:
        self._cancelled.set()


@dataclass(frozen=True)
class Local(_OnThisMachine):
    def rules_out(self, counter: str) -> str:
        return "the programs run natively" if counter == "qemu" else ""

    def run(self, program: Path, arguments: Sequence[str], counter: str = "") -> Output:
        return execute([str(program), *arguments], self.patience, self._cancelled)


@dataclass(frozen=True)
class Qemu(_OnThisMachine):
    cpu: str
    emulator: Emulator

    def rules_out(self, counter: str) -> str:
        if counter == "perf_event":
            return "an emulated CPU has no cycles to count"
        return self.emulator.obstacle() if counter == "qemu" else ""

    def run(self, program: Path, arguments: Sequence[str], counter: str = "") -> Output:
        counting = counter == "qemu"
        command = [*self.emulator.command(self.cpu, counting), str(program), *arguments]
        patience = self.patience * (self.emulator.slowdown if counting else 1)
        return execute(command, patience, self._cancelled)


def connect(
    target: Target,
    patience: float = DEFAULT_PATIENCE,
    cancelled: threading.Event | None = None,
) -> Connection:
    """To this machine or its QEMU. `patience` is the seconds for which a program may be silent."""
    board, cancelled = target.board, cancelled or threading.Event()
    if target.connection == "local":
        machine = Machine(board.name, "local", host_cpu_name(), emulated=False)
        return Local(machine, patience, cancelled)
    emulator = find_emulator()
    name = f"QEMU {emulator.version}, {board.qemu_cpu}"
    machine = Machine(board.name, "qemu", name, emulated=True)
    return Qemu(machine, patience, cancelled, board.qemu_cpu, emulator)
