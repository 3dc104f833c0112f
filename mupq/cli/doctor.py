"""pqv8 doctor"""

import argparse
from itertools import chain

from mupq.boards import find_board
from mupq.cli import options
from mupq.cli.console import Console
from mupq.doctor import State, diagnose_host, diagnose_job
from mupq.errors import EXIT_FAILED, EXIT_OK

EXAMPLE = "pqv8 doctor -p rpi4 --ssh pi@raspberrypi"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_build(parser)
    options.add_timeout(options.add_connection(parser))


def run(arguments: argparse.Namespace) -> int:
    job = options.connected_job(arguments)
    job.check()
    if arguments.platform not in (None, "native"):
        find_board(arguments.platform)
    broken = False
    for diagnosis in chain(diagnose_host(), diagnose_job(job, Console())):
        print(diagnosis, flush=True)
        broken |= diagnosis.state is State.BROKEN
    return EXIT_FAILED if broken else EXIT_OK
