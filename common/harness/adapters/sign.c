/* The only file of the harness that is compiled for each signature implementation. It calls the
 * API through functions of its own, each one jump, because the API's names may be macros. */
#include "../kinds/sign.h"
#include "api.h"
#include "names.h"

/* NIST's lengths are unsigned long long and PQClean's size_t. A void pointer suits both. */
_Static_assert(sizeof(size_t) == sizeof(unsigned long long), "the harness needs a 64-bit CPU");

static int harness_keypair(uint8_t *pk, uint8_t *sk) {
    return HARNESS_API(crypto_sign_keypair)(pk, sk);
}

static int harness_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                        const uint8_t *sk) {
    return HARNESS_API(crypto_sign)(sm, (void *)smlen, m, mlen, sk);
}

static int harness_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                        const uint8_t *pk) {
    return HARNESS_API(crypto_sign_open)(m, (void *)mlen, sm, smlen, pk);
}

#ifdef PQV8_DETACHED_API
static int harness_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                             const uint8_t *sk) {
    return HARNESS_API(crypto_sign_signature)(sig, (void *)siglen, m, mlen, sk);
}

static int harness_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *pk) {
    return HARNESS_API(crypto_sign_verify)(sig, siglen, m, mlen, pk);
}
#endif

static const struct sign_api harness_api = {
    .public_key_bytes = HARNESS_API(CRYPTO_PUBLICKEYBYTES),
    .secret_key_bytes = HARNESS_API(CRYPTO_SECRETKEYBYTES),
    .signature_bytes = HARNESS_API(CRYPTO_BYTES),
    .keypair = harness_keypair,
    .sign = harness_sign,
    .open = harness_open,
#ifdef PQV8_DETACHED_API
    .signature = harness_signature,
    .verify = harness_verify,
#endif
};

const struct scheme harness_scheme = {.kind = &harness_sign_kind, .api = &harness_api};
