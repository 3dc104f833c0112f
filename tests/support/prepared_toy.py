"""The toy signature scheme with a salt, the detached API and prepared keys.

Its work on a key is 64 bytes of SHAKE256, which a prepared key stores after one byte that holds an
index. A public key's last bit is padding, and must be 0.
"""

from tests.support import toys

CLAIMS = ("prepared-keys", "unaligned-buffers", "randombytes-failure")
KEY_BYTES = {"public-key": 65, "secret-key": 80}

DETACHED_API = (
    toys.API
    + """\
int crypto_sign_signature(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *);
int crypto_sign_verify(const uint8_t *, size_t, const uint8_t *, size_t, const uint8_t *);
"""
)
API = (
    DETACHED_API
    + """\
#define CRYPTO_PREPAREDPUBLICKEYBYTES 65
#define CRYPTO_PREPAREDSECRETKEYBYTES 80
int crypto_sign_prepare_pk(uint8_t *ppk, const uint8_t *pk);
int crypto_sign_prepare_sk(uint8_t *psk, const uint8_t *sk);
int crypto_sign_signature_prepared(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *);
int crypto_sign_verify_prepared(const uint8_t *, size_t, const uint8_t *, size_t, const uint8_t *);
"""
)

CORE_H = """\
#include <string.h>
#include "api.h"
void expand(uint8_t *expanded, const uint8_t *key);
int attempt(const uint8_t *expanded, int number);
int sign_expanded(uint8_t *sig, size_t *n, const uint8_t *m, size_t mlen, const uint8_t *expanded);
int check(const uint8_t *sig, size_t n, const uint8_t *m, size_t mlen, const uint8_t *expanded);
"""

SIGN = """\
#include "core.h"
#include "fips202.h"
#include "randombytes.h"

static void tag(uint8_t *out, const uint8_t *salt, const uint8_t *m, size_t n, const uint8_t *x) {
    uint8_t input[104];
    memcpy(input, x, 64);
    memcpy(input + 64, salt, 8);
    shake256(input + 72, 32, m, n);
    shake256(out, 24, input, sizeof input);
}
void expand(uint8_t *expanded, const uint8_t *key) { shake256(expanded, 64, key, 16); }
int sign_expanded(uint8_t *sig, size_t *n, const uint8_t *m, size_t mlen, const uint8_t *expanded) {
    if (randombytes(sig + 24, 8) != 0) return -1;
    /* SIGNING */
    tag(sig, sig + 24, m, mlen, expanded);
    *n = CRYPTO_BYTES;
    return 0;
}
int check(const uint8_t *sig, size_t n, const uint8_t *m, size_t mlen, const uint8_t *expanded) {
    uint8_t expected[24];
    if (n != CRYPTO_BYTES) return -1;
    tag(expected, sig + 24, m, mlen, expanded);
    return memcmp(expected, sig, 24) ? -1 : 0;
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, 16) != 0) return -1;
    sk[15] &= 0x7f;
    memcpy(pk, sk, 16);
    return 0;
}
int crypto_sign_signature(uint8_t *s, size_t *n, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    uint8_t expanded[64];
    expand(expanded, sk);
    return sign_expanded(s, n, m, mlen, expanded);
}
int crypto_sign_verify(const uint8_t *s, size_t n, const uint8_t *m, size_t l, const uint8_t *pk) {
    uint8_t expanded[64];
    if (pk[15] >> 7) return -1;
    expand(expanded, pk);
    return check(s, n, m, l, expanded);
}
int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    memmove(sm + CRYPTO_BYTES, m, mlen);
    if (crypto_sign_signature(sm, smlen, sm + CRYPTO_BYTES, mlen, sk) != 0) return -1;
    *smlen += mlen;
    return 0;
}
int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk) {
    if (smlen < 32 || crypto_sign_verify(sm, 32, sm + 32, smlen - 32, pk) != 0) return -1;
    *mlen = smlen - 32;
    memmove(m, sm + 32, *mlen);
    return 0;
}
"""

PREPARED = """\
#include "core.h"
int crypto_sign_prepare_pk(uint8_t *ppk, const uint8_t *pk) {
    /* PREPARE_PK */
    if (pk[15] >> 7) return -1;
    ppk[0] = 1;
    expand(ppk + 1, pk);
    /* PREPARED_PK */
    return 0;
}
int crypto_sign_prepare_sk(uint8_t *psk, const uint8_t *sk) {
    psk[0] = 1;
    expand(psk + 1, sk);
    /* PREPARED_SK */
    return 0;
}
int crypto_sign_signature_prepared(uint8_t *sig, size_t *n, const uint8_t *m, size_t mlen,
                                   const uint8_t *psk) {
    /* SIGN */
    return sign_expanded(sig, n, m, mlen, psk + 1);
}
int crypto_sign_verify_prepared(const uint8_t *sig, size_t n, const uint8_t *m, size_t mlen,
                                const uint8_t *ppk) {
    /* VERIFY */
    return check(sig, n, m, mlen, ppk + 1);
}
"""


def toy(top="", **planted):
    """Return its files, with each statement planted at the comment of that name.

    `top` goes before the prepared functions.
    """
    files = {"api.h": API, "core.h": CORE_H, "sign.c": SIGN, "prepared.c": PREPARED}
    files["prepared.c"] = PREPARED.replace('"core.h"\n', f'"core.h"\n{top}\n')
    for place, statements in planted.items():
        mark = f"/* {place.upper()} */"
        [name] = [name for name, text in files.items() if mark in text]
        files[name] = files[name].replace(mark, statements)
    return files


def write(root, impls, meta=None, claims=CLAIMS):
    """Write the scheme `toy`, in which every implementation makes the claims."""
    entries = [{"name": each, "claims": list(claims)} for each in impls]
    return toys.write_scheme(root, "toy", impls, {"implementations": entries} | (meta or {}))


def write_variant(root, name, manifest, files):
    directory = root / "toy" / name
    directory.mkdir()
    for file, text in ({"IMPL.yml": f"extends: ref\n{manifest}"} | files).items():
        (directory / file).write_text(text)
