"""Each check of prepared keys catches the fault that it is there for."""

import re
from dataclasses import replace

import pytest

from mupq.boards import choose_target
from mupq.build import PLAIN, build, configure
from mupq.connect import connect
from mupq.discover import find
from mupq.errors import ProgramError
from mupq.run import Harness
from tests.harness.test_checks import sections
from tests.support import prepared_toy
from tests.support.boards import sanitized_for
from tests.support.prepared_toy import toy

KEYS, FORGERIES, DAMAGE = "prepared-keys", "prepared-forgeries", "prepared-damage"
BAD_INPUT, RECORDS = "prepared-bad-input", "records"
# The key as the address of its buffer shifts it, as code that aligns its data does.
SHIFT = "(1 + ((uintptr_t)psk & 1))"
KEPT = "static const uint8_t *kept; static uint8_t copy[65];"


def verifying(change):
    """Return a statement that verifies a copy `s` of the signature, after the change."""
    return (
        f"if (n == 32) {{ uint8_t s[32]; memcpy(s, sig, 32); {change}"
        "if (!check(s, n, m, mlen, ppk + 1)) return 0; }"
    )


# For each fault: where it is planted, the statements, the check, and what that must say.
FAULTS = {
    "other-randomness": ("sign", "uint8_t x[8]; randombytes(x, 8);", KEYS, "differ, with the same"),
    "long-message": ("sign", "mlen &= 0xffff;", KEYS, "differ.* message of 100001 bytes$"),
    "rejects-empty": ("verify", "if (!mlen) return -1;", KEYS, "rejected a valid .* of 0 bytes"),
    "refuses-all": ("prepare_pk", "return -1;", KEYS, "prepare_pk returned -1 for valid"),
    "overruns-ppk": ("prepared_pk", "ppk[65] ^= 1;", KEYS, "past the 65 bytes of the prepared pub"),
    "underruns-psk": ("prepared_sk", "psk[-1] ^= 1;", KEYS, "before the start of the prepared sec"),
    "overruns-signature": ("sign", "sig[32] ^= 1;", KEYS, "past the 32 bytes of the signature"),
    "writes-psk": ("sign", "*(volatile uint8_t *)psk = 1;", KEYS, "prepared secret key"),
    "writes-ppk": ("verify", "*(volatile uint8_t *)ppk = 1;", KEYS, "prepared public key"),
    "writes-sk": ("prepared_sk", "*(volatile uint8_t *)sk = *sk;", KEYS, "prepare_sk.*secret key"),
    "aligned-only": ("prepared_pk", "ppk[9] ^= (uintptr_t)ppk & 1;", KEYS, "prepared at an odd"),
    "not-movable": (
        "prepared_sk sign",
        (f"memmove(psk + {SHIFT}, psk + 1, 64);", f"psk += {SHIFT} - 1;"),
        KEYS,
        "copied to an odd address",
    ),
    "points-to-sk": (
        "prepared_sk sign",
        ("kept = sk;", "expand(copy + 1, kept); psk = copy;"),
        KEYS,
        "had been wiped",
    ),
    "one-key-at-a-time": (
        "prepared_pk verify",
        ("memcpy(copy, ppk, 65);", "ppk = copy;"),
        KEYS,
        "once another key had been prepared",
    ),
    "keeps-a-ppk": ("prepare_pk", "if (ppk[0] == 1) return 0;", KEYS, "rejected.* over another"),
    "late-record": ("sign", "if (mlen == 3300) mlen--;", RECORDS, "differ.*in KAT count 99"),
    "accepts-all": ("verify", "return 0;", RECORDS, "accepted a signature with bit 0 of byte 16"),
    "ignores-a-bit": (
        "verify",
        verifying("s[0] ^= 1;"),
        FORGERIES,
        "accepted a signature of 32 bytes that crypto_sign_verify rejects",
    ),
    "any-length": ("verify", "if (n > 32) n = 32;", FORGERIES, "signature of 33 bytes"),
    "no-signature": ("verify", "if (n == 0) return 0;", FORGERIES, "signature of 0 bytes"),
    "ignores-a-byte": (
        "verify",
        "if (mlen == 4099) return 0;",
        FORGERIES,
        "verify_prepared accepted a message of 4099 bytes",
    ),
    "ignores-padding": (
        "prepare_pk",
        "memcpy(copy, pk, 16); copy[15] &= 0x7f; pk = copy;",
        FORGERIES,
        "under a public key with byte 15 changed, .* accepted a signature",
    ),
    "trusts-an-index": ("verify", "sink = ppk[ppk[0]];", DAMAGE, "SIGSEGV.*verify_prepared"),
    "trusts-the-same": ("sign", "sink = psk[psk[0]];", DAMAGE, "SIGSEGV.*signature_prepared"),
    "reads-before": ("sign", "sink = psk[psk[0] == 1 ? 0 : -1];", DAMAGE, "SIGSEGV"),
    "all-zero": ("sign", "if (!psk[0] && !psk[1]) return *n = 0;", DAMAGE, "a length of 0"),
    "one-more-bit": ("verify", verifying("s[9] ^= 64;"), BAD_INPUT, "accepted a signature"),
    "reads-short": ("verify", "if (n == 5) sink = sig[5];", BAD_INPUT, "SIGSEGV"),
    "reads-past-pk": ("prepare_pk", "sink = pk[16];", "guard-pages", "SIGSEGV.*prepare_pk"),
    "odd-message": ("sign", "mlen -= (uintptr_t)m & 1;", "unaligned-buffers", "differ"),
    "needs-set-up": (
        "prepared_sk sign",
        ("copy[0] = 1;", "mlen -= !copy[0];"),
        "first-call",
        "as the first call of a process",
    ),
    "careless": (
        "sign",
        "sign_expanded(sig, n, m, mlen, psk + 1); return 0;",
        "randombytes-failure",
        "signature_prepared returned 0 although",
    ),
    "endless": ("sign", "while (*(volatile const uint8_t *)psk == 0xff) {}", DAMAGE, "no answer"),
}


