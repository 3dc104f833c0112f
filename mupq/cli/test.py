"""pqv8 test"""

import argparse
from functools import partial

from mupq.cli import running, verdicts
from mupq.run import run_tests
from mupq.run.checks import KNOWN_ANSWER_KEYS, SLOW_SECONDS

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
    parser.add_argument(
        "--budget",
        type=running.seconds,
        default=SLOW_SECONDS,
        metavar="SECONDS",
        help="if one record takes longer, run only the checks that reuse it (default: %(default)g)",
    )
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument(
        "--sanitize", action="store_true", help="build with AddressSanitizer and UBSan"
    )


def run(arguments: argparse.Namespace) -> int:
    test = partial(run_tests, records=arguments.records, budget=arguments.budget)
    return verdicts.run(arguments, test)
