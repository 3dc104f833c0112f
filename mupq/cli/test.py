"""pqv8 test"""

import argparse
from functools import partial

from mupq.cli import verdicts
from mupq.run import run_tests
from mupq.run.checks import KNOWN_ANSWER_KEYS

EXAMPLE = "pqv8 test 'snova-24-5-*' --records 100"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    verdicts.add_arguments(parser)
    parser.add_argument(
        "--records",
        type=int,
        choices=list(KNOWN_ANSWER_KEYS),
        default=1,
        help="how many of NIST's known-answer records to check (default: 1)",
    )


def run(arguments: argparse.Namespace) -> int:
    return verdicts.run(arguments, partial(run_tests, records=arguments.records))
