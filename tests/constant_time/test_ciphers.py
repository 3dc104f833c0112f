"""Both methods pass the ciphers' portable code, and find the leaks that are planted in toys."""

import re

import pytest

from tests.ciphers.test_answers import SCHEMES
from tests.ciphers.toys import AEAD, AEAD_API, STREAM, STREAM_API, with_fault, write_cipher
from tests.constant_time.leaky import line
from tests.constant_time.test_calls import METHODS, expect_leaks
from tests.constant_time.test_snova import TRACER
from tests.support import needs

SAMPLE = ("cham-64-128-ctr16", "tinyjambu-128")
TABLE = '#include "secret.h"\nstatic volatile unsigned char sink, table[256];\n'
VERDICT = "if (difference) return -1;"
SEALED = TABLE + with_fault(AEAD, VERDICT, f"PQV8_DECLASSIFY(&difference, 1); {VERDICT}")


@pytest.mark.system
def test_leaks_of_an_authenticated_cipher_are_found(ct, toy_tree):
    def planted(code):
        return with_fault(SEALED, "/* ENCRYPTED */", code)

    early = "for (volatile size_t i = 0; i < 4 && !difference; i++) difference |="
    write_cipher(
        toy_tree / "crypto_aead/toy",
        AEAD_API,
        ref=planted("sink = table[npub[0]];"),
        key=planted("if (k[3] & 1) sink = 1;"),
        message=planted("if (mlen > 255) sink = table[m[255]];"),
        tag=with_fault(SEALED, "for (size_t i = 0; i < 4; i++) difference |=", early),
    )
    outcome = ct("--secrets", 4)
    expect_leaks(outcome, {"key": "encrypt", "message": "encrypt (long message)"})
    assert re.match(r"fail .*\(decrypt \(forgery\): a branch", line(outcome, "tag", "trace"))
    assert re.match(r"fail .*\(decrypt: a branch", line(outcome, "tag", "valgrind"))


@pytest.mark.system
def test_a_leak_of_a_stream_cipher_is_found(ct, toy_tree):
    leaky = with_fault(STREAM, "return 0;", "sink = table[k[15]]; return 0;")
    write_cipher(toy_tree / "crypto_stream/toy", STREAM_API, ref=STREAM, key=TABLE + leaky)
    expect_leaks(ct("--secrets", 4), {"key": "xor"})


@pytest.mark.system
@pytest.mark.claim("cipher-trace", of="{scheme}/ref", uses=TRACER)
@pytest.mark.parametrize(
    "scheme",
    [
        pytest.param(each, marks=() if each in SAMPLE else pytest.mark.exhaustive)
        for each in SCHEMES
    ],
)
def test_ref_passes_in_every_form(cli, scheme):
    needs.qemu_plugins()
    needs.valgrind()
    outcome = cli("test", "--ct", "--strict", "--secrets", 6, scheme)
    assert outcome.status == 0, outcome.stdout
    last = "(xor-context|decrypt-prefix-cache)"
    for method in METHODS:
        assert re.search(rf"^pass .* {method} .*{last};", outcome.stdout, re.MULTILINE)


def test_an_avr_is_refused(cli):
    needs.avr()
    outcome = cli("test", "--ct", "cham", "-p", "atmega128")
    assert outcome.status == 2 and "equal-cycles" in outcome.stderr and not outcome.stdout
