"""Boards, machines, and the way to reach one, as plain data."""

from dataclasses import dataclass
from typing import Literal

FEATURES = ("asimd", "aes", "pmull", "sha2", "sha3", "sha512")
ANY_QEMU_CPU = "max,sve=off"  # has all of FEATURES


@dataclass(frozen=True)
class Board:
    name: str
    description: str
    architecture: str  # "aarch64", or this machine's own for the board "native"
    operating_system: str  # "Linux" or "Darwin"
    features: frozenset[str]  # those of FEATURES that programs may use
    cflags: tuple[str, ...]
    qemu_cpu: str = ""  # the argument of QEMU's -cpu
    generic: bool = False  # stands for every machine with these features, not for one model
    tune: tuple[str, ...] = ()  # arguments of -mtune, best first
    cores: frozenset[str] = frozenset()  # a machine that is this board has just these
    models: tuple[str, ...] = ()  # and a name that matches one of these globs
    features_at: str = ""  # the file and line that give the features, for messages


@dataclass(frozen=True)
class Identity:
    """What a machine says about itself."""

    architecture: str
    operating_system: str
    features: frozenset[str]  # those of FEATURES that all its cores have
    cores: frozenset[str]
    models: tuple[str, ...]  # its names, from every source that gives one
    name: str  # for a reader
    translated: bool = False  # an Arm Mac, seen by an x86 program under Rosetta


@dataclass(frozen=True)
class Target:
    """A board and the connection over which its programs run."""

    board: Board
    connection: Literal["local", "qemu", "ssh", "uart"]
    notes: tuple[str, ...] = ()  # what the user should know about the choice
