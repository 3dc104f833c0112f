"""Nothing that depends on the secret stays on the stack or in a register after a call."""

from itertools import product

import pytest

from tests.snova.sample import IMPLEMENTATIONS, SAMPLE, each_implementation, probe, rows_of
from tests.support.boards import configuration_for

pytestmark = pytest.mark.system

PLACES = ("stack", "registers", "seed", "paint")
BUILDS = {
    "-O3": {},
    "-O1": {"cflags": "-O1"},
    "-Og": {"cflags": "-Og"},
    "-O2": {"cflags": "-O2"},
    "-Os": {"optimisation": "size"},
    "-O0": {"optimisation": "debug"},
    "LTO": {"lto": True},
}
OTHER_BUILDS = [
    *(("gcc", build) for build in ("-O2", "-O1", "-Og", "-Os", "-O0", "LTO")),
    *(("clang", build) for build in ("-O3", "-Os", "-O0", "LTO")),
]


def check(implementation, directory, configuration):
    rows = rows_of(probe("leftovers.c", implementation, directory, configuration))
    found = {(operation, what): int(count) for operation, what, count in rows}
    clean = dict.fromkeys(product(("keypair", "sign"), PLACES), 0)
    if implementation.has_prepared_keys:
        clean |= dict.fromkeys(product(("prepare-sk", "sign-prepared"), PLACES), 0)
        clean["prepare-pk", "paint"] = 0

    assert {key: found[key] for key in clean} == clean
    assert all(found["planted", what] > 0 for what in ("stack", "seed", "paint"))
    if configuration.board.architecture.name == "aarch64":
        assert found["planted-register", "registers"] > 0


@pytest.mark.claim("leftovers")
@each_implementation("aarch64")
def test_no_secret_is_left(implementation, tmp_path):
    check(implementation, tmp_path, configuration_for(None))


@pytest.mark.claim("leftovers")
@each_implementation("ref", "aarch64-blockwise", sample=SAMPLE[1:2])
def test_no_secret_is_left_by_the_slow_implementations(implementation, tmp_path):
    check(implementation, tmp_path, configuration_for(None))


@each_implementation("ref", sample=SAMPLE[1::2])
def test_no_secret_is_left_on_this_machine(implementation, tmp_path):
    """Other architectures have a burn of their own."""
    check(implementation, tmp_path, configuration_for("native"))


@pytest.mark.claim("leftovers", of="{scheme}/{name}", detail="{build}")
@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["ref", "aarch64"])
@pytest.mark.parametrize("scheme", SAMPLE)
@pytest.mark.parametrize(("cc", "build"), OTHER_BUILDS)
def test_no_secret_is_left_by_other_builds(cc, build, scheme, name, tmp_path):
    configuration = configuration_for(None, cc=cc, **BUILDS[build])
    check(IMPLEMENTATIONS[f"{scheme}/{name}"], tmp_path, configuration)
