"""SNOVA's own files of kernels hold every replaceable kernel, for bench and for --ct."""

import pytest

from mupq import paths, store
from mupq.variants import SNOVA_KERNELS
from tests.support.boards import emulated_configuration

SCHEME = "snova-25-8-16-3-ssk"
PLATFORM = "armv8-a+crypto"


@pytest.mark.parametrize("base", SNOVA_KERNELS)
def test_every_replaceable_kernel_has_a_probe(base):
    text = (paths.data_root() / f"crypto_sign/snova/probes/{base}.c").read_text()
    assert [name for name in SNOVA_KERNELS[base] if f"{name}(" not in text] == []


@pytest.mark.system
def test_the_kernels_are_timed_and_a_variants_are_checked(cli, tmp_path):
    emulated_configuration(PLATFORM)
    options = ("-p", PLATFORM, "-i", 1, "--budget", 0.1, "--results", tmp_path)
    outcome = cli("bench", SCHEME, "--kernels", *options)
    assert outcome.status == 0, outcome.stderr
    found = {each.implementation: each for each in store.load(store.newest(tmp_path)).results}
    assert found["aarch64-blockwise"].kernel_checks == dict.fromkeys(found["ref"].speed, "ref")
    assert (len(found["ref"].speed), len(found["aarch64"].speed)) == (12, 6)
    assert not any(each.with_set_up for each in found.values())


@pytest.mark.system
@pytest.mark.parametrize("name", ["aarch64", pytest.param("ref", marks=pytest.mark.exhaustive)])
def test_the_kernels_are_constant_time(cli, name):
    emulated_configuration(PLATFORM)
    outcome = cli("test", "--ct", f"{SCHEME}/{name}", "--kernels", "-p", PLATFORM, "--secrets", 4)
    assert outcome.status == 0, outcome.stdout + outcome.stderr
    assert "not checked" not in outcome.stdout
