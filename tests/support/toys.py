"""A toy signature scheme that compiles in an instant. It has no security at all."""

import yaml

from mupq.discover.layout import scheme_folder
from mupq.discover.scheme import assemble

API = """\
#include <stddef.h>
#include <stdint.h>
#define CRYPTO_ALGNAME "toy"
#define CRYPTO_PUBLICKEYBYTES 16
#define CRYPTO_SECRETKEYBYTES 16
#define CRYPTO_BYTES 32
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk);
int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk);
"""

SIGN = """\
#include <string.h>
#include "api.h"
#include "fips202.h"
#include "randombytes.h"

static void tag(uint8_t *out, const uint8_t *m, size_t mlen, const uint8_t *key) {
    uint8_t input[48];
    memcpy(input, key, 16);
    shake256(input + 16, 32, m, mlen);
    shake256(out, CRYPTO_BYTES, input, sizeof input);
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, 16) != 0) return -1;
    memcpy(pk, sk, 16);
    return 0;
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    memmove(sm + CRYPTO_BYTES, m, mlen);
    tag(sm, sm + CRYPTO_BYTES, mlen, sk);
    *smlen = CRYPTO_BYTES + mlen;
    return 0;
}

int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk) {
    uint8_t expected[CRYPTO_BYTES];
    if (smlen < CRYPTO_BYTES) return -1;
    tag(expected, sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES, pk);
    if (memcmp(expected, sm, CRYPTO_BYTES) != 0) return -1;
    *mlen = smlen - CRYPTO_BYTES;
    memmove(m, sm + CRYPTO_BYTES, *mlen);
    return 0;
}
"""
_WEAK_HASH = """\
static void shake256(uint8_t *out, size_t size, const uint8_t *in, size_t in_size) {
    uint8_t sum = 0;
    while (in_size--) sum = (uint8_t)(3 * sum + *in++);
    memset(out, sum, size);
}"""


def without_common(source):
    """Give a toy a hash of its own, so that its export compiles at once."""
    return source.replace('#include "fips202.h"', _WEAK_HASH)


SMALL = without_common(SIGN)


def write_scheme(root, name, impls=None, meta=None):
    """Write root/name and return it.

    `impls` maps each implementation's name to the files that it adds or replaces, and `meta` holds
    the keys to add to META.yml or replace in it.
    """
    impls = impls or {"ref": {}}
    directory = root / name
    for implementation, files in impls.items():
        (directory / implementation).mkdir(parents=True, exist_ok=True)
        for file, text in ({"api.h": API, "sign.c": SIGN} | files).items():
            (directory / implementation / file).write_text(text)
    defaults = {
        "name": name,
        "type": "signature",
        "claimed-nist-level": 1,
        "length-public-key": 16,
        "length-secret-key": 16,
        "length-signature": 32,
        "implementations": [{"name": implementation} for implementation in impls],
    }
    (directory / "META.yml").write_text(yaml.safe_dump(defaults | (meta or {}), sort_keys=False))
    return directory


def read_scheme(directory):
    return assemble([scheme_folder(directory, directory)])
