"""Every SNOVA implementation passes the KATs whose digests its META.yml holds."""

import pytest

from mupq.discover import find
from mupq.run.checks import KAT_KEYS, TEST_VECTORS_KEY, check_kat, check_prepared_kat
from tests.snova.sample import IMPLEMENTATIONS, SAMPLE, each_implementation, generate_row
from tests.support.boards import TIERS, configuration_for
from tests.support.probes import harness_for

SCHEMES = {each.scheme.name for each in IMPLEMENTATIONS.values()}
ROUND_1 = [each for each in IMPLEMENTATIONS.values() if "snova-r1" in each.scheme.groups]
ROUND_3 = [each for each in IMPLEMENTATIONS.values() if "snova-r3" in each.scheme.groups]


def expect_kat_count_0(configuration, implementation):
    harness = harness_for(configuration, implementation)
    [found] = harness.kat(1)
    assert found == implementation.scheme.digests[KAT_KEYS[1]]
    if implementation.has_prepared_keys:  # A wrong digest raises.
        check_prepared_kat(harness, implementation.scheme, 1)


def test_every_scheme_has_ref_and_aarch64():
    assert find([], ["snova"]).failures == ()
    wanted = {f"{scheme}/{name}" for scheme in SCHEMES for name in ("ref", "aarch64")}
    assert IMPLEMENTATIONS.keys() >= wanted


@pytest.mark.claim("known-answer")
@each_implementation("aarch64", "aarch64-blockwise", sample=SCHEMES)
def test_kat_count_0(implementation):
    expect_kat_count_0(configuration_for(None), implementation)


@pytest.mark.claim("known-answer")
@each_implementation("ref", sample=SAMPLE[1:2])
def test_kat_count_0_of_ref(implementation):
    expect_kat_count_0(configuration_for(None), implementation)


@each_implementation("ref", sample=SCHEMES)
def test_kat_count_0_of_ref_on_this_machine(implementation):
    """ref is the same C everywhere, and slow under QEMU."""
    expect_kat_count_0(configuration_for("native"), implementation)


@pytest.mark.claim("hundred-answers", detail="{tier}")
@each_implementation("aarch64", sample=())
@pytest.mark.parametrize("tier", TIERS)
def test_a_hundred_kat_counts_of_aarch64(implementation, tier):
    """These reach the signing retries. A wrong digest raises."""
    harness = harness_for(configuration_for(tier), implementation)
    assert check_kat(harness, implementation.scheme, 100)


@pytest.mark.claim("hundred-answers")
@each_implementation("ref", "aarch64-blockwise", sample=())
def test_a_hundred_kat_counts_of_the_others(implementation):
    harness = harness_for(configuration_for(None), implementation)
    assert check_kat(harness, implementation.scheme, 100)


@pytest.mark.claim("prepared-answers")
@pytest.mark.exhaustive
@pytest.mark.parametrize("implementation", ROUND_3, ids=lambda each: each.label)
def test_a_hundred_kat_counts_with_prepared_keys(implementation):
    """Each record is made through both APIs, and the file's digest is the designers'."""
    configuration = configuration_for("native" if implementation.name == "ref" else None)
    assert (
        implementation.has_prepared_keys and "nistkat-rsp-sha256" in implementation.scheme.digests
    )
    check_prepared_kat(harness_for(configuration, implementation), implementation.scheme, 100)


@pytest.mark.exhaustive
@pytest.mark.parametrize("implementation", ROUND_1, ids=lambda each: each.label)
def test_mupq_vectors(implementation):
    found = harness_for(configuration_for(None), implementation).test_vectors()
    assert found == implementation.scheme.digests[TEST_VECTORS_KEY]


def expect_every_check_made(outcome):
    """A sweep may fall short, since its reach depends on this machine's speed."""
    assert outcome.status == 0, outcome.stdout
    assert outcome.stdout.count("not checked") == outcome.stdout.count("not checked: only these")


@pytest.mark.parametrize("verb", ["test", "testvectors"])
def test_the_commands_pass_one_scheme_in_full(cli, verb):
    outcome = cli(verb, "snova-25-8-16-3-ssk")
    expect_every_check_made(outcome)
    assert "3 passed" in outcome.stdout


def test_a_response_file_is_checked_with_its_title():
    implementation = IMPLEMENTATIONS["snova-r3-i-s-aes/aarch64"]
    harness, scheme = harness_for(configuration_for(None), implementation), implementation.scheme
    right, wrong = map(harness.response_file, (scheme.response_title, "SNOVA"))
    assert right == scheme.digests["nistkat-rsp-sha256"] != wrong


@pytest.mark.system
def test_a_further_parameter_set_takes_one_row(cli, tmp_path):
    """Round 2's 25-8-3 with the SHAKE stream, which the table does not have."""
    name = "snova-r2-25-8-16-3-shake-ssk"
    digest = "432ac1b8448086ef246ad74077a23db20943c3b62cc2cf5513c09cacdae60265"
    generate_row(tmp_path, f"{name} 2 25 8 3 3 8 ssk shake 1 r2-25-8-3 {digest} - - - -")

    outcome = cli("test", name, "--schemes-from", str(tmp_path))

    assert name not in SCHEMES
    expect_every_check_made(outcome)
    assert f"{name}/ref" in outcome.stdout and f"{name}/aarch64" in outcome.stdout
