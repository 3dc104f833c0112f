"""Settles how a build is made: the compiler, its flags, and whose symmetric code is linked."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mupq import paths, pins, tools
from mupq.boards import Board, Target
from mupq.boards.tuning import compiler_cores, core_flags, first_tuned, split_core
from mupq.build.executor import LOCAL, Executor, directory_name
from mupq.build.symmetric import OURS, PROVIDERS, Library
from mupq.build.toolchain import Toolchain, find_toolchain, split_argv
from mupq.discover import Implementation
from mupq.errors import MupqError, Note, ignore
from mupq.store import Compiler

OPTIMISATIONS = {"speed": ("-O3",), "size": ("-Os",), "debug": ("-O0", "-g3")}
ISA_FLAGS = ("-march=", "-mcpu=", "-mmcu=")

_LTO_FLAG = "-flto"


@dataclass(frozen=True)
class Configuration:
    """Everything that decides what the compiler produces."""

    target: Target
    toolchain: Toolchain
    optimisation: str  # a key of OPTIMISATIONS
    lto: bool
    cflags: tuple[str, ...]  # the flags that shape the code, as a run records them
    ldflags: tuple[str, ...]
    strict: bool  # whether warnings in our own code are errors
    symmetric: str = OURS  # whose Keccak, SHA-2 and AES are asked for; else a key of PROVIDERS
    symmetric_tree: Path | None = None  # that provider's pinned tree, if a scheme needs it

    @property
    def board(self) -> Board:
        return self.target.board

    @property
    def directory(self) -> Path:
        """Its own build directory."""
        label = f"{self.board.name}-{self.toolchain.family}-{self.optimisation}"
        identity = (paths.data_root(), self.toolchain, self.cflags, self.ldflags, self.strict)
        identity_there = (identity, self.toolchain.executor.address)
        return paths.build_root() / directory_name(label + "-lto" * self.lto, identity_there)

    @property
    def is_sanitized(self) -> bool:
        return any(flag.startswith("-fsanitize=") for flag in self.cflags)

    @property
    def record(self) -> Compiler:
        """The compiler and flags, as a run stores them."""
        return Compiler(" ".join(self.toolchain.cc), self.toolchain.version, self.cflags, self.lto)

    def without_lto(self) -> "Configuration":
        cflags = tuple(flag for flag in self.cflags if not flag.startswith(_LTO_FLAG))
        return replace(self, lto=False, cflags=cflags)

    def merge(self, output: str, *arguments: str) -> None:
        """Link objects into one. The flags tell the linker for which chip they are."""
        isa = (flag for flag in self.cflags if flag.startswith(ISA_FLAGS))
        self.toolchain.compile(*isa, "-r", "-nostdlib", *arguments, "-o", output)

    def library_for(self, implementation: Implementation) -> Library | None:
        """Return the other project's symmetric code that the implementation is to link, if any."""
        provider = PROVIDERS.get(self.symmetric)
        if not provider or not provider.serves(implementation):
            return None
        tree = provider.tree_beside(implementation) or self.symmetric_tree
        return provider.library(tree, self.board) if tree else None


