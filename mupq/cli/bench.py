"""pqv8 bench"""

import argparse
import shlex
import sys
from collections.abc import Sequence
from dataclasses import replace

from mupq import engine, store
from mupq.boards import architecture_of, find_board
from mupq.boards.timing import nearest_boards
from mupq.cli import console, kernels, options
from mupq.counters import COUNTERS, CounterType
from mupq.engine.job import MAX_CPU, MAX_ITERATIONS
from mupq.errors import EXIT_FAILED, EXIT_INTERRUPTED, EXIT_OK, BoardLostError, UsageError
from mupq.report import print_tables
from mupq.run.measuring import MEASUREMENTS, Settings

EXAMPLE = """\
pqv8 bench snova-24-5-16-4-esk -i 100
pqv8 bench snova-r3-i-s/aarch64 --cc gcc,clang -o speed,size --lto both"""

# What a first look needs, in a few minutes: SNOVA's round 3 and each rank of round 1, at level 1,
# the other candidates, and the standards.
DEFAULT_SELECTION = (
    "snova-r3-i-s",
    "snova-r3-i-s-aes",
    "snova-24-5-16-4-*",
    "snova-25-8-16-3-esk",
    "snova-28-17-16-2-esk",
    "mayo-1",
    "ov-Ip",
    "ov-Ip-pkc",
    "ml-dsa-44",
    "falcon-512",
    "sphincs-sha2-128f-simple",
    "sphincs-shake-128f-simple",
)
# The timing model is a hundred times slower than QEMU, so it goes without these.
_SLOW_SCHEMES, _SLOW_IMPLEMENTATIONS = "sphincs-", ("ref", "opt")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_build(
        parser,
        "-p, --cc, -o and --mlen take lists with commas, and --lto takes 'both'.\n"
        "Every combination is then measured, and stored as a run of its own.",
    )
    options.add_boards(parser)
    options.add_results(parser)
    parser.add_argument(
        "--resume",
        action="store_true",
        help="measure only what the latest run of this board lacks, and add it to that run",
    )
    parser.add_argument(
        "--full", action="store_true", help="print every column and note, and the whole method"
    )
    group = parser.add_argument_group(
        "measuring",
        "With no SCHEME, and no --schemes-from, bench takes SNOVA at level 1 beside MAYO, UOV,\n"
        "ML-DSA, Falcon and SPHINCS+. 'pqv8 bench all' takes every signature scheme and KEM. On\n"
        "an AVR it takes the ciphers, at 8, 64 and 1024 bytes; elsewhere, name their group,\n"
        "'lightweight'.",
    )
    group.add_argument(
        "-i",
        "--iterations",
        type=options.whole_number(1, MAX_ITERATIONS),
        metavar="N",
        help="samples of each operation (default: as many as fit the budget)",
    )
    group.add_argument(
        "--budget",
        type=options.seconds,
        metavar="SECONDS",
        help="time for each implementation's samples "
        f"(default: {CounterType.budget:g}; {COUNTERS['model'].budget:g} with the model, "
        f"{COUNTERS['simavr'].budget:g} on an AVR)",
    )
    options.add_inputs(group)
    parser.set_defaults(mlen=None)  # an architecture may have lengths of its own
    kernels.add_argument(group)
    group.add_argument(
        "--counter",
        choices=list(COUNTERS),
        help="use this one or fail (default: the first of them that works, but never the model, "
        "which estimates a board's cycles without the board)",
    )
    group.add_argument(
        "--cpu",
        type=options.whole_number(0, MAX_CPU),
        metavar="N",
        help="the core to run on, or to model (default: one of the fastest type)",
    )
    options.add_timeout(group)
    for name, what in MEASUREMENTS.items():
        group.add_argument(f"--no{name}", action="store_true", help=f"do not measure {what}")


