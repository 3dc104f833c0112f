"""Real schemes under the sanitizers, and SNOVA's optimised build on bad input."""

import pytest

from mupq.discover import find
from mupq.kinds import SIGN
from mupq.run.checks import GUARD_PAGES
from tests.snova.sample import ROUNDS_AND_RANKS
from tests.support.boards import configuration_for, sanitized_for
from tests.support.cores import core_claim, each_core_build
from tests.support.probes import harness_for

SNOVA = find([], ["snova"]).implementations
NEON = {each.scheme.name: each for each in SNOVA if each.name == "aarch64"}
PREPARED = [name for name, each in NEON.items() if each.has_prepared_keys]
# The part of the harness that makes the bad input and judges the answers.
CHECKS = tuple(
    f"common/harness/{name}"
    for name in ("kinds/sign*.[ch]", "core/sweep.c", "core/buffer.c", "core/guard.c")
)
SAMPLE = "snova-25-8-16-3-esk"  # its signature has padding, and its key can be damaged
# Each rank and each form of key. Every bit of all sixty would take too long.
EVERY_BIT = (
    *("snova-28-17-16-2-ssk", "snova-24-5-16-4-esk", "snova-r2-25-8-16-3-ssk"),
    *("snova-r2-24-5-16-5-esk", "snova-r3-i-k-aes", "snova-r3-i-b-aes", "snova-r3-i-s-aes"),
)


def only_sample_in_ci(names, sample=(SAMPLE,)):
    return [pytest.param(n, marks=() if n in sample else pytest.mark.exhaustive) for n in names]


def expect_all_cases_pass(scheme, names):
    """A check that fails raises. All but two are sweeps, which count their cases."""
    checked = harness_for(configuration_for(None), NEON[scheme]).checks(names)
    assert list(checked) == names
    for name in set(names) - {GUARD_PAGES, "withheld-message"}:
        assert checked[name].tried == checked[name].cases > 0, name


@pytest.mark.claim("guard-pages", of="{scheme}/aarch64", uses=CHECKS)
@pytest.mark.parametrize("scheme", only_sample_in_ci(NEON, ROUNDS_AND_RANKS))
def test_buffers_may_touch_an_inaccessible_page(scheme):
    expect_all_cases_pass(scheme, [GUARD_PAGES])


@pytest.mark.system
@pytest.mark.claim("every-bit", of="{scheme}/aarch64", uses=CHECKS)
@pytest.mark.parametrize("scheme", only_sample_in_ci((SAMPLE, *EVERY_BIT)))
def test_every_bit_of_a_signature_matters(scheme):
    expect_all_cases_pass(scheme, ["every-bit"])


@pytest.mark.system
@pytest.mark.claim("bad-input", of="{scheme}/aarch64", uses=CHECKS)
@pytest.mark.parametrize("scheme", only_sample_in_ci(NEON))
def test_other_bad_input_is_survived(scheme):
    expect_all_cases_pass(scheme, [name for name in SIGN.bad_input_checks if name != "every-bit"])


@pytest.mark.system
@pytest.mark.claim("prepared-damage", of="{scheme}/aarch64", uses=CHECKS)
@pytest.mark.parametrize("scheme", only_sample_in_ci(PREPARED, ["snova-r3-i-s-aes"]))
def test_a_damaged_prepared_key_is_survived(scheme):
    expect_all_cases_pass(scheme, ["prepared-damage"])


@pytest.mark.claim("prepared-input", of="{scheme}/aarch64", uses=CHECKS)
@pytest.mark.exhaustive
@pytest.mark.parametrize("scheme", [name for name in EVERY_BIT if name in PREPARED])
def test_both_verifiers_agree_on_every_bit_and_length(scheme):
    expect_all_cases_pass(scheme, ["prepared-bad-input"])


@pytest.mark.claim("sanitizers", of="{scheme}/{implementation}", uses=CHECKS)
@pytest.mark.exhaustive
@pytest.mark.parametrize("scheme", NEON)
@pytest.mark.parametrize("implementation", ["ref", "aarch64"])
def test_the_sanitizers_find_nothing_in_snova(cli, scheme, implementation):
    # ref is the same C everywhere, and QEMU would take minutes over each of its largest sets.
    platform = ["-p", "native"] if implementation == "ref" else []
    sanitized_for("native" if platform else None)
    outcome = cli("test", "--sanitize", scheme, "--impl", implementation, *platform)
    assert outcome.status == 0 and "1 passed" in outcome.stdout, outcome.stdout + outcome.stderr


@pytest.mark.system
@core_claim("sanitizers", CHECKS)
@each_core_build()
def test_each_core_under_the_sanitizers(cli, board, scheme):
    sanitized_for(board)
    outcome = cli("test", "--sanitize", f"{scheme}/aarch64", "-p", board, "--budget", 1)
    assert outcome.status == 0 and "1 passed" in outcome.stdout, outcome.stdout + outcome.stderr