def every_fault_in_one():
    """Return a toy that has the fault which $FAULT names, so that one build serves all tests."""
    planted = {}
    for name, (places, statements, _, _) in FAULTS.items():
        each = [statements] if isinstance(statements, str) else statements
        for place, text in zip(places.split(), each, strict=True):
            planted[place] = planted.get(place, "") + f'if (is("{name}")) {{ {text} }}\n'
    top = (
        '#include <stdlib.h>\n#include "randombytes.h"\nstatic volatile uint8_t sink;\n'
        f'{KEPT}\nstatic int is(const char *name) {{ return !strcmp(getenv("FAULT"), name); }}'
    )
    return toy(top, **planted)


def harness_of(tree, files):
    prepared_toy.write(tree, {"ref": files})
    target = choose_target("native")
    [built] = build(configure(target), find([tree], ["toy"]).implementations)
    assert built.error == ""
    return Harness(connect(target), built.programs[PLAIN])


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    return harness_of(tmp_path_factory.mktemp("faulty"), every_fault_in_one())


def run(harness, check):
    if check == RECORDS:
        return replace(harness, prepared=True).kat(100)
    return harness.checks([check], 0.1)


def test_without_a_fault_every_check_passes(faulty, monkeypatch):
    monkeypatch.setenv("FAULT", "none")
    assert run(faulty, RECORDS) == faulty.kat(100)
    passed = faulty.checks(sorted({check for _, _, check, _ in FAULTS.values()} - {RECORDS}), 0.1)
    assert passed[DAMAGE].tried == passed[DAMAGE].cases == 18


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_its_check(faulty, monkeypatch, fault):
    monkeypatch.setenv("FAULT", fault)
    _, _, check, message = FAULTS[fault]
    if fault == "endless":
        faulty = replace(faulty, connection=connect(choose_target("native"), timeout=1))
    with pytest.raises(ProgramError, match=message):
        run(faulty, check)


def test_a_signer_too_slow_to_give_up_is_not_given_the_constant_keys(faulty, monkeypatch):
    monkeypatch.setenv("FAULT", "endless")
    passed = faulty.checks([DAMAGE], 1e-6)[DAMAGE]
    assert (passed.tried, passed.cases) == (16, 18)


def test_a_refused_key_must_be_one_that_verifies_nothing(toy_tree):
    files = toy()
    lenient = "uint8_t key[16]; memcpy(key, pk, 16); key[15] &= 0x7f; pk = key;"
    files["sign.c"] = files["sign.c"].replace("if (pk[15] >> 7) return -1;", lenient)
    with pytest.raises(ProgramError, match="prepare_pk refused a public key with byte 15 changed"):
        run(harness_of(toy_tree, files), FORGERIES)


def test_a_refused_key_is_never_used(toy_tree):
    """The harness fills a buffer with 0x5C, so this verifier crashes on a key that was not made."""
    files = toy(verify="if (ppk[0] != 1) __builtin_trap();")
    assert run(harness_of(toy_tree, files), FORGERIES)[FORGERIES].sweeps


def test_the_command_runs_the_checks_where_they_are_claimed(cli, toy_tree):
    namespaced = {
        name: re.sub(r"\b(?=crypto_sign|CRYPTO_)", "PQCLEAN_TOY_CLEAN_", text)
        for name, text in toy().items()
    }
    impls = {"ref": toy(), "clean": namespaced, "late": toy(sign=FAULTS["late-record"][1])}
    prepared_toy.write(toy_tree, impls)
    prepared_toy.write_variant(toy_tree, "silent", "", {})
    options = ("--schemes-from", toy_tree, "-p", "native", "--records", 100, "--budget", 0.02)
    outcome = cli("test", "toy", *options)
    found = sections(outcome.stdout)
    for name in ("ref", "clean"):
        assert found[name].startswith("passed"), found[name]
        assert "prepared-records: pass: 100 records agree between the two APIs" in found[name]
        assert re.search("prepared-forgeries: .*bytes of the public key", found[name])
        assert "detached-api: not claimed" not in found[name]
    assert re.search("prepared-records: fail: .*KAT count 99", found["late"])
    assert re.findall("prepared-.*", found["silent"]) == [
        "prepared-keys: not claimed: it is not among the implementation's claims"
    ]
    assert outcome.status == 1


@pytest.mark.system
def test_the_sanitizers_see_the_prepared_functions(cli, toy_tree):
    overflow = "volatile uint8_t table[4] = {0}; if (table[ppk[0] & 7]) return -1;"
    prepared_toy.write(toy_tree, {"ref": toy(), "overflow": toy(verify=overflow)})
    sanitized_for("native")
    options = ("--schemes-from", toy_tree, "-p", "native", "--budget", 0.1)
    found = sections(cli("test", "--sanitize", "toy", *options).stdout)
    assert found["ref"].startswith("passed"), found["ref"]
    assert re.search(r"prepared-damage: fail: .*prepared\.c", found["overflow"]), found["overflow"]
