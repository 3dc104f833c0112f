"""pqv8 bench"""

import argparse
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from mupq import store
from mupq.build import Built, Flavour
from mupq.build.toolchain import binutil
from mupq.cli import fleet, messages, options, recording, running
from mupq.cli.fleet_file import MOST_CPU
from mupq.cli.site import Site
from mupq.errors import EXIT_FAILED, EXIT_INTERRUPTED, EXIT_OK, MupqError, UsageError
from mupq.report import print_tables
from mupq.run import BoardLostError, Connection, Harness, ProgramError, Settings, counters, measure
from mupq.run.connections import Qemu
from mupq.run.consistency import disagreements, fingerprint
from mupq.run.measuring import Withhold
from mupq.run.resume import is_whole
from mupq.store import Failure, Result, Run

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
_REBUILT = "another command rebuilt or removed its program before the measurement was over"

# An implementation's outcome, and a remark for each of its figures that was withheld.
_Measured = tuple[Result | Failure, list[str]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_build(parser)
    fleet.add_arguments(parser)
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
        type=running.whole_number(1, 1_000_000),
        metavar="N",
        help="samples of each operation (default: as many as fit the budget)",
    )
    group.add_argument(
        "--budget",
        type=running.seconds,
        default=Settings.budget,
        metavar="SECONDS",
        help="time for each implementation's samples (default: %(default)g)",
    )
    running.add_inputs(group)
    group.add_argument(
        "--counter",
        choices=counters.NAMES,
        help="use this one or fail (default: the first of them that works)",
    )
    group.add_argument(
        "--cpu",
        type=running.whole_number(0, MOST_CPU),
        metavar="N",
        help="the core to run on (default: one of the fastest type)",
    )
    running.add_timeout(group)
    for name, what in recording.MEASUREMENTS.items():
        group.add_argument(f"--no{name}", action="store_true", help=f"do not measure {what}")


def run(arguments: argparse.Namespace) -> int:
    status = fleet.run(arguments, partial(_bench, _settings(arguments)), DEFAULT_SELECTION)
    if status == EXIT_OK and not arguments.schemes and not arguments.schemes_from:
        messages.note("This is a selection. For every scheme: python3 benchmarks.py all")
    return status


def _bench(settings: Settings, arguments: argparse.Namespace, site: Site) -> int:
    outcomes = site.build([Flavour.PLAIN, *([Flavour.HASHING] if settings.hashing else [])])
    programs = [built for built in outcomes if not built.error]
    if not programs:
        raise MupqError("nothing was built, so there is nothing to measure")

    fingerprints = {built.implementation.label: fingerprint(built) for built in programs}
    connection = site.connect()
    harness = _any_harness(connection, programs)
    counter, machine = counters.set_up(harness, arguments.counter, arguments.cpu)
    messages.note(counters.describe(counter))
    exact = counters.is_exact(counter)
    if exact and isinstance(connection, Qemu) and connection.emulator.warning:
        messages.note(connection.emulator.warning)
        settings = replace(settings, budget=settings.budget / connection.emulator.slowdown)

    record = recording.empty_run(arguments, site, outcomes, counter, machine)
    sized = not arguments.nosize
    if sized and (obstacle := _size_obstacle(site)):
        sized = False
        record = replace(record, warnings=(*record.warnings, f"No code size: {obstacle}."))

    def work(built: Built) -> _Measured:
        withheld = []

        def withhold(figure: str, reason: str) -> None:
            withheld.append(f"No {figure}: {' '.join(reason.split()).rstrip('.')}")

        outcome = measure(connection, built, counter, settings, withhold)
        if isinstance(outcome, Result) and sized:
            outcome = replace(outcome, code_size=_code_size(site, built, withhold))
        if fingerprint(built) != fingerprints[built.implementation.label]:
            outcome = Failure(outcome.scheme, outcome.implementation, "build", _REBUILT)
        return outcome, withheld

    with nullcontext() if exact else site.alone():
        path, record = recording.begin(arguments, record)
        status = _measure_missing(site, connection, programs, work, record, path)
    lacking = status == EXIT_OK and running.lacks_named_schemes(arguments, site.plan)
    return EXIT_FAILED if lacking else status


