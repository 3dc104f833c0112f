"""What a check is asked for and what it finds, as plain data."""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mupq.build import Toolchain
from mupq.discover import Implementation
from mupq.discover.model import Secrecy


@dataclass(frozen=True)
class Subject:
    """One implementation, linked with the driver of common/harness/constant_time."""

    implementation: Implementation
    program: Path
    toolchain: Toolchain
    probed: bool  # whether it runs probes, and not keypair and sign
    patience: float
    cancelled: threading.Event

    @property
    def secrecy(self) -> Secrecy:
        """Where nothing is declared, everything is secret."""
        declared = self.implementation.scheme.secrecy
        return declared if declared and not self.probed else Secrecy()


@dataclass(frozen=True)
class Finding:
    outcome: Literal["pass", "fail", "not checked"]
    summary: str
    details: tuple[str, ...] = ()


class NotCheckedError(Exception):
    """The method cannot judge this subject, and the message says why."""
