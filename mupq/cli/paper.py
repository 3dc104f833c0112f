"""pqv8 paper"""

import argparse

EXAMPLE = "pqv8 paper paper.yml"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file")


def run(arguments: argparse.Namespace) -> int:
    raise NotImplementedError
