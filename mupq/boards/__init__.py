"""Boards: their files, architectures and cores, what a machine is, and the choice of a target."""

from mupq.boards.architectures import AARCH64, ARCHITECTURES, Architecture
from mupq.boards.board import (
    Board,
    architecture_of,
    board_warnings,
    bundled_boards,
    bundled_names,
    find_board,
    platform_named,
    without_commas,
)
from mupq.boards.identity import Identity, host_board, host_identity, mismatch, parse_identity
from mupq.boards.target import Target, choose_target, recognised_board, remote_target, tuned_for_cpu

__all__ = [
    "AARCH64",
    "ARCHITECTURES",
    "Architecture",
    "Board",
    "Identity",
    "Target",
    "architecture_of",
    "board_warnings",
    "bundled_boards",
    "bundled_names",
    "choose_target",
    "find_board",
    "host_board",
    "host_identity",
    "mismatch",
    "parse_identity",
    "platform_named",
    "recognised_board",
    "remote_target",
    "tuned_for_cpu",
    "without_commas",
]
