"""A variant in plain C, written to large_products.h alone, replaces SNOVA's large products."""

from pathlib import Path

import pytest

from mupq import store
from tests.snova.sample import ROUNDS_AND_RANKS
from tests.support.boards import emulated_configuration

SOURCES = Path(__file__).with_name("fixtures") / "crypto_sign/snova/products"
# Spare blocks and an expanded key; two groups of matrices and seeds.
SAMPLE = ("snova-r2-25-8-16-3-esk", "snova-r3-i-k-aes")


@pytest.mark.system
@pytest.mark.parametrize(
    "scheme",
    [
        pytest.param(name, marks=() if name in SAMPLE else pytest.mark.exhaustive)
        for name in ROUNDS_AND_RANKS
    ],
)
def test_each_operation_runs_the_replacement_and_passes_the_kat(cli, tmp_path, scheme):
    emulated_configuration("armv8-a+crypto")
    variant = tmp_path / "variants" / scheme / "plain"
    variant.mkdir(parents=True)
    (variant / "IMPL.yml").write_text(f"extends: aarch64\nsources: [{SOURCES}]\n")
    choice = (scheme, "--impl", "aarch64,plain", "--schemes-from", tmp_path / "variants")
    only_speed = ("-i", 1, "--nostack", "--nohashing", "--nosize", "--noprepared")
    options = ("-p", "armv8-a+crypto", "--counter", "qemu", "--results", tmp_path / "runs")
    outcome = cli("bench", *choice, *only_speed, *options)
    assert outcome.status == 0, outcome.stderr
    base, plain = store.load(store.newest(tmp_path / "runs")).results
    assert plain.checked_by == "known answer"
    assert [plain.speed[name][0] > 3 * cost for name, (cost,) in base.speed.items()] == [True] * 3
