/* Signing from the bytes of a secret key. */
#include "preimage.h"

/* Does the work of snova_sign, in a frame that its caller burns. */
static SNOVA_NOINLINE int sign(uint8_t *packed_u, const uint8_t *sk, const uint8_t *target,
                               const uint8_t *digest, const uint8_t *salt, snova_depth *depth) {
    snova_signing_key key;

    snova_load_key(&key, sk, depth);
    return snova_find_preimage(packed_u, &key, SNOVA_SK_SECRET_SEED(sk), target, digest, salt,
                               depth);
}

int snova_sign(uint8_t *packed_u, const uint8_t *sk, const uint8_t *target,
               const uint8_t digest[SNOVA_DIGEST_BYTES], const uint8_t salt[SNOVA_SALT_BYTES]) {
    snova_depth depth = SNOVA_NO_DEPTH;
    const int status = sign(packed_u, sk, target, digest, salt, &depth);

    snova_burn(depth, SNOVA_BURN_MARGIN);
    return status;
}
