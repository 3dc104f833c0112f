"""Finds the compiler for a board, and runs it and the binutils that go with it."""

import re
import shlex
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from mupq import tools
from mupq.boards import Board
from mupq.boards.architectures import architecture_named
from mupq.boards.identity import REMEDY_FOR_32_BITS
from mupq.build.executor import LOCAL, Executor
from mupq.errors import MupqError, UsageError


@dataclass(frozen=True)
class Symbol:
    name: str  # the linker's: on Darwin, with a leading underscore
    letter: str  # nm's
    address: int
    size: int  # 0 where none is recorded

    @property
    def undefined(self) -> bool:
        return self.letter in "Uwv"

    @property
    def exported(self) -> bool:
        return self.letter.isupper() and not self.undefined

    @property
    def function(self) -> bool:
        """Whether it is a function that other files can call."""
        return self.letter in "TW"


@dataclass(frozen=True)
class Toolchain:
    cc: tuple[str, ...]  # the command, with --target where clang needs one
    family: str  # "gcc" or "clang"
    version: str  # the first line of --version
    machine: str  # the target triple
    executor: Executor = field(default=LOCAL, repr=False)

    @property
    def mach_o(self) -> bool:
        return any(part in self.machine for part in ("apple", "darwin", "macos"))

    def compile(self, *arguments: str) -> str:
        """Run the compiler and return what it prints, or raise ToolError."""
        return self.executor.ask([*self.cc, *arguments])

    def link_trial(self, flags: Sequence[str]) -> None:
        """Compile and link a small program on this machine, or raise ToolError."""
        with TemporaryDirectory() as scratch:
            source = Path(scratch, "trial.c")
            source.write_text('#include <stdio.h>\nint main(void) { return puts(""); }\n')
            self.compile(*flags, str(source), "-o", str(source.with_suffix("")), "-lm")

    def archiver(self, lto: bool) -> str:
        """Find ar. Only the compiler's own can index LTO objects."""
        if self.mach_o:
            return self.binutil("ar")
        if lto and self.family == "gcc":
            beside = re.findall(r"^(.*gcc)(-\d+)?$", self.cc[0])
            return self.executor.find(*(f"{gcc}-ar{version}" for gcc, version in beside), "gcc-ar")
        name = "llvm-ar" if lto else "ar"
        return self.executor.find(self.compile(f"-print-prog-name={name}"), name)

    def binutil(self, name: str) -> str:
        """Find nm, size or the like, for this toolchain's objects."""
        find, on_mac = self.executor.find, self.executor.host.operating_system == "Darwin"
        if self.mach_o:  # GNU's cannot read them, even where Homebrew puts those first
            return find(*([f"/usr/bin/{name}"] if on_mac else []), f"llvm-{name}")
        debians = self.machine.replace("-unknown-", "-")  # clang spells the triple out
        names = (f"{self.machine}-{name}", f"llvm-{name}", f"{debians}-{name}")
        return find(*names, "llvm-size" if name == "size" and on_mac else name)  # Apple's: no ELF

    def symbols(self, files: Sequence[Path]) -> dict[Path, list[Symbol]]:
        """Read the symbol table of each object or program."""
        located = {self.executor.locate(file): file for file in files}
        return {located[name]: table for name, table in self.symbols_by_name(located).items()}

    def symbols_by_name(self, names: Collection[str]) -> dict[str, list[Symbol]]:
        """Do the same for files as the tools know them, such as those in a scratch directory."""
        tables: dict[str, list[Symbol]] = {name: [] for name in names}
        for line in self.executor.ask([self.binutil("nm"), "-A", "-P", *names]).splitlines():
            file, _, fields = line.rpartition(": ")
            name, letter, address, size, *_ = (*fields.split(), "0", "0")
            tables[file].append(Symbol(name, letter, int(address, 16), int(size, 16)))
        return tables


def find_toolchain(board: Board, cc: str | None = None, executor: Executor = LOCAL) -> Toolchain:
    """Find the compiler for the board. In a cross build, 'gcc' or 'clang' means its cross form."""
    host, architecture = executor.host, board.architecture
    cross = (architecture, board.operating_system) != (host.architecture, host.operating_system)
    if cross and board.operating_system == "Darwin" and not cc:
        raise MupqError("programs for macOS are built on that Mac, or with a --cc that makes them")
    triple = architecture.triple if cross and board.operating_system != "Darwin" else ""
    command = split_argv("--cc", cc or "") or ["gcc" if cross else _native_compiler(executor)]
    if triple and re.fullmatch(r"gcc(-\d+)?", command[0]):
        command[0] = f"{triple}-{command[0]}"
    # What a board lacks is no fault of the command line.
    whose, wrong = ("the board's ", MupqError) if executor.address else ("", UsageError)
    try:
        executor.find(command[0])
    except tools.MissingToolError:
        cause = f"{whose or 'the '}compiler {command[0]} was not found"
        if cc and not executor.address:
            raise UsageError(cause) from None
        raise tools.MissingToolError(cause, _compiler_remedy(board, executor, cross)) from None

    version = executor.ask([*command, "--version"]).partition("\n")[0]
    family = "clang" if "clang" in version else "gcc"  # on macOS, gcc is Apple's clang
    if triple and family == "clang" and not any("-target" in each for each in command):
        command.append(f"--target={triple}")
    machine = executor.ask([*command, "-dumpmachine"])
    toolchain = Toolchain(tuple(command), family, version, machine, executor)
    compiles_for = architecture_named(machine.partition("-")[0])
    wrong_format = toolchain.mach_o != (board.operating_system == "Darwin") and not executor.address
    if (compiles_for != architecture and (architecture.triple or not whose)) or wrong_format:
        is_32_bit = architecture.triple and not cc and compiles_for.name.startswith("arm")
        raise wrong(
            f"{whose}{command[0]} compiles for {machine or 'nothing'}, "
            f"but the platform {board.name} is {architecture.name} {board.operating_system}",
            REMEDY_FOR_32_BITS if is_32_bit else "name another compiler with --cc",
        )
    return toolchain


def split_argv(option: str, text: str) -> list[str]:
    """Split an option's value as a shell would."""
    try:
        return shlex.split(text)
    except ValueError as error:
        raise UsageError(f"{option}: {error}") from error


def _native_compiler(executor: Executor) -> str:
    if executor.address:
        return "cc"
    names = (
        ("clang", "cc") if executor.host.operating_system == "Darwin" else ("gcc", "clang", "cc")
    )
    for name in names:
        with suppress(tools.MissingToolError):
            executor.find(name)
            return name
    return names[0]


def _compiler_remedy(board: Board, executor: Executor, cross: bool) -> str:
    system = executor.host.operating_system
    if executor.address:
        return f"run there: {tools.install_command('build-essential', system=system)}"
    if cross and system == "Darwin":
        return "run pqv8 on the board itself, or give a cross compiler for Linux with --cc"
    packages = board.architecture.compiler_packages if cross else ("build-essential",)
    return tools.install_remedy(*packages)
