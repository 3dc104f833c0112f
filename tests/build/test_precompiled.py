"""The precompiled arm_neon.h of the tests' builds changes no object."""

import pytest

from mupq.build.plan import prepare
from tests.snova.sample import IMPLEMENTATIONS
from tests.support import needs
from tests.support.boards import configuration_for, output_of
from tests.support.probes import built_for


@pytest.mark.system
@needs.on_linux
def test_the_objects_are_those_of_a_users_build(tmp_path):
    configuration = configuration_for("armv8-a+crypto", cc="gcc")
    implementation = IMPLEMENTATIONS["snova-25-8-16-3-ssk/aarch64"]
    directory = configuration.directory
    objects = built_for(configuration, implementation).objects
    flags = [*configuration.cflags, *prepare(configuration, implementation).flags]

    for source, built in zip(implementation.sources, objects, strict=True):
        if source.name in ("sign.c", "verify.c", "solver.c"):
            plain = tmp_path / built.name
            output_of([*configuration.toolchain.cc, *flags, "-c", source, "-o", plain])
            assert plain.read_bytes() == built.read_bytes()
    assert len(list(tmp_path.iterdir())) == 3 and (directory / "neon.h.gch").exists()
