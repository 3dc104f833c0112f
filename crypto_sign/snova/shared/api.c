/* NIST's signature API around an implementation's arithmetic. */
#include "api.h"

#include <string.h>

#include "hash_and_sign.h"

_Static_assert(CRYPTO_PUBLICKEYBYTES == SNOVA_PK_BYTES, "api.h disagrees with params.h");
_Static_assert(CRYPTO_SECRETKEYBYTES == SNOVA_SK_BYTES, "api.h disagrees with params.h");
_Static_assert(CRYPTO_BYTES == SNOVA_SIG_BYTES, "api.h disagrees with params.h");

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t seeds[SNOVA_SEEDS_BYTES];
    int status = -1;

    if (randombytes(seeds, sizeof seeds) == 0) {
        /* The first seed is published in pk. */
        PQV8_DECLASSIFY(seeds, SNOVA_PUBLIC_SEED_BYTES);
        /* First, since snova_keypair clears the registers that the copy passes through. */
        memcpy(SNOVA_SK_PUBLIC_SEED(sk), seeds, sizeof seeds);
        snova_keypair(pk, sk, seeds);
        tag_of_pk(TAG_IN_SK(sk), pk);
        status = 0;
    }
    pqv8_wipe(seeds, sizeof seeds);
    return status;
}

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk) {
    return sign_message(sig, siglen, m, mlen, sk, snova_sign, sk);
}

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk) {
    uint8_t tag[TAG_BYTES];

    if (!is_well_formed_signature(sig, siglen) || !is_well_formed_pk(pk)) {
        return -1;
    }
    tag_of_pk(tag, pk);
    return verify_message(sig, m, mlen, tag, snova_verify, pk);
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    /* m may lie anywhere in sm, so nothing is written there before m has been hashed and moved. */
    uint8_t sig[SNOVA_SIG_BYTES];
    size_t siglen = 0;

    *smlen = 0;
    if (crypto_sign_signature(sig, &siglen, m, mlen, sk) != 0) {
        return -1;
    }
    if (mlen > 0) { /* An empty message may be a null pointer. */
        memmove(sm + sizeof sig, m, mlen);
    }
    memcpy(sm, sig, sizeof sig);
    *smlen = siglen + mlen;
    return 0;
}

int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk) {
    *mlen = 0;
    if (smlen < SNOVA_SIG_BYTES) {
        return -1;
    }
    const size_t length = smlen - SNOVA_SIG_BYTES;
    if (crypto_sign_verify(sm, SNOVA_SIG_BYTES, sm + SNOVA_SIG_BYTES, length, pk) != 0) {
        return -1;
    }
    if (length > 0) {
        memmove(m, sm + SNOVA_SIG_BYTES, length);
    }
    *mlen = length;
    return 0;
}
