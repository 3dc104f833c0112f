"""pqv8 testvectors"""

import argparse

from mupq.cli import verdicts
from mupq.run import run_test_vectors

EXAMPLE = "pqv8 testvectors snova-24-5-16-4-esk"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    verdicts.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    return verdicts.run(arguments, run_test_vectors)
