"""Finds the compiler for a board, and the tools that go with it."""

import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence

from mupq.boards import CROSS_PREFIX, INSTALL_HINT, Board
from mupq.boards.host import normal_architecture
from mupq.build.model import Toolchain
from mupq.errors import MupqError, UsageError


def find_toolchain(board: Board, host: Board, cc: str | None = None) -> Toolchain:
    """In a cross build, a plain 'gcc' or 'clang' means its AArch64 form."""
    cross = board.architecture != host.architecture
    command = split_words("--cc", cc or "") or ["gcc" if cross else _native_compiler()]
    if cross and re.fullmatch(r"gcc(-\d+)?", command[0]):
        command[0] = CROSS_PREFIX + command[0]
    if not shutil.which(command[0]):
        if cc:
            raise UsageError(f"the compiler {command[0]} was not found")
        remedy = INSTALL_HINT if cross else "sudo apt-get install build-essential"
        raise MupqError(f"the compiler {command[0]} was not found. On Debian or Ubuntu: {remedy}")

    version = ask([*command, "--version"]).partition("\n")[0]
    family = "clang" if "clang" in version else "gcc"
    if cross and family == "clang" and not any("-target" in word for word in command):
        command.append(f"--target={CROSS_PREFIX.rstrip('-')}")
    machine = ask([*command, "-dumpmachine"])
    if normal_architecture(machine.partition("-")[0]) != board.architecture:
        raise UsageError(
            f"{command[0]} compiles for {machine or 'nothing'}, "
            f"but the platform {board.name} is {board.architecture}"
        )
    return Toolchain(tuple(command), family, version, machine)


def archiver(toolchain: Toolchain, lto: bool) -> str:
    """Only the compiler's own archiver can index LTO objects."""
    if not lto or "apple" in toolchain.machine:
        return first_installed(_program_of(toolchain, "ar"), "ar")
    if toolchain.family == "clang":
        return first_installed(_program_of(toolchain, "llvm-ar"), "llvm-ar")
    beside_gcc = re.findall(r"^(.*gcc)(-\d+)?$", toolchain.cc[0])
    return first_installed(*(f"{name}-ar{version}" for name, version in beside_gcc), "gcc-ar")


def binutil(toolchain: Toolchain, name: str) -> str:
    """nm, size or objcopy for the toolchain's objects."""
    return first_installed(f"{toolchain.machine}-{name}", f"llvm-{name}", name)


def first_installed(*names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return found
    raise MupqError(f"{names[-1]} was not found; install the package that provides it")


def ask(command: Sequence[str]) -> str:
    """Run a tool and return what it prints."""
    done = subprocess.run(
        command, input="", capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode != 0:
        raise MupqError(f"{shlex.join(command)} failed:\n{done.stderr.strip()}")
    return done.stdout.strip()


def split_words(option: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise UsageError(f"{option}: {error}") from error


def _native_compiler() -> str:
    return next(filter(shutil.which, ("gcc", "clang", "cc")), "gcc")


def _program_of(toolchain: Toolchain, name: str) -> str:
    return ask([*toolchain.cc, f"-print-prog-name={name}"])
