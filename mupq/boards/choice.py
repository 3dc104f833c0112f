"""Turns -p, or its absence, into a board and a connection."""

import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

from mupq.boards.files import bundled_boards, find_board
from mupq.boards.host import host_identity
from mupq.boards.identity import REMEDY_FOR_ROSETTA, mismatch, native_board
from mupq.boards.model import ANY_QEMU_CPU, Board, Identity, Target
from mupq.errors import MupqError

QEMU = "qemu-aarch64"
QEMU_VARIABLE = "PQV8_QEMU"
CROSS_PREFIX = "aarch64-linux-gnu-"
DEFAULT_BOARD = "armv8-a+crypto"
INSTALL_HINT = "sudo apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"


def qemu_program() -> str:
    chosen = os.environ.get(QEMU_VARIABLE)
    if not chosen:
        return QEMU
    if found := shutil.which(os.path.expanduser(chosen)):  # noqa: PTH111 (keeps a leading ./)
        return str(Path(found).absolute())
    raise MupqError(f"{QEMU_VARIABLE} names {chosen}, which is no program")


def choose_target(platform: str | None, host: Board) -> Target:
    on_arm, identity = host.architecture == "aarch64", _identity_of(host)
    if identity.translated and not on_arm:
        return _under_rosetta(platform, host)
    if platform == "native":
        return Target(host, "local")
    if platform is None and on_arm:
        return Target(recognised_board(identity) or host, "local")
    if platform is None and host.operating_system == "Darwin":
        note = f"Only the portable implementations run on this {host.architecture} Mac."
        return Target(host, "local", (f"{note} For the others, reach an Arm machine with --ssh.",))

    board = find_board(platform or DEFAULT_BOARD)
    difference = _difference(board, identity)
    if not difference:
        return Target(replace(board, operating_system=host.operating_system), "local")
    if host.operating_system == "Darwin":
        raise MupqError(
            f"this machine is not {board.name}: {difference}. macOS has no {QEMU} to stand in for "
            "it. Reach the board with --ssh, or leave out -p."
        )

    tools = [qemu_program()] if on_arm else [f"{CROSS_PREFIX}gcc", qemu_program()]
    missing = " and ".join(tool for tool in tools if not shutil.which(tool))
    if not missing:
        note = (
            f"This machine is not {board.name} ({difference}), so QEMU runs its build and counts "
            "instructions. For the board's cycles, add --ssh or --uart."
        )
        return Target(_as_emulated(board), "qemu", () if board.generic else (note,))
    remedy = f"On Debian or Ubuntu: {INSTALL_HINT}"
    if platform is not None:
        raise MupqError(f"{board.name} is emulated here, which needs {missing}. {remedy}")
    note = (
        f"Without {missing}, only the portable implementations run, "
        f"on this {host.architecture} CPU. {remedy}"
    )
    return Target(host, "local", (note,))


def recognised_board(identity: Identity) -> Board | None:
    """The bundled board that this very machine is, unless that would leave features unused."""
    features = native_board(identity).features
    for board in bundled_boards().values():
        if not board.generic and board.features >= features and not _difference(board, identity):
            return replace(board, operating_system=identity.operating_system)
    return None


def _identity_of(host: Board) -> Identity:
    return replace(
        host_identity(),
        architecture=host.architecture,
        operating_system=host.operating_system,
        features=host.features,
    )


def _under_rosetta(platform: str | None, host: Board) -> Target:
    cause = "Python runs under Rosetta, as x86 code"
    if platform is not None and platform != "native":
        name = find_board(platform).name
        raise MupqError(f"{cause}, so it cannot build for {name}. {REMEDY_FOR_ROSETTA}")
    note = f"{cause}, so only the portable implementations run, translated. {REMEDY_FOR_ROSETTA}"
    return Target(host, "local", (note,))


def _difference(board: Board, identity: Identity) -> str:
    recognisable = board.generic or board.cores or board.models
    unknown = "" if recognisable else "its file has no 'cores' or 'models' to know it by"
    return mismatch(board, identity) or unknown


def _as_emulated(board: Board) -> Board:
    """A QEMU that is older than the board's core can still run its programs."""
    try:
        done = subprocess.run([qemu_program(), "-cpu", "help"], capture_output=True, check=False)
    except OSError:
        return board
    known = done.stdout.decode(errors="replace").split()
    if "max" in known and board.qemu_cpu.partition(",")[0] not in known:
        return replace(board, qemu_cpu=ANY_QEMU_CPU)
    return board
