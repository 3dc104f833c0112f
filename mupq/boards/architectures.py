"""The architectures that a board file can name, and the one table of their cores."""

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mupq.errors import MupqError
from mupq.names import ARCHITECTURE_NAMES, meant_by

Tier = tuple[frozenset[str], tuple[str, ...]]  # features, and the flags that switch them on


@dataclass(frozen=True)
class Architecture:
    """An instruction set, and the tools that build and run its programs on another machine.

    With a name alone it is a host that has no row, and runs only portable code.
    """

    name: str  # as `uname -m` prints it on Linux
    triple: str = ""  # the prefix of its cross compiler, and clang's --target
    compiler_packages: tuple[str, ...] = ()  # Debian's, for that compiler and its C library
    emulation: str = "qemu"  # the row of CONNECTIONS that runs it on another machine
    emulator: str = ""  # the program for that
    emulator_packages: tuple[str, ...] = ("qemu-user",)
    emulator_variable: str = ""  # in the environment, to name another such program
    any_cpu: str = "max"  # the emulator's CPU with all of `features`
    loader: str = ""  # the dynamic linker, for sanitized programs under the emulator
    features: tuple[str, ...] = ()  # that a board can have, and an implementation can require
    tiers: tuple[Tier, ...] = ((frozenset(), ()),)  # best first; every CPU has the last
    feature_macros: Mapping[str, set[str]] = field(default_factory=dict, compare=False)
    decodable: bool = False  # whether mupq/binary.py reads its code, as profile and --ct need
    # For a chip without an operating system, whose harness runs beside its emulator:
    firmware: str = ""  # the main of its programs, in common/harness
    kinds: tuple[str, ...] = ()  # the only ones that it runs, and so what `all` means there
    checks: tuple[str, ...] = ()  # that its emulator makes possible, for those kinds
    message_lengths: tuple[int, ...] = ()  # that bench takes without --mlen
    constants_in_ram: bool = False  # whether start-up code copies .rodata there, as it does .data
    runtime: tuple[str, ...] = ()  # libraries whose routines count as the code of their caller

    @property
    def operating_system(self) -> str:
        """That of its boards."""
        return "bare metal" if self.firmware else "Linux"

    @property
    def baseline(self) -> frozenset[str]:
        """The features that every CPU has."""
        return self.tiers[-1][0]

    def best_tier(self, features: frozenset[str]) -> Tier:
        """Return the best tier that a CPU with these features can run."""
        return next(tier for tier in self.tiers if tier[0] <= features | self.baseline)

    def emulator_program(self) -> str:
        """Return the emulator's name, or the path that the environment gives in its place."""
        chosen = os.environ.get(self.emulator_variable)
        if not chosen:
            return self.emulator
        if found := shutil.which(os.path.expanduser(chosen)):  # noqa: PTH111 (keeps a leading ./)
            return str(Path(found).absolute())
        raise MupqError(f"{self.emulator_variable} names {chosen}, which is no program")


_CRYPTO = frozenset({"asimd", "aes", "pmull", "sha2"})

AARCH64 = Architecture(
    name="aarch64",
    triple="aarch64-linux-gnu",
    compiler_packages=("gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"),
    emulator="qemu-aarch64",
    emulator_variable="PQV8_QEMU",
    any_cpu="max,sve=off",
    loader="ld-linux-aarch64.so.1",
    features=("asimd", "aes", "pmull", "sha2", "sha3", "sha512"),
    # -mcpu=native would not do: with clang, a core's name switches on AES that a Pi lacks.
    tiers=(
        (_CRYPTO | {"sha3", "sha512"}, ("-march=armv8.2-a+crypto+sha3",)),
        (_CRYPTO, ("-march=armv8-a+crypto",)),
        (frozenset({"asimd"}), ("-march=armv8-a",)),
    ),
    feature_macros={
        "__ARM_NEON": {"asimd"},
        "__ARM_FEATURE_CRYPTO": {"aes", "pmull", "sha2"},  # all that an old compiler defines
        "__ARM_FEATURE_AES": {"aes", "pmull"},
        "__ARM_FEATURE_SHA2": {"sha2"},
        "__ARM_FEATURE_SHA3": {"sha3"},
        "__ARM_FEATURE_SHA512": {"sha512"},
    },
    decodable=True,
)
AVR = Architecture(
    name="avr",
    triple="avr",
    compiler_packages=("gcc-avr", "avr-libc"),
    emulation="simavr",
    emulator="simavr",
    emulator_packages=("simavr", "libsimavr-dev"),
    any_cpu="",
    firmware="avr/*",
    kinds=("aead", "stream"),
    checks=("equal-cycles",),
    message_lengths=(8, 64, 1024),
    constants_in_ram=True,
    runtime=("-lc", "-lgcc"),
)
# Read it at call time: a test may add a row.
ARCHITECTURES = {architecture.name: architecture for architecture in (AARCH64, AVR)}


def architecture_named(name: str) -> Architecture:
    """Return the record for a machine's or a compiler's name of its architecture."""
    name = name.lower()
    if name.endswith("64"):  # to uname and in a triple, armv8 is the 32-bit system
        name = next(iter(meant_by(name, ARCHITECTURE_NAMES)), name)
    return ARCHITECTURES.get(name) or Architecture(name)


@dataclass(frozen=True)
class Core:
    name: str  # in a board file
    title: str  # in a run
    little: bool = False  # the slower kind, in a machine that has two


# By the implementer and part fields of MIDR_EL1.
CORES = {
    (0x41, 0xD03): Core("cortex-a53", "Cortex-A53", little=True),
    (0x41, 0xD04): Core("cortex-a35", "Cortex-A35", little=True),
    (0x41, 0xD05): Core("cortex-a55", "Cortex-A55", little=True),
    (0x41, 0xD07): Core("cortex-a57", "Cortex-A57"),
    (0x41, 0xD08): Core("cortex-a72", "Cortex-A72"),
    (0x41, 0xD09): Core("cortex-a73", "Cortex-A73"),
    (0x41, 0xD0B): Core("cortex-a76", "Cortex-A76"),
    (0x41, 0xD0C): Core("neoverse-n1", "Neoverse N1"),
    (0x41, 0xD40): Core("neoverse-v1", "Neoverse V1"),
    (0x41, 0xD41): Core("cortex-a78", "Cortex-A78"),
    (0x41, 0xD49): Core("neoverse-n2", "Neoverse N2"),
    (0x41, 0xD4F): Core("neoverse-v2", "Neoverse V2"),
    (0x61, 0x022): Core("apple-m1-icestorm", "Apple M1 efficiency core", little=True),
    (0x61, 0x023): Core("apple-m1-firestorm", "Apple M1 performance core"),
}
CORE_TITLES = {core.name: core.title for core in CORES.values()}


def core_with(implementer: int, part: int) -> Core:
    """Return the core with these fields of MIDR_EL1. An unknown one is named by them."""
    unknown = Core(
        f"{implementer:#04x}:{part:#05x}", f"implementer {implementer:#x}, part {part:#x}"
    )
    return CORES.get((implementer, part), unknown)
