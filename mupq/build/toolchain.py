"""Finds the compiler for a board, and the tools that go with it."""

import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from mupq.boards import CROSS_PREFIX, INSTALL_HINT, REMEDY_FOR_32_BITS, Board
from mupq.boards.identity import normal_architecture
from mupq.build.model import Toolchain
from mupq.errors import MupqError, UsageError, tool_failure


def find_toolchain(board: Board, host: Board, cc: str | None = None) -> Toolchain:
    """In a cross build for Linux, a plain 'gcc' or 'clang' means its AArch64 form."""
    systems_differ = board.operating_system != host.operating_system
    cross = board.architecture != host.architecture or systems_differ
    for_linux = cross and board.operating_system == "Linux"
    if cross and not for_linux and not cc:
        raise MupqError("programs for macOS are built on that Mac, or with a --cc that makes them")
    command = split_words("--cc", cc or "") or ["gcc" if cross else _native_compiler(host)]
    if for_linux and re.fullmatch(r"gcc(-\d+)?", command[0]):
        command[0] = CROSS_PREFIX + command[0]
    if not shutil.which(command[0]):
        if cc:
            raise UsageError(f"the compiler {command[0]} was not found")
        raise MupqError(f"the compiler {command[0]} was not found. {compiler_remedy(host, cross)}")

    version = ask([*command, "--version"]).partition("\n")[0]
    family = "clang" if "clang" in version else "gcc"  # on macOS, gcc is Apple's clang
    if for_linux and family == "clang" and not any("-target" in word for word in command):
        command.append(f"--target={CROSS_PREFIX.rstrip('-')}")
    toolchain = Toolchain(tuple(command), family, version, ask([*command, "-dumpmachine"]))
    for_macos = board.operating_system == "Darwin"
    if compiles_for(toolchain) != board.architecture or toolchain.mach_o != for_macos:
        is_32_bit = board.architecture == "aarch64" and not cc and is_32_bit_arm(toolchain)
        raise UsageError(
            f"{command[0]} compiles for {toolchain.machine or 'nothing'}, "
            f"but the platform {board.name} is {board.architecture} {board.operating_system}"
            + (f". {REMEDY_FOR_32_BITS}" if is_32_bit else "")
        )
    return toolchain


def compiles_for(toolchain: Toolchain) -> str:
    return normal_architecture(toolchain.machine.partition("-")[0])


def is_32_bit_arm(toolchain: Toolchain) -> bool:
    return compiles_for(toolchain).startswith("arm")


def compiler_remedy(host: Board, cross: bool) -> str:
    if host.operating_system != "Darwin":
        command = INSTALL_HINT if cross else "sudo apt-get install build-essential"
        return f"On Debian or Ubuntu: {command}"
    if cross:
        return "Run pqv8 on the board itself, or give a compiler for AArch64 Linux with --cc."
    return "Run: xcode-select --install"


def link_trial(toolchain: Toolchain, flags: Sequence[str]) -> None:
    """Compile and link a small program. Raises MupqError with the compiler's words."""
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "trial.c")
        source.write_text('#include <stdio.h>\nint main(void) { return puts(""); }\n')
        ask([*toolchain.cc, *flags, str(source), "-o", str(source.with_suffix("")), "-lm"])


def archiver(toolchain: Toolchain, lto: bool) -> str:
    """Only the compiler's own archiver can index LTO objects."""
    if toolchain.mach_o:
        return binutil(toolchain, "ar")
    if not lto:
        return first_installed(_program_of(toolchain, "ar"), "ar")
    if toolchain.family == "clang":
        return first_installed(_program_of(toolchain, "llvm-ar"), "llvm-ar")
    beside_gcc = re.findall(r"^(.*gcc)(-\d+)?$", toolchain.cc[0])
    return first_installed(*(f"{name}-ar{version}" for name, version in beside_gcc), "gcc-ar")


def binutil(toolchain: Toolchain, name: str) -> str:
    """nm, size and the like, for the toolchain's objects."""
    if toolchain.mach_o:  # GNU's cannot read them, even where Homebrew puts those first
        apples = [f"/usr/bin/{name}"] if sys.platform == "darwin" else []
        return first_installed(*apples, f"llvm-{name}")
    debians = toolchain.machine.replace("-unknown-", "-")  # clang spells the triple out
    names = (f"{toolchain.machine}-{name}", f"llvm-{name}", f"{debians}-{name}")
    if name == "size" and sys.platform == "darwin":  # Apple's cannot read ELF
        return first_installed(*names, "llvm-size")
    return first_installed(*names, name)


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
        cause = tool_failure(
            command[0], done.returncode, done.stderr.strip() or done.stdout[-2000:]
        )
        raise MupqError(f"{shlex.join(command)} failed:\n{cause}")
    return done.stdout.strip()


def split_words(option: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise UsageError(f"{option}: {error}") from error


def _native_compiler(host: Board) -> str:
    names = ("clang", "cc") if host.operating_system == "Darwin" else ("gcc", "clang", "cc")
    return next(filter(shutil.which, names), names[0])


def _program_of(toolchain: Toolchain, name: str) -> str:
    return ask([*toolchain.cc, f"-print-prog-name={name}"])
