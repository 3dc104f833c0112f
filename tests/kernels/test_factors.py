"""The kernels save what their targets ask. These are exact counts: nothing is timed."""

import pytest

from mupq import paths, store
from mupq.report.view import speed_up
from scripts.results.__main__ import count
from scripts.results.kernels import BASE, VARIANT, targets
from scripts.results.publish import RUN_FILE
from tests.kernels.families import FAMILY_OF, schemes
from tests.support import needs
from tests.support.boards import require_compiler_of

pytestmark = pytest.mark.system

TARGETS = targets()
WITH_TARGETS = [each for each in schemes() if (each.values[0], "keypair") in TARGETS]


@pytest.fixture(scope="module")
def published():
    needs.qemu()
    run = store.load(paths.data_root() / RUN_FILE)
    require_compiler_of(run, "gcc")
    return run


@pytest.mark.parametrize("scheme", WITH_TARGETS)
def test_every_target_is_met(scheme, published, tmp_path):
    # Rainbow's clean runs for billions of instructions, hardly any of them ours: it is looked up.
    names = VARIANT if FAMILY_OF[scheme] == "rainbow" else f"{BASE},{VARIANT}"
    inputs = ["--seed", str(published.seed), "--mlen", str(published.message_bytes), "-i", "1"]
    run = count([scheme, "--impl", names, *inputs, "--nostack", "--nohashing"], tmp_path)
    measured = {each.implementation: each for each in run.results}
    stored = {each.implementation: each for each in published.results if each.scheme == scheme}

    ours, base = measured[VARIANT], (stored if names == VARIANT else measured)[BASE]
    assert ours.symmetric == base.symmetric
    targets = {operation: target for (name, operation), target in TARGETS.items() if name == scheme}
    speed_ups = {operation: speed_up(ours, base, operation) for operation in targets}
    assert {name: ratio for name, ratio in speed_ups.items() if ratio < targets[name]} == {}
