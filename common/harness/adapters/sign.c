/* The only file of the harness that is compiled for each signature implementation. */
#include "../scheme.h"
#include "api.h"

const struct scheme harness_scheme = {
    .kind = &harness_sign_kind,
    .sign =
        {
            .public_key_bytes = CRYPTO_PUBLICKEYBYTES,
            .secret_key_bytes = CRYPTO_SECRETKEYBYTES,
            .signature_bytes = CRYPTO_BYTES,
            .keypair = crypto_sign_keypair,
            .sign = crypto_sign,
            .open = crypto_sign_open,
#ifdef PQV8_DETACHED_API
            .signature = crypto_sign_signature,
            .verify = crypto_sign_verify,
#endif
        },
};
