"""pqv8 test"""

import argparse
from functools import partial

from mupq.cli import constant_time, running, verdicts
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
        help="if one record takes longer, run only the checks that reuse it; with --sanitize, "
        "also the time for each check that has many cases (default: %(default)g)",
    )
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument(
        "--sanitize",
        action="store_true",
        help="test with AddressSanitizer and UBSan, guard pages and bad input",
    )
    modes.add_argument(
        "--ct", action="store_true", help="check that no branch or address depends on a secret"
    )
    constant_time.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    constant_time.check_usage(arguments)
    if arguments.ct:
        return constant_time.run(arguments)
    test = partial(
        run_tests, records=arguments.records, budget=arguments.budget, sanitized=arguments.sanitize
    )
    return verdicts.run(arguments, test)
