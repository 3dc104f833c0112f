#include "secret_xof.h"

#include <string.h>

#include "fips202.h"
#include "secret.h"

void snova_xof_t(uint8_t t[SNOVA_T_BYTES], const uint8_t secret_seed[SNOVA_SECRET_SEED_BYTES]) {
    shake256(t, SNOVA_T_BYTES, secret_seed, SNOVA_SECRET_SEED_BYTES);
}

void snova_xof_vinegar(uint8_t vinegar[SNOVA_VINEGAR_BYTES],
                       const uint8_t secret_seed[SNOVA_SECRET_SEED_BYTES],
                       const uint8_t digest[SNOVA_DIGEST_BYTES],
                       const uint8_t salt[SNOVA_SALT_BYTES], uint8_t attempt) {
    uint8_t input[SNOVA_SECRET_SEED_BYTES + SNOVA_DIGEST_BYTES + SNOVA_SALT_BYTES + 1];

    memcpy(input, secret_seed, SNOVA_SECRET_SEED_BYTES);
    memcpy(input + SNOVA_SECRET_SEED_BYTES, digest, SNOVA_DIGEST_BYTES);
    memcpy(input + SNOVA_SECRET_SEED_BYTES + SNOVA_DIGEST_BYTES, salt, SNOVA_SALT_BYTES);
    input[sizeof input - 1] = attempt;
    shake256(vinegar, SNOVA_VINEGAR_BYTES, input, sizeof input);
    pqv8_wipe(input, sizeof input);
}
