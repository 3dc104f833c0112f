"""A toy KEM with implicit rejection and no security at all."""

import yaml

API = """\
#include <stdint.h>
#define CRYPTO_ALGNAME "box"
#define CRYPTO_PUBLICKEYBYTES 16
#define CRYPTO_SECRETKEYBYTES 16
#define CRYPTO_CIPHERTEXTBYTES 24
#define CRYPTO_BYTES 32
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk);
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
"""

KEM = """\
#include <string.h>
#include "api.h"
#include "fips202.h"
#include "randombytes.h"

static int derive(uint8_t *ss, const uint8_t *ct, const uint8_t *key) {
    uint8_t input[40] = {0};
    memcpy(input, key, 16);
    memcpy(input + 16, ct, 24);
    shake256(ss, CRYPTO_BYTES, input, sizeof input);
    return 0;
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, 16) != 0) return -1;
    memcpy(pk, sk, 16);
    return 0;
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    if (randombytes(ct, 24) != 0) return -1;
    return derive(ss, ct, pk);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return derive(ss, ct, sk);
}
"""


def changed(old, new):
    assert KEM.count(old) == 1
    return KEM.replace(old, new)


def write_kem(root, sources, claims=()):
    """Write the scheme `toy`, with an implementation for each of the named sources."""
    for name, source in sources.items():
        (root / "toy" / name).mkdir(parents=True)
        (root / "toy" / name / "api.h").write_text(API)
        (root / "toy" / name / "kem.c").write_text(source)
    lengths = {"public-key": 16, "secret-key": 16, "ciphertext": 24, "shared-secret": 32}
    meta = {"name": "toy", "type": "kem"} | {f"length-{key}": n for key, n in lengths.items()}
    meta["implementations"] = [{"name": name, "claims": list(claims)} for name in sources]
    (root / "toy" / "META.yml").write_text(yaml.safe_dump(meta))
