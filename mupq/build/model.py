"""What a build is asked for and what it yields, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from mupq.boards.model import Target
from mupq.discover.model import Implementation


class Flavour(Enum):
    """The builds of the harness program. Speed is never measured in an instrumented one."""

    PLAIN = "plain"
    HASHING = "hashing"


@dataclass(frozen=True)
class Toolchain:
    cc: tuple[str, ...]  # the command, with --target where clang needs one
    family: str  # "gcc" or "clang"
    version: str  # the first line of --version
    machine: str  # the target triple

    @property
    def mach_o(self) -> bool:
        return any(word in self.machine for word in ("apple", "darwin", "macos"))


@dataclass(frozen=True)
class Configuration:
    """Everything that decides what the compiler produces. Each has a build directory of its own."""

    target: Target
    toolchain: Toolchain
    optimisation: str  # "speed", "size" or "debug"
    lto: bool
    cflags: tuple[str, ...]  # the flags that shape the code, as a run records them
    ldflags: tuple[str, ...]
    strict: bool  # whether warnings in our own code are errors
    symmetric: str = "pqv8"  # whose Keccak, SHA-2 and AES are asked for: "pqv8" or "pqclean"
    pqclean_common: Path | None = None  # with "pqclean": for schemes that are not in such a tree


@dataclass(frozen=True)
class Driver:
    """The constant-time checker's program, which takes the place of the harness."""

    ldflags: tuple[str, ...]
    probes: Path | None = None  # a C file that calls kernels; without one, keypair and sign run


@dataclass(frozen=True)
class Built:
    """One implementation's outcome: a program for every flavour asked for, or an error.

    PQClean's common code has no hooks, so with it there is no program that measures hashing.
    """

    implementation: Implementation
    programs: Mapping[Flavour, Path]
    error: str = ""  # the compiler's own words
    warnings: str = ""
    objects: tuple[Path, ...] = ()  # the scheme's own, without common/ and the harness
    symmetric: str = "tuned"  # what it links: "tuned", "portable" or "pqclean"
    replaced: Mapping[Path, tuple[str, ...]] = field(default_factory=dict)  # symbols, by base file
