"""Nothing that depends on the secret stays on the stack or in a register after a call."""

import pytest

from tests.snova.sample import IMPLEMENTATIONS, SAMPLE, each_implementation, probe, rows_of
from tests.support.boards import configuration_for

CLEAN = {
    (operation, what): 0
    for operation in ("keypair", "sign")
    for what in ("stack", "registers", "seed", "paint")
}
BUILDS = {
    "gcc-O2": {"cc": "gcc", "cflags": "-O2"},
    "gcc-Os": {"cc": "gcc", "optimisation": "size"},
    "gcc-O0": {"cc": "gcc", "optimisation": "debug"},
    "gcc-lto": {"cc": "gcc", "lto": True},
    "clang": {"cc": "clang"},
    "clang-Os": {"cc": "clang", "optimisation": "size"},
    "clang-O0": {"cc": "clang", "optimisation": "debug"},
    "clang-lto": {"cc": "clang", "lto": True},
}


def check(implementation, directory, configuration):
    rows = rows_of(probe("leftovers.c", implementation, directory, configuration))
    found = {(operation, what): int(count) for operation, what, count in rows}

    assert {key: found[key] for key in CLEAN} == CLEAN
    assert all(found["planted", what] > 0 for what in ("stack", "seed", "paint"))
    if configuration.target.board.architecture == "aarch64":
        assert found["planted-register", "registers"] > 0


@each_implementation("aarch64")
def test_no_secret_is_left(implementation, tmp_path):
    check(implementation, tmp_path, configuration_for(None))


@each_implementation("ref", "aarch64-blockwise", sample=SAMPLE[1:2])
def test_no_secret_is_left_by_the_slow_implementations(implementation, tmp_path):
    check(implementation, tmp_path, configuration_for(None))


@each_implementation("ref", sample=SAMPLE[1:2])
def test_no_secret_is_left_on_this_machine(implementation, tmp_path):
    """Other architectures have a burn of their own."""
    check(implementation, tmp_path, configuration_for("native"))


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["ref", "aarch64"])
@pytest.mark.parametrize("scheme", SAMPLE)
@pytest.mark.parametrize("options", BUILDS.values(), ids=BUILDS)
def test_no_secret_is_left_by_other_builds(options, scheme, name, tmp_path):
    check(IMPLEMENTATIONS[f"{scheme}/{name}"], tmp_path, configuration_for(None, **options))
