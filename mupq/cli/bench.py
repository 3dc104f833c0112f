"""pqv8 bench"""

import argparse
from functools import partial

from mupq import engine, store
from mupq.cli import console, options
from mupq.counters import COUNTERS
from mupq.engine.job import MAX_CPU
from mupq.errors import EXIT_FAILED, EXIT_INTERRUPTED, EXIT_OK, BoardLostError, UsageError
from mupq.report import print_tables
from mupq.run.measuring import MEASUREMENTS, Settings

EXAMPLE = "pqv8 bench snova-24-5-16-4-esk -i 100"

# What a first look needs, in a few minutes: SNOVA's round 3 and each rank of round 1, at level 1,
# and the standards.
DEFAULT_SELECTION = (
    "snova-r3-i-s",
    "snova-r3-i-s-aes",
    "snova-24-5-16-4-*",
    "snova-25-8-16-3-esk",
    "snova-28-17-16-2-esk",
    "ml-dsa-44",
    "falcon-512",
    "sphincs-sha2-128f-simple",
    "sphincs-shake-128f-simple",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_build(parser)
    options.add_boards(parser)
    options.add_results(parser)
    parser.add_argument(
        "--resume",
        action="store_true",
        help="measure only what the latest run of this board lacks, and add it to that run",
    )
    group = parser.add_argument_group(
        "measuring",
        "With no SCHEME, and no --schemes-from, bench takes SNOVA at level 1 beside ML-DSA,\n"
        "Falcon and SPHINCS+. 'pqv8 bench all' takes every scheme.",
    )
    group.add_argument(
        "-i",
        "--iterations",
        type=options.whole_number(1, 1_000_000),
        metavar="N",
        help="samples of each operation (default: as many as fit the budget)",
    )
    group.add_argument(
        "--budget",
        type=options.seconds,
        default=Settings.budget,
        metavar="SECONDS",
        help="time for each implementation's samples (default: %(default)g)",
    )
    options.add_inputs(group)
    group.add_argument(
        "--counter",
        choices=list(COUNTERS),
        help="use this one or fail (default: the first of them that works)",
    )
    group.add_argument(
        "--cpu",
        type=options.whole_number(0, MAX_CPU),
        metavar="N",
        help="the core to run on (default: one of the fastest type)",
    )
    options.add_timeout(group)
    for name, what in MEASUREMENTS.items():
        group.add_argument(f"--no{name}", action="store_true", help=f"do not measure {what}")


def job(arguments: argparse.Namespace) -> engine.Job:
    """Make the job, without schemes, that the options describe."""
    a = arguments
    measured = {name: not getattr(a, f"no{name}") for name in MEASUREMENTS}
    if not any(measured.values()):
        raise UsageError("the four --no options together leave nothing to measure")
    settings = Settings(a.seed, a.mlen, a.iterations, a.budget, **measured)
    return options.connected_job(
        a, settings=settings, counter=a.counter, cpu=a.cpu, results=a.results, resume=a.resume
    )


def run(arguments: argparse.Namespace) -> int:
    jobs = options.jobs(arguments, job(arguments), DEFAULT_SELECTION)
    status = console.run_each(jobs, partial(_bench, arguments))
    if status == EXIT_OK and not arguments.schemes and not arguments.schemes_from:
        console.note("This is a selection. For every scheme: pqv8 bench all")
    return status


def _bench(arguments: argparse.Namespace, job: engine.Job, terminal: console.Console) -> int:
    done = engine.bench(job, terminal)
    with terminal.printing():
        print_tables(done.run)
    if isinstance(done.stopped, store.RunFileError):
        raise done.stopped
    summary, lost = f"{len(done.run.results)} measured", isinstance(done.stopped, BoardLostError)
    if failures := done.run.failures:
        summary += f", {len(failures)} FAILED ({', '.join(each.label for each in failures)})"
    if done.stopped:
        summary += ", then the board was lost" if lost else ", then interrupted"
    terminal.note(f"{summary}. Stored in {done.path}")
    if not done.stopped:
        return options.exit_status(arguments, job.catalog, failures)
    if lost:
        terminal.note(f"error: {done.stopped}")
    terminal.note("To measure the rest, repeat the command with --resume.")
    return EXIT_FAILED if lost else EXIT_INTERRUPTED
