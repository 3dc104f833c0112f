/* The only file of the harness that is compiled for each KEM implementation. It calls the API
 * through functions of its own, each one jump, because the API's names may be macros. */
#include "../kinds/kem.h"
#include "api.h"
#include "names.h"

static int harness_keypair(uint8_t *pk, uint8_t *sk) {
    return HARNESS_API(crypto_kem_keypair)(pk, sk);
}

static int harness_encaps(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return HARNESS_API(crypto_kem_enc)(ct, ss, pk);
}

static int harness_decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return HARNESS_API(crypto_kem_dec)(ss, ct, sk);
}

static const struct kem_api harness_api = {
    .public_key_bytes = HARNESS_API(CRYPTO_PUBLICKEYBYTES),
    .secret_key_bytes = HARNESS_API(CRYPTO_SECRETKEYBYTES),
    .ciphertext_bytes = HARNESS_API(CRYPTO_CIPHERTEXTBYTES),
    .shared_secret_bytes = HARNESS_API(CRYPTO_BYTES),
    .keypair = harness_keypair,
    .encaps = harness_encaps,
    .decaps = harness_decaps,
};

const struct scheme harness_scheme = {.kind = &harness_kem_kind, .api = &harness_api};
