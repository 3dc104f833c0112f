"""The implementations that a test takes: a sample always, and the rest as exhaustive."""

import subprocess
import sys
from pathlib import Path

import pytest

from crypto_sign.snova.generate.table import PARAMETER_TABLE, SNOVA_DIRECTORY
from mupq import paths
from mupq.discover import find
from tests.support.boards import output_of
from tests.support.probes import probe_command

IMPLEMENTATIONS = {each.label: each for each in find([], ["snova"]).implementations}
# Every round, rank, key format and stream.
SAMPLE = ("snova-28-17-16-2-esk", "snova-25-8-16-3-ssk", "snova-r2-24-5-16-5-esk", "snova-r3-i-s")
# One of each round and rank, with both kinds of key and both streams among them.
ROUNDS_AND_RANKS = (
    "snova-28-17-16-2-esk",
    "snova-25-8-16-3-ssk",
    "snova-24-5-16-4-esk",
    "snova-r2-37-17-16-2-ssk",
    "snova-r2-25-8-16-3-esk",
    "snova-r2-24-5-16-4-shake-ssk",
    "snova-r2-24-5-16-5-esk",
    "snova-r3-i-k-aes",
    "snova-r3-v-s",
)
# Apple's cores have this tier, and their systems reserve x18.
FAST_SHA3 = {"platform": "armv8.2-a+sha3", "cflags": "-DPQV8_FAST_SHA3 -ffixed-x18"}


def each_implementation(*names, sample=SAMPLE):
    cases = [
        pytest.param(
            each, id=label, marks=() if each.scheme.name in sample else pytest.mark.exhaustive
        )
        for label, each in IMPLEMENTATIONS.items()
        if not names or each.name in names
    ]
    return pytest.mark.parametrize("implementation", cases)


def generate_row(root, row):
    """Make `root` a tree with the one scheme of this row, whose cells are separated by spaces."""
    header = next(line for line in PARAMETER_TABLE.read_text().splitlines() if line[0] != "#")
    table, tree = root / "table.tsv", root / "crypto_sign"
    table.write_text("\n".join([header, "\t".join(row.split()), ""]))
    generate = [sys.executable, "-m", "crypto_sign.snova.generate", "--table", table, "--out", tree]
    subprocess.run(generate, cwd=paths.data_root(), check=True)
    (tree / "snova").symlink_to(SNOVA_DIRECTORY)


def probe(source, implementation, directory, configuration=None, flags=()):
    """Build a probe of this directory, which may use the private headers, and give its argv."""
    sources = [Path(__file__).with_name(source)]
    return probe_command(implementation, sources, directory, configuration, ["-pthread", *flags])


def rows_of(command):
    return [line.split() for line in output_of(command).decode().splitlines()]
