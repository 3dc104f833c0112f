/* The API of a signature scheme, as its adapter gives it in harness_scheme.api. */
#ifndef HARNESS_SIGN_H
#define HARNESS_SIGN_H

#include <stddef.h>
#include <stdint.h>

#include "../core/scheme.h"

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
};

extern const struct kind harness_sign_kind;

#endif
