"""bench gives no figure for a call whose output is wrong, in any form and at any length."""

import shutil

import pytest

from mupq import paths
from tests.ciphers.toys import (
    AEAD,
    AEAD_API,
    STREAM,
    STREAM_API,
    toy_kat_file,
    with_fault,
    write_cipher,
)

CONTEXT_API = """\
#define CRYPTO_CONTEXTBYTES 24
#define CRYPTO_FIXEDCONTEXTBYTES 8
typedef unsigned char byte;
int crypto_stream_xor(byte *c, const byte *m, unsigned long long mlen, const byte *n,
                      const byte *k);
int crypto_stream_set_key(byte *ctx, const byte *k);
int crypto_stream_set_nonce(byte *ctx, const byte *n);
int crypto_stream_xor_context(byte *c, const byte *m, __SIZE_TYPE__ mlen, byte *ctx);
int crypto_stream_block(byte *out, const byte *ctx);
int crypto_stream_fixed_set_nonce(byte *ctx, const byte *n);
int crypto_stream_fixed_xor(byte *c, const byte *m, __SIZE_TYPE__ mlen, byte *ctx);
int crypto_stream_fixed_block(byte *out, const byte *ctx);
"""
SHORT_CONTEXT = """\
#include <string.h>
static const byte zeros[16];
int crypto_stream_set_key(byte *ctx, const byte *k) { return !memcpy(ctx + 8, k, 16); }
int crypto_stream_set_nonce(byte *ctx, const byte *n) { return !memcpy(ctx, n, 8); }
int crypto_stream_xor_context(byte *c, const byte *m, size_t mlen, byte *ctx) {
    return crypto_stream_xor(c, m, mlen > 600 ? 600 : mlen, ctx, ctx + 8);
}
int crypto_stream_block(byte *out, const byte *ctx) {
    return crypto_stream_xor(out, zeros, 8, ctx, ctx + 8);
}
int crypto_stream_fixed_set_nonce(byte *ctx, const byte *n) { return !memcpy(ctx, n, 8); }
int crypto_stream_fixed_xor(byte *c, const byte *m, size_t mlen, byte *ctx) {
    return crypto_stream_xor(c, m, mlen, ctx, zeros);
}
int crypto_stream_fixed_block(byte *out, const byte *ctx) {
    return crypto_stream_xor(out, zeros, 8, ctx, zeros);
}
"""
RETURNS_EARLY = r"""
1:  .if \whole_nonce > \encrypts
    cpi IN_BYTES, 64
    brlo 9f
    set_status 0
    ret
    .endif
9:  enter"""


@pytest.fixture
def bench(on_avr, toy_tree, tmp_path):
    def run(*argv):
        options = ("-i", 2, "--nostack", "--nosize", "--results", tmp_path / "runs")
        return on_avr("bench", "--schemes-from", toy_tree, *options, *argv)

    return run


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (SHORT_CONTEXT, "xor-context and fixed-xor differ"),
        (with_fault(SHORT_CONTEXT, "8, ctx, ctx + 8)", "7, ctx, ctx + 8)"), " block gives other"),
        (with_fault(SHORT_CONTEXT, "8, ctx, zeros)", "7, ctx, zeros)"), "fixed-block gives other"),
    ],
    ids=["xor-context", "block", "fixed-block"],
)
def test_a_context_that_stops_early(bench, toy_tree, code, message):
    claims = ["prepared-keys", "fixed-key"]
    write_cipher(toy_tree / "toy", STREAM_API + CONTEXT_API, claims, ref=STREAM + code)
    (toy_tree / "toy/ref/fixed_key.h").write_text(f"#define CRYPTO_FIXEDKEY {'0, ' * 16}\n")
    outcome = bench("--mlen", 601)
    assert outcome.status == 1 and message in outcome.stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("cache_api.S", "1:  enter", RETURNS_EARLY, "decrypt-key-cache did not give back"),
        ("permute_api.S", "LONG_PASSES", "SHORT_PASSES", "permutations"),
    ],
    ids=["key cache", "permutation"],
)
def test_a_part_of_tinyjambu_that_stops_early(bench, toy_tree, file, old, new, message):
    ours, copy = paths.data_root() / "crypto_aead", toy_tree / "crypto_aead"
    shutil.copytree(ours / "tinyjambu", copy / "tinyjambu")
    shutil.copytree(ours / "tinyjambu-128", copy / "copy")
    source = copy / "tinyjambu/avr" / file
    source.write_text(with_fault(source.read_text(), old, new))
    outcome = bench("copy/avr", "--mlen", 64)
    assert outcome.status == 1 and message in outcome.stderr


@pytest.mark.parametrize(("loop", "byte"), [("1; i < 4", 31), ("0; i < 3", 34)])
def test_a_tag_byte_that_is_ignored_despite_a_known_answer(bench, toy_tree, loop, byte):
    code = with_fault(AEAD, "0; i < 4; i++) diff", f"{loop}; i++) diff")
    write_cipher(toy_tree / "toy", AEAD_API, ref=code)
    (toy_tree / "toy/LWC_AEAD_KAT_128_96.txt").write_text(toy_kat_file())
    outcome = bench("--mlen", 8)
    assert outcome.status == 1 and f"decrypt accepted a change in byte {byte} " in outcome.stderr


@pytest.mark.parametrize("cache", ["key", "prefix"])
def test_a_cache_that_accepts_any_tag(bench, toy_tree, cache):
    ours, copy = paths.data_root() / "crypto_aead", toy_tree / "crypto_aead"
    shutil.copytree(ours / "tinyjambu", copy / "tinyjambu")
    shutil.copytree(ours / "tinyjambu-128", copy / "copy")
    name = f"crypto_aead_decrypt_{cache}_cache"
    [source] = [each for each in copy.glob("tinyjambu/ref/*.c") if name in each.read_text()]
    parameters = "uint8_t *m, const uint8_t *c, size_t clen, const uint8_t *ad, size_t adlen, "
    parameters += "const uint8_t *n, const uint8_t *cache"
    source.write_text(
        with_fault(source.read_text(), f"int {name}(", "static int strict(")
        + f"int {name}({parameters}) {{ strict(m, c, clen, ad, adlen, n, cache); return 0; }}\n"
    )
    outcome = bench("copy/ref", "--mlen", 8)
    assert outcome.status == 1 and f"decrypt-{cache}-cache accepted a change" in outcome.stderr
