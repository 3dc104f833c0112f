"""Compiling and running small programs for a board, whatever machine the tests are on."""

import subprocess

import pytest

from mupq.boards import choose_target, host_board, qemu_program
from mupq.build import configure
from mupq.errors import MupqError

TIERS = ("armv8-a", "armv8-a+crypto", "armv8.2-a+sha3")


def configuration_for(platform, **options):
    """Skips the test, with the reason, where this machine cannot run the platform."""
    try:
        target = choose_target(platform, host_board())
    except MupqError as error:
        pytest.skip(str(error))
    return configure(target, **options)


def output_of(command, cwd=None):
    done = subprocess.run(
        [str(word) for word in command], cwd=cwd, capture_output=True, timeout=600, check=False
    )
    assert done.returncode == 0, f"{command} gave {done.returncode}:\n{done.stderr.decode()}"
    return done.stdout


def command_for(configuration, program):
    target = configuration.target
    emulated = target.connection == "qemu"
    return [qemu_program(), "-cpu", target.board.qemu_cpu, program] if emulated else [program]


def run_program(configuration, program):
    return output_of(command_for(configuration, program))
