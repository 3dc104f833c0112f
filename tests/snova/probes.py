"""Links a small program of the tests' own with an implementation, in the harness's place."""

import subprocess
from pathlib import Path

import pytest

from mupq import paths
from mupq.boards import QEMU, choose_target, host_board
from mupq.build import Flavour, build, configure, obstacle, steps
from mupq.build.configuration import build_directory


def probe_command(implementation, sources, directory):
    """Skips the test where the implementation does not apply."""
    target = choose_target(None, host_board())
    if reason := obstacle(implementation, target.board):
        pytest.skip(reason)
    configuration = configure(target)
    [built] = build(configuration, [implementation])
    assert not built.error, built.error

    portable = implementation.portable_symmetric
    archive = steps.library_steps(configuration, "ar", portable, Flavour.PLAIN)[-1].output
    program = directory / "probe"
    command = [*configuration.toolchain.cc, *configuration.cflags, *configuration.ldflags]
    command += [f"-I{implementation.directory}", f"-I{paths.common_dir()}", "-o", program]
    command += [*(Path(__file__).parent / source for source in sources), *built.objects]
    subprocess.run([*command, build_directory(configuration) / archive], check=True)
    emulator = [QEMU, "-cpu", target.board.qemu_cpu] if target.connection == "qemu" else []
    return [*emulator, program]
