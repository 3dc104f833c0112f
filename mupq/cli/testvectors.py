"""pqv8 testvectors"""

import argparse

from mupq import engine
from mupq.cli import options, test

EXAMPLE = "pqv8 testvectors snova-24-5-16-4-esk"

add_arguments = test.add_common_arguments


def run(arguments: argparse.Namespace) -> int:
    return test.run_suite(arguments, options.connected_job(arguments), engine.test_vectors)
