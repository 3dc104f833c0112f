"""Runs bench for exact instruction counts, on the board that results/ is about."""

import contextlib
import io
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mupq import store
from mupq.boards import choose_target, host_board
from mupq.cli import main as pqv8
from mupq.errors import MupqError

PLATFORM = "armv8-a+crypto"


def count_instructions(cc: str, words: Sequence[str], runs: Path | None = None) -> store.Run:
    """Raises MupqError unless all was measured. A run that is kept in `runs` can be resumed."""
    with tempfile.TemporaryDirectory() as directory, contextlib.redirect_stdout(io.StringIO()):
        runs = runs or Path(directory)
        board = ("-p", emulated_platform(Path(directory)), "--cc", cc, "--counter", "qemu")
        if pqv8(["bench", *board, "--results", str(runs), *words]) != 0:
            raise MupqError(f"bench failed with {cc}, so results/ is as it was")
        return store.load(store.newest(runs))


def emulated_platform(directory: Path) -> str:
    """A machine runs a generic board natively if it can, and a board file of its own never."""
    if choose_target(PLATFORM, host_board()).connection == "qemu":
        return PLATFORM
    board = directory / f"{PLATFORM}-emulated.yml"
    lines = (
        f"cflags: -march={PLATFORM}",
        "features: [asimd, aes, pmull, sha2]",
        "qemu-cpu: cortex-a72",
    )
    board.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return str(board)
