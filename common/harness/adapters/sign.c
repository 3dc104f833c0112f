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

#ifdef PQV8_PREPARED_KEYS
static int harness_prepare_pk(uint8_t *ppk, const uint8_t *pk) {
    return HARNESS_API(crypto_sign_prepare_pk)(ppk, pk);
}

static int harness_prepare_sk(uint8_t *psk, const uint8_t *sk) {
    return HARNESS_API(crypto_sign_prepare_sk)(psk, sk);
}

static int harness_signature_prepared(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                      const uint8_t *psk) {
    return HARNESS_API(crypto_sign_signature_prepared)(sig, (void *)siglen, m, mlen, psk);
}

static int harness_verify_prepared(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                                   const uint8_t *ppk) {
    return HARNESS_API(crypto_sign_verify_prepared)(sig, siglen, m, mlen, ppk);
}

static const struct prepared_api harness_prepared_api = {
    .public_key_bytes = HARNESS_API(CRYPTO_PREPAREDPUBLICKEYBYTES),
    .secret_key_bytes = HARNESS_API(CRYPTO_PREPAREDSECRETKEYBYTES),
    .prepare_pk = harness_prepare_pk,
    .prepare_sk = harness_prepare_sk,
    .signature = harness_signature_prepared,
    .verify = harness_verify_prepared,
};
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
#ifdef PQV8_PREPARED_KEYS
    .prepared = &harness_prepared_api,
#endif
};

const struct scheme harness_scheme = {.kind = &harness_sign_kind, .api = &harness_api};
