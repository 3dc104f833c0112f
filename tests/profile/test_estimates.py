"""Modelled cycles go to the right functions, loops and causes, and say what they are."""

import pytest

from mupq import binary, store
from mupq.boards.core_model import bundled_cores, read_core
from mupq.profile.recording import CAUSES

PRODUCT = read_core(bundled_cores()["cortex-a72"]).timing("multiply-64").latency


def test_the_hottest_loops_get_a_labelled_estimate(profile, toy):
    tables = profile(*toy, "--mca", "rpi4", "--loops", 1)
    rows = tables["hottest loops, with an ESTIMATE for cortex-a72"]
    loops = [(row[1], *row[4:8]) for row in rows if row[1] in ("spin", "chain")]
    assert {("chain", 500, 10, 0), ("spin", 1000, 2, 3)} <= {loop[:4] for loop in loops}
    assert loops[0][4] == pytest.approx(8 * PRODUCT, rel=0.05)  # each waits for the one before
    [listing] = (rows for title, rows in tables.items() if ", loop " in title)
    assert [row[1].split()[0] for row in listing[:-1]] == [*["mul"] * 8, "subs", "b.ne"]
    assert [row[5] for row in listing[1:8]] == [CAUSES[3]] * 7
    assert listing[-1][3] == pytest.approx(loops[0][4], abs=0.06)
    for message in ("no measurement", "Cortex-A72", "on average"):
        assert message in tables["About the estimate"]


def test_functions_and_causes_add_up_to_the_sample_of_bench(cli, profile, toy, tmp_path):
    options = (*toy[:2], "-p", "rk3588", "--cpu", 0, "--counter", "model")
    tables = profile(*options)
    cli("bench", *options, "-i", 1, "--nostack", "--nohashing", "--results", tmp_path / "runs")
    [run] = map(store.load, (tmp_path / "runs").glob("*.json"))
    for operation, (sample,) in run.results[0].speed.items():
        *functions, harness, total = tables[f"{operation}, modelled on cortex-a55"]
        assert sum(row[1] for row in (*functions, harness)) == total[1] == sample
        assert all(sum(row[6:]) == row[1] for row in functions)
        assert abs(harness[1]) < 100


def test_the_nearest_core_is_named_as_another(profile, toy):
    assert "ANOTHER CORE'S MODEL" in profile(*toy, "--mca", "apple-m2")["About the estimate"]


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (("--mca", "cortex-a78"), "no timing model for 'cortex-a78'"),
        (("--counter", "model"), "-p rpi5"),
        (("--cpu", 0), "needs --counter model"),
        (("--mca", "rpi4", "--counter", "qemu"), "takes no --counter"),
    ],
)
def test_options_that_name_no_single_core_are_wrong_usage(cli, toy, argv, message):
    outcome = cli("profile", *toy, *argv)
    assert outcome.status == 2
    assert message in outcome.stderr


@pytest.mark.parametrize(
    ("word", "vector", "successors"),
    [
        (0x8B010000, False, [104]),  # add x0, x0, x1
        (0xA9400400, False, [104]),  # ldp x0, x1, [x0]
        (0xAD400400, True, [104]),  # ldp q0, q1, [x0]
        (0x4C407000, True, [104]),  # ld1 {v0.16b}, [x0]
        (0x4E284820, True, [104]),  # aese v0.16b, v1.16b
        (0xCE020C20, True, [104]),  # eor3 v0.16b, v1.16b, v2.16b, v3.16b
        (0x1E612800, True, [104]),  # fadd d0, d0, d1
        (0x17FFFFFE, False, [92]),  # b .-8
        (0x97FFFFFE, False, [104]),  # bl .-8
        (0xB5FFFFC0, False, [104, 92]),  # cbnz x0, .-8
        (0x3607FFC0, False, [104, 92]),  # tbz w0, #0, .-8
        (0xD63F0000, False, [104]),  # blr x0
        (0xD65F03C0, False, []),  # ret
    ],
)
def test_words_are_decoded(word, vector, successors):
    assert (binary.is_vector(word), binary.successors(100, word)) == (vector, successors)
