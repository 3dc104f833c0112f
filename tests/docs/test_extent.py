"""docs/security.md claims what the record of passes holds, and no more."""

import sys

from mupq import paths
from tests.support.boards import output_of


def test_the_extents_are_those_of_the_record():
    output_of([sys.executable, "-m", "tests.support.extent", "--check"], cwd=paths.data_root())
