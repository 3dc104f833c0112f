"""pqv8 profile"""

import argparse
import sys

from mupq.boards.timing import core_named
from mupq.cli import options
from mupq.cli.console import Console
from mupq.counters import COUNTERS
from mupq.engine.job import MAX_CPU
from mupq.errors import UsageError
from mupq.profile import profile
from mupq.report.model import Section
from mupq.report.text import show
from mupq.run import Settings

EXAMPLE = "pqv8 profile snova-24-5-16-4-esk --impl aarch64 --inlined"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_build(parser)
    group = parser.add_argument_group("profiling")
    group.add_argument(
        "--inlined", action="store_true", help="break each function down by what is inlined into it"
    )
    group.add_argument(
        "--min-share",
        type=percentage,
        default=1.0,
        metavar="PERCENT",
        help="name the functions with at least this share, inclusive (default: %(default)g)",
    )
    group.add_argument(
        "--counter",
        choices=[name for name, counter in COUNTERS.items() if counter.plugin],
        help="model adds the board's modelled cycles, by function, cause and loop (default: qemu)",
    )
    group.add_argument(
        "--cpu",
        type=options.whole_number(0, MAX_CPU),
        metavar="N",
        help="the core to model, on a board with two kinds",
    )
    group.add_argument(
        "--mca", metavar="CORE", help="model this core, board or core's file, whatever the build"
    )
    group.add_argument(
        "--loops",
        type=options.whole_number(0, 100),
        default=3,
        metavar="N",
        help="list the N hottest loops instruction by instruction (default: %(default)s)",
    )
    group.add_argument(
        "--iteration",
        type=options.whole_number(0, 1_000_000),
        metavar="N",
        help="take the inputs of bench's sample N (default: the first without a retry)",
    )
    options.add_inputs(group)
    options.add_timeout(group)


def percentage(text: str) -> float:
    value = float(text)
    if not 0 <= value <= 100:
        raise argparse.ArgumentTypeError("must be from 0 to 100")
    return value


def run(arguments: argparse.Namespace) -> int:
    if not arguments.schemes and not arguments.schemes_from:
        raise UsageError(f"name the scheme to profile, as in: {EXAMPLE}")
    core, caveat = (None, "") if arguments.mca is None else core_named(arguments.mca)
    if core and (arguments.counter == "qemu" or arguments.cpu is not None):
        raise UsageError("--mca names the core to model, so it takes no --counter qemu or --cpu")
    if arguments.cpu is not None and arguments.counter != "model":
        raise UsageError("--cpu chooses the core to model, so it needs --counter model")
    job = options.job(
        arguments,
        catalog=options.catalog(arguments),
        settings=Settings(arguments.seed, arguments.mlen),
        timeout=arguments.timeout,
        counter="model" if core else arguments.counter,
        cpu=arguments.cpu,
        core=core,
    )
    a = arguments
    whole = profile(job, Console(), _show, a.inlined, a.min_share, a.loops, caveat, a.iteration)
    return options.exit_status(arguments, job.catalog, not whole)


def _show(section: Section) -> None:
    show([section])
    if not sys.stdout.isatty():
        print(flush=True)
