"""Boards: the files in platforms/, what a machine is, and the choice between them."""

from mupq.boards.choice import (
    CROSS_PREFIX,
    INSTALL_HINT,
    QEMU,
    choose_target,
    qemu_program,
    recognised_board,
)
from mupq.boards.files import bundled_boards, bundled_names, find_board
from mupq.boards.host import host_board, host_cpu_name, host_identity
from mupq.boards.identity import (
    IDENTIFY_SCRIPT,
    REMEDY_FOR_32_BITS,
    REMEDY_FOR_ROSETTA,
    mismatch,
    native_board,
    parse_identity,
)
from mupq.boards.model import Board, Identity, Target

__all__ = [
    "CROSS_PREFIX",
    "IDENTIFY_SCRIPT",
    "INSTALL_HINT",
    "QEMU",
    "REMEDY_FOR_32_BITS",
    "REMEDY_FOR_ROSETTA",
    "Board",
    "Identity",
    "Target",
    "bundled_boards",
    "bundled_names",
    "choose_target",
    "find_board",
    "host_board",
    "host_cpu_name",
    "host_identity",
    "mismatch",
    "native_board",
    "parse_identity",
    "qemu_program",
    "recognised_board",
]
