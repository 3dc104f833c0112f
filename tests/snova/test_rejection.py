"""Verification accepts one encoding only: no other length, and no padding but zero."""

import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from mupq.discover import discover
from tests.support.probes import probe_command

ACCEPTED = (0, 0)
REJECTED = (-1, -1)
# The smallest schemes with a spare nibble, and where it is.
PADDED = {"snova-25-8-16-3-ssk": "signature", "snova-49-11-16-3-esk": "key"}


@pytest.fixture(
    scope="module", params=[f"{scheme}/{name}" for scheme in PADDED for name in ("ref", "aarch64")]
)
def statuses(request, tmp_path_factory):
    """Give the statuses of crypto_sign_verify and crypto_sign_open, by case and number."""
    [implementation] = [each for each in discover().implementations if each.label == request.param]
    sources = [Path(__file__).with_name("rejection.c")]
    probe = probe_command(implementation, sources, tmp_path_factory.mktemp("rejection"))
    command = [*probe, PADDED[implementation.scheme.name]]
    found = defaultdict(dict)
    for line in subprocess.check_output(command, text=True, timeout=300).splitlines():
        case, number, verify, opened = line.split()
        found[case][int(number)] = (int(verify), int(opened))
    return found


def test_wrong_lengths_are_rejected(statuses):
    assert set(statuses["short"].values()) == {REJECTED}
    assert set(statuses["long"].values()) == {REJECTED}


def test_only_zero_padding_is_accepted(statuses):
    assert statuses["padding"] == {0: ACCEPTED} | dict.fromkeys(range(1, 16), REJECTED)
