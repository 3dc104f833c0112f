"""KEMs are tested and measured as signatures are."""

import re

from mupq import store
from tests.harness.test_checks import sections
from tests.harness.toy_kem import KEM, changed, write_kem
from tests.support.shares import trusting_shares

DECAPS = "return derive(ss, ct, sk);"
FAULTS = {
    "disagrees": (changed(DECAPS, "derive(ss, ct, sk); ss[31] ^= 1; return 0;"), "round-trip", ""),
    "idle": (changed("shake256(ss, CRYPTO_BYTES, input, sizeof input);", ""), "round-trip", "give"),
    "overrun": (changed(DECAPS, "ss[32] ^= 1;" + DECAPS), "round-trip", "past the 32 bytes"),
    "any-key": (changed("memcpy(input, key, 16);", ""), "wrong-key", "another key"),
    "malleable": (changed("16, ct, 24)", "16, ct, 23)"), "changed-ciphertext", "byte 23"),
    "careless": (
        changed("if (randombytes(ct, 24) != 0) return -1;", "randombytes(ct, 24);"),
        "randombytes-failure",
        "crypto_kem_enc returned 0",
    ),
    "aligned": (
        changed("memcpy(pk, sk, 16);", "sk[0] ^= (uintptr_t)sk & 7; memcpy(pk, sk, 16);"),
        "unaligned-buffers",
        "other bytes",
    ),
    "different": (
        changed("    shake256(", "    input[0] ^= 1; shake256("),
        "equal-bytes",
        "differ",
    ),
}


def test_every_planted_fault_fails_its_implementation_alone(cli, toy_tree):
    sources = {"ref": KEM} | {name: source for name, (source, _, _) in FAULTS.items()}
    write_kem(toy_tree, sources, ["unaligned-buffers", "randombytes-failure"])
    outcome = cli("test", "toy", "--schemes-from", toy_tree)
    found = sections(outcome.stdout)
    for name, (_, check, message) in FAULTS.items():
        assert re.search(f"{check}: fail: .*{message}", found[name]), found[name]
    assert f"1 passed, {len(FAULTS)} failed" in outcome.stdout


@trusting_shares
def test_only_a_valid_kem_is_measured(cli, toy_tree, tmp_path):
    write_kem(toy_tree, {"ref": KEM, "malleable": FAULTS["malleable"][0]})
    outcome = cli("bench", "toy", "--schemes-from", toy_tree, "--results", tmp_path / "r", "-i", 3)
    run = store.load(*(tmp_path / "r").iterdir())
    [result], [failure] = run.results, run.failures
    assert (failure.implementation, failure.stage) == ("malleable", "check")
    assert (result.kind, result.sizes["ciphertext"]) == ("kem", 24)
    for figures in (result.speed, result.stack, result.hashing):
        assert list(figures) == ["keypair", "encaps", "decaps"]
    assert result.hashing["decaps"].symmetric > 0 == result.hashing["keypair"].symmetric
    assert " decaps |" in outcome.stdout and "No stored known answer" in outcome.stdout
