/* Round 3: rectangular signatures, fixed coefficients, and a target bound to the whole public key.
 * snova.h explains these names. */
#ifndef SNOVA_ROUND3_H
#define SNOVA_ROUND3_H

#define SNOVA_TERMS (SNOVA_R * (SNOVA_L + 2))
#define SNOVA_FAMILIES SNOVA_O
#define SNOVA_FAMILY(i) (i)
#define SNOVA_MIX(i, a) (((i) + (a)) % SNOVA_M1)
#define SNOVA_FIXED_COEFFICIENTS 1
#define SNOVA_Q1_OFFSET (SNOVA_A_NIBBLES + SNOVA_B_NIBBLES)
#define SNOVA_INVERTIBLE_AB (SNOVA_R == SNOVA_L)
#define SNOVA_NONZERO_POLY 0
#define SNOVA_KEY_HASH_BYTES 48

#endif
