/* The API of a signature scheme, as its adapter gives it in harness_scheme.api. */
#ifndef HARNESS_SIGN_H
#define HARNESS_SIGN_H

#include <stddef.h>
#include <stdint.h>

#include "../core/scheme.h"

/* The API for keys that are prepared once and used many times. */
struct prepared_api {
    size_t public_key_bytes, secret_key_bytes; /* once prepared */
    int (*prepare_pk)(uint8_t *ppk, const uint8_t *pk);
    int (*prepare_sk)(uint8_t *psk, const uint8_t *sk);
    int (*signature)(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                     const uint8_t *psk);
    int (*verify)(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                  const uint8_t *ppk);
};

struct sign_api {
    size_t public_key_bytes, secret_key_bytes, signature_bytes;
    int (*keypair)(uint8_t *pk, uint8_t *sk);
    int (*sign)(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk);
    int (*open)(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk);
    /* The detached API: both are NULL unless the implementation claims it. */
    int (*signature)(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                     const uint8_t *sk);
    int (*verify)(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                  const uint8_t *pk);
    /* NULL unless the implementation claims it, and then it has the detached API too. */
    const struct prepared_api *prepared;
};

/* Where the harness's state holds the message's size, which adapters/detached_only.h reads. */
#define HARNESS_MESSAGE_SIZE_OFFSET (14 * sizeof(void *))

extern const struct kind harness_sign_kind;

#endif
