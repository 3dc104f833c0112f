/* What an adapter tells the rest of the harness, which knows no scheme at compile time.
 * Every external name of the harness starts with harness_, so that it meets none of a scheme's. */
#ifndef HARNESS_SCHEME_H
#define HARNESS_SCHEME_H

#include <stddef.h>
#include <stdint.h>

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

struct kem_api {
    size_t public_key_bytes, secret_key_bytes, ciphertext_bytes, shared_secret_bytes;
    int (*keypair)(uint8_t *pk, uint8_t *sk);
    int (*encaps)(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
    int (*decaps)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
};

struct kind;
extern const struct kind harness_sign_kind, harness_kem_kind;

struct scheme {
    const struct kind *kind;
    struct sign_api sign; /* only the member of its kind is filled in */
    struct kem_api kem;
};

extern const struct scheme harness_scheme;

#endif
