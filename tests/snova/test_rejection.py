"""Verification accepts one encoding only: no other length, and no padding but zero."""

import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from mupq import paths
from mupq.boards import QEMU, choose_target, host_board
from mupq.build import Flavour, build, configure, obstacle, steps
from mupq.build.configuration import build_directory
from mupq.discover import discover

ACCEPTED = (0, 0)
REJECTED = (-1, -1)
# The smallest schemes with a spare nibble, and where it is.
PADDED = {"snova-25-8-16-3-ssk": "signature", "snova-49-11-16-3-esk": "key"}


def link_probe(configuration, implementation, program):
    """Puts rejection.c in the harness's place."""
    [built] = build(configuration, [implementation])
    assert not built.error, built.error
    portable = implementation.portable_symmetric
    archive = steps.library_steps(configuration, "ar", portable, Flavour.PLAIN)[-1].output
    command = [*configuration.toolchain.cc, *configuration.cflags, *configuration.ldflags]
    command += [f"-I{implementation.directory}", f"-I{paths.common_dir()}", "-o", program]
    command += [Path(__file__).with_name("rejection.c"), *built.objects]
    subprocess.run([*command, build_directory(configuration) / archive], check=True)


@pytest.fixture(
    scope="module", params=[f"{scheme}/{name}" for scheme in PADDED for name in ("ref", "aarch64")]
)
def statuses(request, tmp_path_factory):
    """By case and number: the statuses of crypto_sign_verify and crypto_sign_open."""
    [implementation] = [each for each in discover().implementations if each.label == request.param]
    target = choose_target(None, host_board())
    if reason := obstacle(implementation, target.board):
        pytest.skip(reason)
    program = tmp_path_factory.mktemp("rejection") / "probe"
    link_probe(configure(target), implementation, program)

    emulator = [QEMU, "-cpu", target.board.qemu_cpu] if target.connection == "qemu" else []
    command = [*emulator, program, PADDED[implementation.scheme.name]]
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
