"""Both methods find a leak in preparing a secret key, and in signing with the result."""

import re

import pytest

from tests.constant_time.leaky import line
from tests.constant_time.test_calls import expect_leaks
from tests.support import prepared_toy
from tests.support.prepared_toy import toy

pytestmark = pytest.mark.system

TABLE = "static volatile unsigned char sink, table[256];"
DECLARED = {"public-random-bytes": {"sign": 8}}
ATTEMPT = """\
#include "core.h"
#include "secret.h"
int attempt(const uint8_t *expanded, int number) {
    int failed = !(expanded[number] & 3) & (number < 2);
    PQV8_DECLASSIFY(&failed, sizeof failed);
    return failed;
}
"""
RETRYING_SECRETS = [4, 11]
RETRYING = "for (int i = 0; attempt(expanded, i); i++) {}"


def test_a_leak_is_found_in_each_prepared_call(ct, toy_tree):
    salted = "int s = sign_expanded(sig, n, m, mlen, psk + 1); sink = table[sig[24]]; return s;"
    impls = {
        "ref": toy(TABLE, sign=f"sink = table[psk[0]]; {salted}"),  # both are public
        "prepare": toy(TABLE, prepared_sk="sink = table[psk[7]];"),
        "sign": toy(TABLE, sign="if (psk[7] & 1) sink = 1;"),
        "long": toy(TABLE, sign="if (mlen >> 16) sink = table[psk[7]];"),
    }
    prepared_toy.write(toy_tree, impls, {"constant-time-check": DECLARED})
    outcome = ct("--secrets", 6)
    calls = {"prepare": "prepare-sk", "sign": "sign-prepared"}
    expect_leaks(outcome, calls | {"long": "sign-prepared (long message)"})
    assert "13 calls of keypair, sign, prepare-sk, sign-prepared," in line(outcome, "ref", "trace")


def test_the_retries_of_prepared_signing_are_compared(ct, toy_tree):
    def retrying(**planted):
        return toy(TABLE, signing=RETRYING, **planted) | {"attempt.c": ATTEMPT}

    in_retry = "if (attempt(psk + 1, 0)) sink = table[psk[9]]; "
    unmarked = "for (int i = 0; i < 32; i++) sig[i] = psk[i]; *n = 32; return 0;"
    impls = {
        "ref": retrying(),
        "in-retry": retrying(sign=in_retry),
        "unmarked": retrying(sign=unmarked),
        "never": retrying(sign=f"attempt(psk + 1, 2); {unmarked}"),
    }
    declared = DECLARED | {"attempt": "attempt", "retrying-secrets": RETRYING_SECRETS}
    prepared_toy.write(toy_tree, impls, {"constant-time-check": declared})
    prepared_toy.write_variant(toy_tree, "silent", "", {})
    outcome = ct("--method", "trace", "--secrets", 4)
    assert re.match(r"pass .*; retries with \d", line(outcome, "ref", "trace")), outcome.stdout
    assert re.match(r"fail .*\(sign-prepared: an address", line(outcome, "in-retry", "trace"))
    assert "(sign-prepared does not call attempt" in line(outcome, "unmarked", "trace")
    assert "(sign-prepared does not retry with secret" in line(outcome, "never", "trace")
    assert "prepared" not in line(outcome, "silent", "trace")
    assert "signature_prepared was not called: add the claim 'prepared-keys'" in outcome.stdout
