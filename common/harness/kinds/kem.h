/* The API of a KEM, as its adapter gives it in harness_scheme.api. */
#ifndef HARNESS_KEM_H
#define HARNESS_KEM_H

#include <stddef.h>
#include <stdint.h>

#include "../core/scheme.h"

struct kem_api {
    size_t public_key_bytes, secret_key_bytes, ciphertext_bytes, shared_secret_bytes;
    int (*keypair)(uint8_t *pk, uint8_t *sk);
    int (*encaps)(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
    int (*decaps)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
};

extern const struct kind harness_kem_kind;

#endif
