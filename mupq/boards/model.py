"""Boards, and the way to reach one, as plain data."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Board:
    name: str
    description: str
    architecture: str  # "aarch64", or this machine's own for the board "native"
    operating_system: str  # "Linux" or "Darwin"
    features: frozenset[str]  # as /proc/cpuinfo spells them: asimd, aes, pmull, sha2, sha3, sha512
    cflags: tuple[str, ...]
    qemu_cpu: str = ""  # the argument of QEMU's -cpu


@dataclass(frozen=True)
class Target:
    """A board and the connection over which its programs run."""

    board: Board
    connection: Literal["local", "qemu"]
    notes: tuple[str, ...] = ()  # what the user should know about the choice
