"""PQClean's own implementations in the harness."""

import re

import pytest

from mupq import pins, store
from tests.support.boards import configuration_for
from tests.support.shares import trusting_shares

CRYPTO, SHA3 = "armv8-a+crypto", "armv8.2-a+sha3"
THEIRS = ("--impl", "clean,aarch64")
ONE_OF_EACH_FAMILY = {
    "ml-dsa-44": 2,
    "dilithium2": 2,
    "falcon-512": 2,
    "sphincs-sha2-128f-simple": 1,
    "sphincs-shake-128f-simple": 1,
    "rainbowI-classic": 1,
    "ml-kem-512": 2,
    "kyber512": 2,
    "lightsaber": 2,
}


def expect_passes(cli, count, platform, *argv):
    configuration_for(platform)
    outcome = cli("test", *argv, "-p", platform, "--timeout", 1800)
    assert outcome.status == 0, outcome.stdout + outcome.stderr
    assert re.search(f"^{count} passed", outcome.stdout, re.MULTILINE), outcome.stdout
    for check in ("sizes", "known-answer", "wrong-key", "changed-"):
        assert check not in outcome.stdout  # only what did not pass is listed


@pytest.mark.system
def test_one_of_each_family_passes(cli):
    expect_passes(cli, sum(ONE_OF_EACH_FAMILY.values()), CRYPTO, *ONE_OF_EACH_FAMILY, *THEIRS)


@pytest.mark.system
def test_sphincs_for_the_sha3_extension_passes(cli):
    expect_passes(cli, 1, SHA3, "sphincs-shake-128f-simple", "--impl", "aarch64")


@pytest.mark.system
@pytest.mark.parametrize(("option", "linked"), [("pqv8", "tuned"), ("pqclean", "pqclean")])
@trusting_shares
def test_a_run_records_the_source_and_the_symmetric_code(cli, tmp_path, option, linked):
    argv = ["ml-kem-512", "falcon-512", "--impl", "clean", "--symmetric", option]
    outcome = cli("bench", *argv, "-i", 1, "--nostack", "--results", tmp_path)
    assert outcome.status == 0, outcome.stderr
    results = store.load(*tmp_path.iterdir()).results
    assert {result.kind for result in results} == {"sign", "kem"}
    for result in results:
        assert result.origin == pins.fetch(pins.PQCLEAN_NEWER).source
        assert (result.checked_by, result.symmetric) == ("known answer", linked)
        assert bool(result.hashing) == (option == "pqv8")
    assert re.search(r"mean 6\d\d", outcome.stdout) and "has 752 bytes" in outcome.stdout


def test_without_a_network_snova_is_still_measured(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PQV8_OFFLINE", "1")
    monkeypatch.setattr("mupq.cli.bench.DEFAULT_SELECTION", ("snova-25-8-16-3-ssk", "ml-dsa-44"))
    quick = ["--impl", "ref", "-i", 1, "--nostack", "--nohashing"]
    for status, names in enumerate([(), ("snova-25-8-16-3-ssk", "ml-dsa-44")]):
        outcome = cli("bench", *names, *quick, "--results", tmp_path / str(status))
        assert outcome.status == status, outcome.stderr
        run = store.load(*(tmp_path / str(status)).iterdir())
        assert [result.scheme for result in run.results] == ["snova-25-8-16-3-ssk"]
        assert "are missing" in outcome.stdout and "--schemes-from" in outcome.stdout


@pytest.mark.exhaustive
def test_every_implementation_passes(cli):
    expect_passes(cli, 59, CRYPTO, "pqclean", *THEIRS)
    expect_passes(cli, 6, SHA3, "sphincs-*", "--impl", "aarch64", "--cc", "clang")
