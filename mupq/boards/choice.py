"""Turns -p, or its absence, into a board and a connection."""

import shutil
from dataclasses import replace

from mupq.boards.files import find_board
from mupq.boards.model import Board, Target
from mupq.errors import MupqError

QEMU = "qemu-aarch64"
CROSS_PREFIX = "aarch64-linux-gnu-"
DEFAULT_BOARD = "armv8-a+crypto"
INSTALL_HINT = "sudo apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"


def choose_target(platform: str | None, host: Board) -> Target:
    on_arm = host.architecture == "aarch64"
    if platform == "native" or (platform is None and on_arm):
        return Target(host, "local")

    board = find_board(platform or DEFAULT_BOARD)
    if on_arm and board.generic and board.features <= host.features:
        return Target(replace(board, operating_system=host.operating_system), "local")

    tools = [QEMU] if on_arm else [f"{CROSS_PREFIX}gcc", QEMU]
    missing = " and ".join(tool for tool in tools if not shutil.which(tool))
    if not missing:
        return Target(board, "qemu")
    remedy = f"On Debian or Ubuntu: {INSTALL_HINT}"
    if platform is not None:
        raise MupqError(f"{board.name} is emulated here, which needs {missing}. {remedy}")
    note = (
        f"Without {missing}, only the portable implementations run, "
        f"on this {host.architecture} CPU. {remedy}"
    )
    return Target(host, "local", (note,))
