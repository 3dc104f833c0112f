/* The matrix and the secret, from their seeds. */
#include "cbd.h"
#include "clean_names.h"
#include "fips202.h"
#include "neon_fields.h"
#include "pack_unpack.h"
#include "poly.h"

#define HALF (SABER_MU / 2)

/* Samples the centred binomial distribution: the weight of the low half less that of the high half,
 * which is the weight of the field with its high half inverted, less HALF. */
static inline vector binomial(vector coins) {
    const vector inverted = coins ^ (((1 << HALF) - 1) << HALF);

    return vpaddlq_u8(vcntq_u8((uint8x16_t)inverted)) - HALF;
}

/* Samples a polynomial with coefficients from -HALF to HALF, modulo 2^16. */
void CLEAN(cbd)(uint16_t s[SABER_N], const uint8_t buf[SABER_POLYCOINBYTES]) {
    read_fields(s, buf, SABER_MU, binomial);
}

void CLEAN(GenSecret)(poly s[SABER_L], const uint8_t seed[SABER_NOISESEEDBYTES]) {
    uint8_t coins[SABER_L][SABER_POLYCOINBYTES];

    shake128((uint8_t *)coins, sizeof coins, seed, SABER_NOISESEEDBYTES);
    for (size_t row = 0; row < SABER_L; row++) {
        CLEAN(cbd)(s[row].coeffs, coins[row]);
    }
}

void CLEAN(GenMatrix)(poly A[SABER_L][SABER_L], const uint8_t seed[SABER_SEEDBYTES]) {
    uint8_t packed[SABER_L][SABER_POLYVECBYTES];

    shake128((uint8_t *)packed, sizeof packed, seed, SABER_SEEDBYTES);
    for (size_t row = 0; row < SABER_L; row++) {
        CLEAN(BS2POLVECq)(A[row], packed[row]);
    }
}
