/* What signing and verifying do around the arithmetic, whatever form the key has: randomness,
 * hashing and byte formats. */
#ifndef SNOVA_HASH_AND_SIGN_H
#define SNOVA_HASH_AND_SIGN_H

#include <stdbool.h>
#include <string.h>

#include "fips202.h"
#include "randombytes.h"
#include "secret.h"
#include "snova.h"

/* The tag is what binds a target to a key: the hash of pk if sk stores one, else the public seed.
 */
#if SNOVA_KEY_HASH_BYTES > 0

#define TAG_BYTES SNOVA_KEY_HASH_BYTES
#define TAG_IN_SK(sk) SNOVA_SK_KEY_HASH(sk)

static inline void tag_of_pk(uint8_t tag[TAG_BYTES], const uint8_t *pk) {
    shake256(tag, TAG_BYTES, pk, SNOVA_PK_BYTES);
}

#else

#define TAG_BYTES SNOVA_PUBLIC_SEED_BYTES
#define TAG_IN_SK(sk) SNOVA_SK_PUBLIC_SEED(sk)

static inline void tag_of_pk(uint8_t tag[TAG_BYTES], const uint8_t *pk) {
    memcpy(tag, pk, TAG_BYTES);
}

#endif

/* Hashes the tag, the message's digest and the salt to the value that the public map must take
 * [Spec, Section 1.6.3]. */
static inline void hash_to_target(uint8_t target[SNOVA_TARGET_BYTES], const uint8_t tag[TAG_BYTES],
                                  const uint8_t digest[SNOVA_DIGEST_BYTES],
                                  const uint8_t salt[SNOVA_SALT_BYTES]) {
    uint8_t input[TAG_BYTES + SNOVA_DIGEST_BYTES + SNOVA_SALT_BYTES];

    memcpy(input, tag, TAG_BYTES);
    memcpy(input + TAG_BYTES, digest, SNOVA_DIGEST_BYTES);
    memcpy(input + TAG_BYTES + SNOVA_DIGEST_BYTES, salt, SNOVA_SALT_BYTES);
    shake256(target, SNOVA_TARGET_BYTES, input, sizeof input);
    if (SNOVA_TARGET_NIBBLES % 2 == 1) {
        target[SNOVA_TARGET_BYTES - 1] &= 0x0f;
    }
}

/* Tells whether there is a spare nibble that is not zero. Ignoring it would give every such
 * signature and key 16 accepted encodings. */
static inline bool has_nonzero_padding(const uint8_t *packed, size_t nibbles) {
    return nibbles % 2 == 1 && packed[nibbles / 2] >> 4 != 0;
}

static inline bool is_well_formed_pk(const uint8_t *pk) {
    return !has_nonzero_padding(pk + SNOVA_PUBLIC_SEED_BYTES, SNOVA_P22_NIBBLES);
}

static inline bool is_well_formed_signature(const uint8_t *sig, size_t siglen) {
    return siglen == SNOVA_SIG_BYTES && !has_nonzero_padding(sig, SNOVA_U_NIBBLES);
}

/* snova_sign and snova_verify, or their like for another form of the key. */
typedef int signer(uint8_t *packed_u, const uint8_t *key, const uint8_t *target,
                   const uint8_t digest[SNOVA_DIGEST_BYTES], const uint8_t salt[SNOVA_SALT_BYTES]);
typedef int verifier(const uint8_t *packed_u, const uint8_t *key, const uint8_t *target);

/* Signs a message under sk. `key` is sk in the form that `sign` takes. */
static inline int sign_message(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                               const uint8_t *sk, signer *sign, const uint8_t *key) {
    uint8_t salt[SNOVA_SALT_BYTES];
    uint8_t digest[SNOVA_DIGEST_BYTES];
    uint8_t target[SNOVA_TARGET_BYTES];
    uint8_t packed_u[SNOVA_U_BYTES];

    *siglen = 0;
    if (randombytes(salt, sizeof salt) != 0) {
        return -1;
    }
    /* The salt is published in the signature; the public seed and the tag follow from pk. */
    PQV8_DECLASSIFY(salt, sizeof salt);
    PQV8_DECLASSIFY(SNOVA_SK_PUBLIC_SEED(sk), SNOVA_PUBLIC_SEED_BYTES);
    PQV8_DECLASSIFY(TAG_IN_SK(sk), TAG_BYTES);

    shake256(digest, sizeof digest, m, mlen);
    hash_to_target(target, TAG_IN_SK(sk), digest, salt);
    if (sign(packed_u, key, target, digest, salt) != 0) {
        pqv8_wipe(packed_u, sizeof packed_u);
        return -1;
    }
    memcpy(sig, packed_u, sizeof packed_u);
    memcpy(sig + sizeof packed_u, salt, sizeof salt);
    *siglen = SNOVA_SIG_BYTES;
    return 0;
}

/* Verifies a well-formed signature under the key with this tag. `key` is pk in the form that
 * `verify` takes. */
static inline int verify_message(const uint8_t *sig, const uint8_t *m, size_t mlen,
                                 const uint8_t tag[TAG_BYTES], verifier *verify,
                                 const uint8_t *key) {
    uint8_t digest[SNOVA_DIGEST_BYTES];
    uint8_t target[SNOVA_TARGET_BYTES];

    shake256(digest, sizeof digest, m, mlen);
    hash_to_target(target, tag, digest, sig + SNOVA_U_BYTES);
    return verify(sig, key, target);
}

#endif
