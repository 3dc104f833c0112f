"""Measure every scheme, and rewrite results/ and the README's headline figures from the run."""

import argparse
import contextlib
import io
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mupq import paths, store
from mupq.cli import main as pqv8
from mupq.errors import MupqError
from scripts import snova_speed
from scripts.results.publish import RUN_FILE, publish

# Seconds for each implementation's samples, at QEMU's nominal rate.
BUDGET = "0.5"


def measure(root: Path, options: Sequence[str]) -> None:
    """The run is kept in results/runs/all as it grows, so --resume can go on with it."""
    runs = paths.runs_dir() / "all"
    with tempfile.TemporaryDirectory() as directory, contextlib.redirect_stdout(io.StringIO()):
        board = (
            "-p",
            snova_speed.emulated_platform(Path(directory)),
            "--cc",
            "gcc",
            "--counter",
            "qemu",
        )
        method = ("--budget", BUDGET, "--timeout", "600", "--results", str(runs))
        if pqv8(["bench", "all", *board, *method, *options]) != 0:
            raise MupqError("bench failed, so results/ is as it was")
    store.save(store.load(store.newest(runs)), root / RUN_FILE)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python3 -m scripts.results",
        description=__doc__,
        epilog="Further options of 'measure' go to bench, such as --resume or --budget.",
        allow_abbrev=False,
    )
    parser.add_argument("step", choices=("measure", "write"), help=f"make {RUN_FILE}, or use it")
    arguments, options = parser.parse_known_args()
    if options and arguments.step == "write":
        parser.error(f"'write' takes no options: {' '.join(options)}")
    try:
        if arguments.step == "measure":
            measure(paths.data_root(), options)
        else:
            for path in publish(paths.data_root()):
                print(f"Wrote {path}", file=sys.stderr)
    except (MupqError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