def job(arguments: argparse.Namespace) -> engine.Job:
    """Make the job, without schemes, that the options describe."""
    a = arguments
    measured = {name: not getattr(a, f"no{name}") for name in MEASUREMENTS}
    if not any(wanted for name, wanted in measured.items() if name != "prepared"):
        raise UsageError(
            "--nospeed, --nostack, --nohashing and --nosize together leave nothing to measure"
        )
    length = Settings.message_bytes if a.mlen is None else a.mlen
    settings = Settings(a.seed, length, a.iterations, a.budget, **measured)
    return options.connected_job(
        a,
        kernels=kernels.chosen(a),
        settings=settings,
        counter=a.counter,
        cpu=a.cpu,
        results=a.results,
        resume=a.resume,
    )


def run(arguments: argparse.Namespace) -> int:
    first = options.first_values(arguments)
    base = job(first)
    arguments.schemes = first.schemes  # to which --kernels may have added
    jobs = options.jobs(arguments, base, DEFAULT_SELECTION)
    is_selection = not arguments.schemes and not arguments.schemes_from
    if is_selection and not arguments.impl and any(each.is_modelled for each in jobs):
        console.note("The model's selection leaves out SPHINCS+, ref and opt, which take it long.")
        jobs = [_without_slow_code(each) if each.is_modelled else each for each in jobs]
    jobs = engine.sweep.prepared(jobs, console.note)
    if len(jobs) == 1 and not jobs[0].name:
        done = engine.bench(jobs[0], console.Console())
        print_tables(done.run, full=arguments.full)
        sys.stdout.flush()
        status = _conclude(arguments, jobs[0], done, console.Console())
        _point_to_cycles(jobs[0], done)
    else:
        status = _bench_each(arguments, jobs)
    has_more = any(not architecture_of(each.platform).kinds for each in jobs)
    if status == EXIT_OK and is_selection and has_more:
        console.note("This is a selection. For every scheme: pqv8 bench all")
    return status


def _bench_each(arguments: argparse.Namespace, jobs: Sequence[engine.Job]) -> int:
    """Measure several jobs, and end with one table of all that was measured, even after Ctrl-C."""
    if any(each.combination for each in jobs):
        console.note(f"A sweep of {len(jobs)} runs: {'; '.join(each.title for each in jobs)}")
    finished: dict[int, engine.Benchmark] = {}

    def bench(job: engine.Job, terminal: console.Console) -> int:
        finished[jobs.index(job)] = done = engine.bench(job, terminal)
        return _conclude(arguments, job, done, terminal)

    def finish() -> None:
        if in_order := [finished[index] for index in sorted(finished)]:
            print_tables(*(done.run for done in in_order), full=arguments.full)
            sys.stdout.flush()
            _point_to_cycles(jobs[min(finished)], in_order[0])
            files = (done.path for done in in_order if done.path and done.path.exists())
            names = (str(console.shortened(file)) for file in files)
            console.note(f"For these tables again: pqv8 report {shlex.join(names)}")

    return console.run_each(jobs, bench, finish)


def _without_slow_code(job: engine.Job) -> engine.Job:
    kept = tuple(
        each
        for each in job.catalog.implementations
        if each.name not in _SLOW_IMPLEMENTATIONS and not each.scheme.name.startswith(_SLOW_SCHEMES)
    )
    return replace(job, catalog=replace(job.catalog, implementations=kept))


def _way_to_cycles(job: engine.Job, run: store.Run) -> str:
    """Say how a run that ended in instructions can have modelled cycles."""
    if job.platform == "native":
        return ""
    board = find_board(job.platform or run.machine.board)
    advice = "These are instructions. For modelled cycles, add --counter model"
    if board.timing:
        return f"{advice}."
    near = ", ".join(nearest_boards(board))
    return near and f"{advice}, and name a board with -p: {near}."


def _point_to_cycles(job: engine.Job, done: engine.Benchmark) -> None:
    in_instructions = not done.stopped and done.run.counter.unit == "instructions"
    if in_instructions and (way := _way_to_cycles(job, done.run)):
        console.note(way)


def _conclude(
    arguments: argparse.Namespace,
    job: engine.Job,
    done: engine.Benchmark,
    terminal: console.Console,
) -> int:
    """Say how a job ended, and return its exit status."""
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