def configure(
    target: Target,
    optimisation: str = "speed",
    lto: bool = False,
    cc: str | None = None,
    cflags: str = "",
    executor: Executor = LOCAL,
    note: Note = ignore,
) -> Configuration:
    """Find the compiler and settle its flags.

    The user's flags follow the board's, and displace its -O level, its ISA and its core.
    """
    board = target.board
    defined, extra = split_core(split_argv("--cflags", cflags))
    if defined or compiler_cores(extra):
        board = replace(board, tuned_for=defined or first_tuned(compiler_cores(extra)))
    toolchain = find_toolchain(board, cc, executor)

    def given(*prefixes: str) -> bool:
        return any(flag.startswith(prefixes) for flag in extra)

    displaced = (*(["-O"] if given("-O") else []), *(ISA_FLAGS if given(*ISA_FLAGS) else ()))
    defaults = (*OPTIMISATIONS[optimisation], *board.cflags)
    flags = [flag for flag in defaults if not flag.startswith(displaced)]
    if board.tune and not given(*ISA_FLAGS, "-mtune="):
        flags += tuning_flags(toolchain, board, note)
    flags += [*core_flags(board.tuned_for), *extra]
    # Flags can switch LTO on or off too, and a run must record what really happened.
    if switches := [flag for flag in flags if flag.startswith((_LTO_FLAG, "-fno-lto"))]:
        lto = switches[-1] != "-fno-lto"
    elif lto:
        flags.append(_LTO_FLAG)

    # A flag that the compiler refuses is reported here, once, and not for every file.
    features = compiled_features(toolchain, board, flags)
    if given(*ISA_FLAGS):  # it is then another board, and must not carry the old name into a table
        cpu = board.architecture.any_cpu if board.qemu_cpu else ""
        own = [flag for flag in board.cflags if not flag.startswith(ISA_FLAGS)]
        own += [flag for flag in extra if flag.startswith(ISA_FLAGS)]
        board = replace(
            board, name=f"{board.name}-custom", cflags=tuple(own), features=features, qemu_cpu=cpu
        )
    elif board.features_at:
        _refuse_other_features(board, features, toolchain)

    # A board that builds has its own C library, and a compiler that we may not have met.
    ldflags, local = [], not executor.address
    if board.operating_system == "Linux" and local:  # macOS has no static C library
        ldflags += ["-static"] if target.emulated or target.remote else []
        ldflags += ["-fuse-ld=lld"] if lto and toolchain.family == "clang" else []
    strict = local and os.environ.get("PQV8_WERROR", "0") not in ("", "0")
    target = replace(target, board=board)
    return Configuration(target, toolchain, optimisation, lto, tuple(flags), tuple(ldflags), strict)


def compiled_features(toolchain: Toolchain, board: Board, flags: Sequence[str]) -> frozenset[str]:
    """Return the CPU features that these flags switch on. Raise if the compiler refuses them."""
    macros = toolchain.compile(*flags, "-dM", "-E", "-x", "c", os.devnull).split()
    found = (each for macro, each in board.architecture.feature_macros.items() if macro in macros)
    return frozenset[str]().union(*found)


def require_static_library(configuration: Configuration) -> None:
    """Name a missing static C library once, before every program fails to link."""
    c = configuration

    def links(ldflags: Iterable[str]) -> bool:
        try:
            c.toolchain.link_trial([*c.cflags, *ldflags])
        except tools.ToolError:
            return False
        return True

    if "-static" not in c.ldflags or links(c.ldflags):
        return
    if links(flag for flag in c.ldflags if flag != "-static"):  # else the build will say why not
        raise MupqError(
            f"{c.toolchain.cc[0]} cannot link statically, as programs for a board or QEMU must be",
            f"install the static C library: {tools.install_command('libc6-dev')}"
            + ("\nOr add --build-there." if c.target.remote else ""),
        )


def with_symmetric(
    configuration: Configuration, name: str, implementations: Sequence[Implementation], note: Note
) -> Configuration:
    """Link this project's symmetric code, which is fetched only if a scheme needs it."""
    if not (provider := PROVIDERS.get(name)):
        return configuration
    needed = any(provider.serves(e) and not provider.tree_beside(e) for e in implementations)
    tree = pins.fetch(provider.pin, note=note).directory if needed else None
    return replace(configuration, symmetric=name, symmetric_tree=tree)


def tuning_flags(toolchain: Toolchain, board: Board, note: Note) -> list[str]:
    """Return the best -mtune that the compiler knows."""

    def is_known(core: str) -> bool:
        try:
            toolchain.compile(f"-mtune={core}", "-Werror", "-S", "-o", "-", "-x", "c", os.devnull)
        except tools.ToolError:
            return False
        return True

    known = next(filter(is_known, board.tune), None)
    if known != board.tune[0]:
        note(f"{toolchain.cc[0]} does not know {board.tune[0]}; tuning for {known or 'any core'}.")
    return [f"-mtune={known}"] if known else []


def _refuse_other_features(board: Board, compiled: frozenset[str], toolchain: Toolchain) -> None:
    """Refuse flags that disagree with the board's features, which QEMU, having all, would hide."""
    start, baseline = (
        f"{board.features_at}: with {toolchain.cc[0]}, the flags",
        board.architecture.baseline,
    )
    if extra := ", ".join(sorted(compiled - board.features - baseline)):
        raise MupqError(
            f"{start} switch on {extra}, which 'features' lacks",
            "add them there if the board has them. If not, give the ISA with -march and the core "
            "with 'tune'",
        )
    if absent := ", ".join(sorted(board.features - compiled - baseline)):
        raise MupqError(
            f"{start} do not switch on {absent}, which 'features' has",
            "add +crypto or +sha3 to the -march or -mcpu in 'cflags'",
        )
