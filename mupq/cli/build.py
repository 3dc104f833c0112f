"""pqv8 build"""

import argparse

from mupq.cli import options
from mupq.cli.console import Console, note
from mupq.engine import open_session

EXAMPLE = "pqv8 build snova-24-5-16-4-esk --impl aarch64 -o debug"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_build(parser)


def run(arguments: argparse.Namespace) -> int:
    job = options.job(arguments, catalog=options.catalog(arguments))
    with open_session(job, Console()) as session:
        outcomes = session.build()
    for built in outcomes:
        if built.warnings:
            note(f"{built.implementation.label}:\n{built.warnings}")
        if not built.error:
            print(built.program)
    failed = [built.implementation.label for built in outcomes if built.error]
    if failed:
        note(f"{len(failed)} of {len(outcomes)} did not build: {', '.join(failed)}")
    return options.exit_status(arguments, job.catalog, failed)
