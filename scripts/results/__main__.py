"""Measure every scheme, and rewrite results/ and the README's headline figures from the run."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mupq import engine, paths, store
from mupq.cli import bench
from mupq.cli.dispatch import attach_cflags
from mupq.cli.options import catalog
from mupq.errors import MupqError
from mupq.report.joining import joined
from mupq.report.output import write_whole
from scripts.counting import count_instructions, whole_run
from scripts.results import avr, cores, headline, kernels
from scripts.results.publish import LTO_RUN_FILE, RUN_FILE, modelled_run_file, publish

# Seconds for each implementation's samples, at QEMU's nominal rate.
BUDGET = 0.5
HEADLINE_BUDGET = 8  # for the README's schemes, whose means must be within 5%
MODEL_BUDGET = 80  # likewise, at the model's rate
_SPEED_ALONE = ("--nostack", "--nohashing", "--nosize")


def measure(root: Path, options: Sequence[str]) -> None:
    """Measure the README's schemes, and then all others into the same run."""
    runs = paths.runs_dir() / "all"
    count([*headline.LISTED, f"--budget={HEADLINE_BUDGET}", *options], runs)
    store.save(count(["all", "--resume", *options], runs), root / RUN_FILE)


def measure_with_lto(root: Path, options: Sequence[str]) -> None:
    """Measure speed alone with LTO, for the schemes whose kernels the stored run has."""
    schemes = kernels.schemes_with_kernels(store.load(root / RUN_FILE))
    if not schemes:
        raise MupqError(f"{RUN_FILE} has no {kernels.VARIANT}; the step 'measure' comes first")
    argv = [*schemes, "--impl", ",".join(kernels.IMPLEMENTATIONS), "-l"]
    argv += [*_SPEED_ALONE, *options]
    store.save(count(argv, paths.runs_dir() / "kernels-lto"), root / LTO_RUN_FILE)


def model(root: Path, options: Sequence[str]) -> None:
    """Model SNOVA and ML-KEM briefly on each core, and the README's schemes at length."""
    directory, runs = paths.runs_dir() / "modelled", {}
    for board in cores.BOARDS:
        at_length = headline.LISTED if board in headline.BOARDS else {}
        others = [f"{s}/{headline.IMPLEMENTATION}" for s in cores.SCHEMES if s not in at_length]
        runs[board] = model_briefly(
            board, [*others, *kernels.MODELLED], options, directory / "brief"
        )
        if at_length:
            argv = [*map("/".join, at_length.items()), f"--budget={MODEL_BUDGET}", *options]
            runs[board] = joined([_model(board, argv, directory / "headline"), runs[board]])
    for board, run in runs.items():
        store.save(run, root / modelled_run_file(board))


def model_briefly(
    board: str, labels: Sequence[str], options: Sequence[str] = (), runs: Path | None = None
) -> store.Run:
    """Take just the samples that the page of cores uses."""
    return _model(board, [*labels, *options, f"--iterations={cores.SAMPLES}"], runs)


def _model(board: str, argv: Sequence[str], runs: Path | None) -> store.Run:
    job = job_of([*argv, *_SPEED_ALONE], runs)
    return whole_run(replace(job, platform=board, counter="model"))


def measure_avr(root: Path, options: Sequence[str]) -> None:
    """Simulate the ciphers at each length, and write their page."""
    argv = ["lightweight", f"--iterations={avr.SAMPLES}", *options]
    runs = [simulate(argv, length, paths.runs_dir() / "avr") for length in avr.LENGTHS]
    text = avr.page(root, runs)
    for run in runs:
        store.save(run, root / avr.run_file(run.message_bytes))
    write_whole(root / avr.PAGE, text.encode())


def simulate(argv: Sequence[str], length: int, runs: Path | None = None) -> store.Run:
    job = job_of([*argv, f"--mlen={length}"], runs)
    return whole_run(replace(job, platform=avr.BOARD))


def count(argv: Sequence[str], runs: Path) -> store.Run:
    return count_instructions(job_of(argv, runs))


def job_of(argv: Sequence[str], runs: Path | None) -> engine.Job:
    """Make the job that bench makes of these options. It can be resumed from `runs`."""
    parser = argparse.ArgumentParser(prog="python3 -m scripts.results")
    bench.add_arguments(parser)
    parser.set_defaults(cc="gcc", budget=BUDGET, timeout=600, results=runs)
    arguments = parser.parse_intermixed_args(attach_cflags(list(argv)))
    if arguments.platform or arguments.counter or arguments.boards:
        parser.error("results/ has its own boards and counters: no -p, --counter or --boards")
    return replace(bench.job(arguments), catalog=catalog(arguments))


_MEASURING_STEPS = {"measure": measure, "lto": measure_with_lto, "model": model, "avr": measure_avr}


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python3 -m scripts.results",
        description=__doc__,
        epilog="Further options of any step but 'write' go to bench, such as --resume or --budget.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "step",
        choices=(*_MEASURING_STEPS, "write"),
        help=f"make {RUN_FILE}, make {LTO_RUN_FILE}, make the modelled runs, "
        f"make {avr.PAGE} and its runs, or use them all",
    )
    arguments, options = parser.parse_known_args()
    if options and arguments.step == "write":
        parser.error(f"'write' takes no options: {' '.join(options)}")
    try:
        if arguments.step in _MEASURING_STEPS:
            _MEASURING_STEPS[arguments.step](paths.data_root(), options)
        else:
            for path in publish(paths.data_root()):
                print(f"Wrote {path}", file=sys.stderr)
    except (MupqError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
