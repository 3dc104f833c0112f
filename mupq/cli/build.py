"""pqv8 build"""

import argparse

from mupq.build import Flavour
from mupq.cli import building, messages, options, planning
from mupq.errors import EXIT_FAILED, EXIT_OK

EXAMPLE = "pqv8 build snova-24-5-16-4-esk --impl aarch64 -o debug"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser)
    options.add_build(parser)


def run(arguments: argparse.Namespace) -> int:
    plan = planning.plan(arguments)
    outcomes = building.build_with_progress(plan.configuration, plan.implementations)
    for built in outcomes:
        if built.warnings:
            messages.note(f"{built.implementation.label}:\n{built.warnings}")
        if not built.error:
            print(built.programs[Flavour.PLAIN])
    failed = [built.implementation.label for built in outcomes if built.error]
    if failed:
        messages.note(f"{len(failed)} of {len(outcomes)} did not build: {', '.join(failed)}")
    missing = plan.missing and arguments.schemes
    return EXIT_FAILED if failed or plan.problems or missing else EXIT_OK
