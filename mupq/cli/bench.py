"""pqv8 bench"""

import argparse
from collections.abc import Sequence
from dataclasses import astuple, replace
from pathlib import Path

from mupq import store
from mupq.build import Built, Configuration, Flavour, build_plugin, code_size
from mupq.cli import options, running
from mupq.errors import EXIT_FAILED, EXIT_INTERRUPTED, EXIT_OK, MupqError, UsageError
from mupq.report import print_tables
from mupq.run import Connection, Harness, ProgramError, Settings, connect, counters, measure
from mupq.run.provenance import now, revision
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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_build(parser)
    options.add_results(parser)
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
    group.add_argument(
        "--mlen",
        type=running.whole_number(0, 1 << 30),
        default=Settings.message_bytes,
        metavar="BYTES",
        help="message length (default: %(default)s)",
    )
    group.add_argument(
        "--seed",
        type=running.whole_number(0, 2**53 - 1),  # what any reader of JSON keeps exact
        default=Settings.seed,
        help="where keys, messages and randomness come from (default: %(default)s)",
    )
    running.add_timeout(group)
    for name, what in (
        ("speed", "speed"),
        ("stack", "stack use"),
        ("hashing", "the hashing share"),
        ("size", "code size"),
    ):
        group.add_argument(f"--no{name}", action="store_true", help=f"do not measure {what}")


def run(arguments: argparse.Namespace) -> int:
    settings = _settings(arguments)
    by_default = not arguments.schemes and not arguments.schemes_from
    plan = options.plan(arguments, default=DEFAULT_SELECTION)
    flavours = [Flavour.PLAIN, *([Flavour.HASHING] if settings.hashing else [])]
    outcomes = options.build_with_progress(plan.configuration, plan.implementations, flavours)
    programs = [built for built in outcomes if not built.error]
    if not programs:
        raise MupqError("nothing was built, so there is nothing to measure")

    connection = connect(plan.configuration.target, arguments.timeout, _plugin(plan.configuration))
    record = _empty_run(plan, outcomes, settings, _any_harness(connection, programs))
    options.note(counters.describe(record.counter))
    path = store.new_path(arguments.results, record)
    store.save(record, path)  # a directory that cannot be written shows before the work, not after
    order = {(each.scheme.name, each.name): i for i, each in enumerate(plan.implementations)}
    counter = record.counter

    def work(built: Built) -> Result | Failure:
        outcome = measure(connection, built, counter, settings)
        if isinstance(outcome, Failure) or arguments.nosize:
            return outcome
        return _with_code_size(outcome, plan.configuration, built)

    def keep(_: Built, outcome: Result | Failure) -> str:
        nonlocal record
        if isinstance(outcome, Failure):
            record = replace(record, failures=(*record.failures, outcome))
        else:
            results = [*record.results, outcome]
            results.sort(key=lambda result: order[result.scheme, result.implementation])
            record = replace(record, results=tuple(results))
        store.save(record, path)
        return _progress_words(outcome)

    try:
        at_once = connection.slots if counters.is_exact(counter) else 1
        running.work_through("Measuring", connection, programs, work, keep, at_once)
        record = replace(record, complete=True)
    except KeyboardInterrupt:
        if not record.results and not record.failures:
            path.unlink()
            raise
    status = _conclude(record, path)
    if status == EXIT_OK and running.lacks_named_schemes(arguments, plan):
        return EXIT_FAILED
    if by_default:
        options.note("This is a selection. For every scheme: python3 benchmarks.py all")
    return status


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


def _plugin(configuration: Configuration) -> Path | None:
    try:
        return build_plugin() if configuration.target.connection == "qemu" else None
    except MupqError as error:
        options.note(str(error))
        return None


def _any_harness(connection: Connection, programs: Sequence[Built]) -> Harness:
    """A program that starts. A broken one must not be taken for a broken counter."""
    errors = []
    for built in programs:
        kind = built.implementation.scheme.kind
        harness = Harness(connection, built.programs[Flavour.PLAIN], kind)
        try:
            harness.sizes()
            return harness
        except ProgramError as error:
            errors.append(f"{built.implementation.label}: {error}")
    raise MupqError(f"no program starts. {errors[0]}")


def _empty_run(
    plan: options.Plan, outcomes: Sequence[Built], settings: Settings, harness: Harness
) -> Run:
    counter, core = counters.choose_counter(harness)
    configuration, compiler = plan.configuration, plan.configuration.toolchain
    machine = replace(harness.connection.machine, core=core)
    failures = [
        Failure(each.scheme, each.implementation or "", "discover", each.message)
        for each in plan.problems
    ]
    failures += [
        Failure(each.implementation.scheme.name, each.implementation.name, "build", each.error)
        for each in outcomes
        if each.error
    ]
    return Run(
        started=now(),
        revision=revision(),
        seed=settings.seed,
        message_bytes=settings.message_bytes,
        machine=machine,
        toolchain=store.Toolchain(
            " ".join(compiler.cc), compiler.version, configuration.cflags, configuration.lto
        ),
        counter=counter,
        failures=tuple(failures),
        skipped=tuple(store.Skipped(i.scheme.name, i.name, why) for i, why in plan.skipped),
        warnings=plan.missing,
    )


def _with_code_size(result: Result, configuration: Configuration, built: Built) -> Result | Failure:
    try:
        return replace(result, code_size=store.CodeSize(*astuple(code_size(configuration, built))))
    except MupqError as error:
        return Failure(result.scheme, result.implementation, "size", str(error))


def _progress_words(outcome: Result | Failure) -> str:
    if isinstance(outcome, Failure):
        return f"FAILED ({outcome.stage}): {outcome.message}"
    samples = max(map(len, outcome.speed.values()), default=0)
    return running.counted(samples, "sample") if samples else "done"


def _conclude(record: Run, path: Path) -> int:
    try:
        store.save(record, path)
    finally:
        print_tables(record)
    summary = f"{len(record.results)} measured"
    if record.failures:
        names = ", ".join(f"{f.scheme}/{f.implementation}".rstrip("/") for f in record.failures)
        summary += f", {len(record.failures)} FAILED ({names})"
    options.note(f"{summary}{'' if record.complete else ', then interrupted'}. Stored in {path}")
    if not record.complete:
        return EXIT_INTERRUPTED
    return EXIT_FAILED if record.failures else EXIT_OK
