"""Settles the flags of a build."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from mupq.boards import Board, Target, host_board
from mupq.boards.model import ANY_QEMU_CPU
from mupq.build.model import Configuration, Toolchain
from mupq.build.toolchain import ask, find_toolchain, link_trial, split_words
from mupq.errors import MupqError

# Runs a command where the compiler is, and gives its output or raises MupqError.
Asker = Callable[[Sequence[str]], str]

OPTIMISATIONS = {"speed": ("-O3",), "size": ("-Os",), "debug": ("-O0", "-g3")}
LTO_FLAG = "-flto"

_ISA_FLAGS = ("-march=", "-mcpu=")
_FEATURE_MACROS = {
    "__ARM_NEON": {"asimd"},
    "__ARM_FEATURE_CRYPTO": {"aes", "pmull", "sha2"},  # all that an old compiler defines
    "__ARM_FEATURE_AES": {"aes", "pmull"},
    "__ARM_FEATURE_SHA2": {"sha2"},
    "__ARM_FEATURE_SHA3": {"sha3"},
    "__ARM_FEATURE_SHA512": {"sha512"},
}


def configure(
    target: Target,
    optimisation: str = "speed",
    lto: bool = False,
    cc: str | None = None,
    cflags: str = "",
) -> Configuration:
    """With a compiler on this machine."""
    toolchain = find_toolchain(target.board, host_board(), cc)
    return configure_with(toolchain, ask, target, optimisation, lto, cflags)


def configure_with(
    toolchain: Toolchain, ask: Asker, target: Target, optimisation: str, lto: bool, cflags: str
) -> Configuration:
    """The user's flags follow the board's, and displace its -O level and choice of ISA."""
    extra = split_words("--cflags", cflags)
    overridden = tuple(
        prefix
        for prefixes in (("-O",), _ISA_FLAGS)
        if any(flag.startswith(prefixes) for flag in extra)
        for prefix in prefixes
    )
    defaults = (*OPTIMISATIONS[optimisation], *target.board.cflags)
    flags = [flag for flag in defaults if not flag.startswith(overridden)]
    if target.board.tune and not any(flag.startswith((*_ISA_FLAGS, "-mtune=")) for flag in extra):
        tuning, notes = _tuning(toolchain, ask, target.board)
        flags += tuning
        target = replace(target, notes=(*target.notes, *notes))
    flags += extra
    # Flags can switch LTO on or off too, and a run must record what really happened.
    if switches := [flag for flag in flags if flag.startswith((LTO_FLAG, "-fno-lto"))]:
        lto = switches[-1] != "-fno-lto"
    elif lto:
        flags.append(LTO_FLAG)

    # A flag that the compiler refuses is reported here, once, and not for every file.
    macros = ask([*toolchain.cc, *flags, "-dM", "-E", "-x", "c", os.devnull]).split()
    found = (features for macro, features in _FEATURE_MACROS.items() if macro in macros)
    features = frozenset[str]().union(*found)
    if _ISA_FLAGS[0] in overridden:
        target = replace(target, board=_customised(target.board, features))
    elif target.board.features_at:
        _refuse_other_features(target.board, features, toolchain)

    ldflags = []
    if target.board.operating_system == "Linux":  # macOS has no static C library
        ldflags += ["-static"] if target.connection != "local" else []
        ldflags += ["-fuse-ld=lld"] if lto and toolchain.family == "clang" else []
    strict = os.environ.get("PQV8_WERROR", "0") not in ("", "0")
    return Configuration(target, toolchain, optimisation, lto, tuple(flags), tuple(ldflags), strict)


def require_static_library(configuration: Configuration) -> None:
    """Name a missing static C library once, before every program fails to link."""
    c = configuration

    def links(ldflags: Iterable[str]) -> bool:
        try:
            link_trial(c.toolchain, [*c.cflags, *ldflags])
        except MupqError:
            return False
        return True

    if "-static" not in c.ldflags or links(c.ldflags):
        return
    if links(flag for flag in c.ldflags if flag != "-static"):  # else the build will say why not
        other_way = "" if c.target.connection == "qemu" else "\nOr add --build-there."
        raise MupqError(
            f"{c.toolchain.cc[0]} cannot link statically, as programs for a board or QEMU must be. "
            "Install the static C library. On Fedora or Amazon Linux: "
            f"sudo dnf install glibc-static{other_way}"
        )


def _tuning(toolchain: Toolchain, ask: Asker, board: Board) -> tuple[list[str], list[str]]:
    """The best -mtune that the compiler knows, and a note if that is not the board's own."""

    def is_known(core: str) -> bool:
        try:
            ask(
                [*toolchain.cc, f"-mtune={core}", "-Werror", "-S", "-o", "-", "-x", "c", os.devnull]
            )
        except MupqError:
            return False
        return True

    known = next(filter(is_known, board.tune), None)
    note = f"{toolchain.cc[0]} does not know {board.tune[0]}; tuning for {known or 'any core'}."
    return [f"-mtune={known}"] if known else [], [] if known == board.tune[0] else [note]


def _refuse_other_features(board: Board, compiled: frozenset[str], toolchain: Toolchain) -> None:
    """QEMU has every feature, so only this check shows a build that the board could not run."""
    start = f"{board.features_at}: with {toolchain.cc[0]}, the flags"
    if extra := ", ".join(sorted(compiled - board.features - {"asimd"})):
        raise MupqError(
            f"{start} switch on {extra}, which 'features' lacks. Add them there if the board has "
            "them. If not, give the ISA with -march and the core with 'tune'."
        )
    if absent := ", ".join(sorted(board.features - compiled - {"asimd"})):
        raise MupqError(
            f"{start} do not switch on {absent}, which 'features' has. "
            "Add +crypto or +sha3 to the -march or -mcpu in 'cflags'."
        )


def _customised(board: Board, features: frozenset[str]) -> Board:
    """With another ISA it is another board, and must not carry the old name into a table."""
    return replace(
        board,
        name=f"{board.name}-custom",
        features=features,
        qemu_cpu=ANY_QEMU_CPU if board.qemu_cpu else "",
    )


def without_lto(configuration: Configuration) -> Configuration:
    cflags = tuple(flag for flag in configuration.cflags if not flag.startswith(LTO_FLAG))
    return replace(configuration, lto=False, cflags=cflags)
