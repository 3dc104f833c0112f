"""pqv8 rerun"""

import argparse

EXAMPLE = "pqv8 rerun RUN.json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run")


def run(arguments: argparse.Namespace) -> int:
    raise NotImplementedError
