"""Runs programs on a board, over SSH or a serial console."""

import hashlib
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mupq.run.process import Output
from mupq.run.session import Session
from mupq.store import Machine

_KEPT_PROGRAMS = 4  # a small board's /tmp is in its memory


@dataclass(frozen=True)
class Remote:
    machine: Machine
    session: Session
    patience: float
    strip: str  # the tool that strips the programs; empty to send them as they are
    _uploaded: list[str] = field(default_factory=list, init=False)

    @property
    def slots(self) -> int:
        return 1

    def rules_out(self, counter: str) -> str:
        return "the programs run on a board" if counter == "qemu" else ""

    def run(self, program: Path, arguments: Sequence[str], counter: str = "") -> Output:
        # Named by its path, not its content: another command may rebuild it in the meantime.
        name = hashlib.sha256(bytes(program)).hexdigest()[:12]
        if name not in self._uploaded:
            if len(self._uploaded) == _KEPT_PROGRAMS:
                self.session.ask(f"rm -f {self._uploaded.pop(0)}")
            self.session.upload(self._stripped(program), name)
            self._uploaded.append(name)
        return self.session.run([f"./{name}", *arguments], self.patience)

    def cancel(self) -> None:
        self.session.cancelled.set()

    def _stripped(self, program: Path) -> bytes:
        if not self.strip:
            return program.read_bytes()
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "program")
            command = [self.strip, "-o", str(copy), str(program)]
            done = subprocess.run(command, capture_output=True, check=False)
            return (copy if done.returncode == 0 else program).read_bytes()
