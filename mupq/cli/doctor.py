"""pqv8 doctor"""

import argparse
from collections.abc import Iterator
from itertools import chain

from mupq.boards import find_board
from mupq.build import Flavour
from mupq.cli import options, running, site
from mupq.discover import find
from mupq.doctor import Finding, State, as_text, counter_findings, host_findings
from mupq.errors import EXIT_FAILED, EXIT_OK, MupqError
from mupq.run import Harness, counters

EXAMPLE = "pqv8 doctor -p rpi4 --ssh pi@raspberrypi"

# Portable, quick to compile, and needs no download.
_SPECIMEN = ("snova-25-8-16-3-ssk", "ref")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_build(parser)
    running.add_timeout(site.add_arguments(parser))


def run(arguments: argparse.Namespace) -> int:
    site.check_usage(arguments)
    if arguments.platform not in (None, "native"):
        find_board(arguments.platform)
    broken = False
    for finding in chain(host_findings(), _platform_findings(arguments)):
        print(as_text(finding), flush=True)
        broken |= finding.state is State.BROKEN
    return EXIT_FAILED if broken else EXIT_OK


def _platform_findings(arguments: argparse.Namespace) -> Iterator[Finding]:
    """Takes the steps that bench would take, up to the first that fails."""
    scheme, implementation = _SPECIMEN
    step = "Platform"
    try:
        with site.open_site(arguments, find((), [scheme], (), [implementation])) as here:
            configuration, connection = here.plan.configuration, here.connect()
            machine = connection.machine
            way = "emulated" if machine.emulated else machine.connection
            yield Finding(State.OK, step, f"{machine.board} ({way}), on {machine.cpu}")

            step = "Build"
            [built] = here.build()
            if built.error:
                raise MupqError(built.error)
            words = (*configuration.toolchain.cc, *configuration.cflags)
            yield Finding(State.OK, step, " ".join(words))

            step = "Run"
            harness = Harness(connection, built.programs[Flavour.PLAIN])
            harness.sizes()
            yield Finding(State.OK, step, "the harness starts and answers")
            with here.alone():
                trials = counters.survey(harness)
            yield from counter_findings(machine, trials)
    except MupqError as error:
        yield Finding(State.BROKEN, step, str(error))
