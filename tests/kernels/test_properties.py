"""Each kernel agrees with plain C, at the ends of its input range too."""

import subprocess

import pytest

from mupq.boards import qemu_program
from mupq.build import Flavour, build, steps
from mupq.build.configuration import build_directory
from mupq.build.units import prepare
from tests.kernels.families import HERE, PLATFORM, implementation_of, properties_of, schemes
from tests.support.boards import configuration_for, output_of

pytestmark = pytest.mark.system


def run_properties(implementation, directory, **options):
    """Links the family's properties with the very objects that bench measures."""
    configuration = configuration_for(PLATFORM, **options)
    [built] = build(configuration, [implementation])
    assert not built.error, built.error

    builds = build_directory(configuration)
    library = builds / steps.library_steps(configuration, "ar", False, Flavour.PLAIN)[-1].output
    sources = [HERE / "property.c", properties_of(implementation.scheme.name)]
    program = directory / "properties"
    command = [*configuration.toolchain.cc, *configuration.cflags, "-O1", *configuration.ldflags]
    command += prepare(configuration, builds, implementation).flags
    output_of([*command, "-o", program, *sources, *built.objects, library])

    target = configuration.target
    emulator = [qemu_program(), "-cpu", target.board.qemu_cpu]
    command = [*(emulator if target.connection == "qemu" else ()), program]
    return subprocess.run(command, capture_output=True, text=True, timeout=1800, check=False)


@pytest.mark.parametrize("cc", ["gcc", pytest.param("clang", marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("scheme", schemes())
def test_kernels_agree_with_plain_c(scheme, cc, tmp_path):
    done = run_properties(implementation_of(scheme), tmp_path, cc=cc)
    assert done.returncode == 0, done.stderr
    assert done.stdout.split()