def _measure_missing(
    site: Site,
    connection: Connection,
    programs: Sequence[Built],
    work: Callable[[Built], _Measured],
    record: Run,
    path: Path,
) -> int:
    plan, counter = site.plan, record.counter
    order = {(each.scheme.name, each.name): i for i, each in enumerate(plan.implementations)}
    measured = {result.label for result in record.results}
    missing = [built for built in programs if built.implementation.label not in measured]
    warnings = dict.fromkeys(record.warnings)
    lacking: dict[str, list[str]] = {}  # the implementations by remark, so that each is made once

    def keep(_: Built, done: _Measured) -> str:
        nonlocal record
        outcome, withheld = done
        if isinstance(outcome, Failure):
            record = replace(record, failures=(*record.failures, outcome))
        else:
            results = [*record.results, outcome]
            results.sort(key=lambda result: order.get((result.scheme, result.implementation), -1))
            warnings.update(dict.fromkeys(disagreements(outcome, record.results)))
            for remark in withheld:
                lacking.setdefault(remark, []).append(outcome.label)
            gaps = (f"{remark} ({', '.join(names)})." for remark, names in lacking.items())
            record = replace(record, results=tuple(results), warnings=(*warnings, *gaps))
        store.save(record, path)
        return _progress_words(outcome)

    try:
        at_once = connection.slots if counters.is_exact(counter) else 1
        running.work_through("Measuring", connection, missing, work, keep, at_once)
    except (KeyboardInterrupt, BoardLostError) as stop:
        if not record.results and not record.failures:
            path.unlink()
            raise
        lost = isinstance(stop, BoardLostError)
        _conclude(record, path, ", then the board was lost" if lost else ", then interrupted")
        if lost:
            messages.note(f"error: {stop}")
        messages.note("To measure the rest, repeat the command with --resume.")
        return EXIT_FAILED if lost else EXIT_INTERRUPTED
    _conclude(replace(record, complete=is_whole(record)), path)
    return EXIT_FAILED if record.failures else EXIT_OK


def _settings(arguments: argparse.Namespace) -> Settings:
    if arguments.nospeed and arguments.nostack and arguments.nohashing and arguments.nosize:
        raise UsageError("the four --no options together leave nothing to measure")
    return Settings(
        seed=arguments.seed,
        message_bytes=arguments.mlen,
        samples=arguments.iterations,
        budget=arguments.budget,
        speed=not arguments.nospeed,
        stack=not arguments.nostack,
        hashing=not arguments.nohashing,
    )


def _any_harness(connection: Connection, programs: Sequence[Built]) -> Harness:
    """A program that starts. A broken one must not be taken for a broken counter."""
    errors = []
    for built in programs:
        harness = Harness(connection, built.programs[Flavour.PLAIN])
        try:
            harness.sizes()
            return harness
        except ProgramError as error:
            errors.append(f"{built.implementation.label}: {error}")
    raise MupqError(f"no program starts. {errors[0]}")


def _size_obstacle(site: Site) -> str:
    """Why no implementation can get a code size; nothing if they can."""
    configuration = site.plan.configuration
    if site.builds_there:
        reason = "with LTO, it is not measured for programs that are built over a connection"
        return reason if configuration.lto else ""
    try:
        binutil(configuration.toolchain, "size")
    except MupqError as error:
        return str(error)
    return ""


def _code_size(site: Site, built: Built, withhold: Withhold) -> store.CodeSize | None:
    try:
        return site.code_size(built)
    except BoardLostError:
        raise
    except (MupqError, OSError) as error:
        withhold("code size", str(error).rpartition("\n")[2])  # the command before it is long
        return None


def _progress_words(outcome: Result | Failure) -> str:
    if isinstance(outcome, Failure):
        return f"FAILED ({outcome.stage}): {outcome.message}"
    samples = max(map(len, outcome.speed.values()), default=0)
    return running.counted(samples, "sample") if samples else "done"


def _conclude(record: Run, path: Path, ending: str = "") -> None:
    try:
        store.save(record, path)
    finally:
        with fleet.turn_to_print():
            print_tables(record)
    summary = f"{len(record.results)} measured"
    if record.failures:
        names = ", ".join(f.label for f in record.failures)
        summary += f", {len(record.failures)} FAILED ({names})"
    messages.note(f"{summary}{ending}. Stored in {path}")
