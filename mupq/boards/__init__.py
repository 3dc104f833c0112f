"""Boards: the files in platforms/, this machine, and the choice between them."""

from mupq.boards.choice import CROSS_PREFIX, INSTALL_HINT, QEMU, choose_target
from mupq.boards.files import bundled_boards, find_board
from mupq.boards.host import host_board, host_cpu_name
from mupq.boards.model import Board, Target

__all__ = [
    "CROSS_PREFIX",
    "INSTALL_HINT",
    "QEMU",
    "Board",
    "Target",
    "bundled_boards",
    "choose_target",
    "find_board",
    "host_board",
    "host_cpu_name",
]
