"""The ways to get a program onto a machine and run it with a command line."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from mupq.boards import QEMU, Target, host_cpu_name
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
    _cancelled: threading.Event = field(default_factory=threading.Event, init=False)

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
    plugin: Path | None

    def rules_out(self, counter: str) -> str:
        if counter == "perf_event":
            return "an emulated CPU has no cycles to count"
        return "its plugin is not built" if counter == "qemu" and self.plugin is None else ""

    def run(self, program: Path, arguments: Sequence[str], counter: str = "") -> Output:
        command = [QEMU, "-cpu", self.cpu]
        if counter == "qemu":  # only then, since not every QEMU can load it
            command += ["-plugin", "file=" + str(self.plugin).replace(",", ",,")]
        return execute([*command, str(program), *arguments], self.patience, self._cancelled)


def connect(
    target: Target, patience: float = DEFAULT_PATIENCE, plugin: Path | None = None
) -> Connection:
    """`patience` is the seconds for which a program may be silent."""
    board = target.board
    if target.connection == "local":
        return Local(Machine(board.name, "local", host_cpu_name(), emulated=False), patience)
    machine = Machine(board.name, "qemu", f"QEMU {board.qemu_cpu}", emulated=True)
    return Qemu(machine, patience, board.qemu_cpu, plugin)
