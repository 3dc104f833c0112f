/* Round 1: all equations share their coefficients, and each has a matrix P of its own.
 * snova.h explains these names. */
#ifndef SNOVA_ROUND1_H
#define SNOVA_ROUND1_H

#define SNOVA_TERMS (SNOVA_L * SNOVA_L)
#define SNOVA_FAMILIES 1
#define SNOVA_FAMILY(i) 0
#define SNOVA_MIX(i, a) (i)
#define SNOVA_FIXED_COEFFICIENTS 0
#define SNOVA_Q1_OFFSET (SNOVA_A_NIBBLES + SNOVA_B_NIBBLES)
#define SNOVA_INVERTIBLE_AB 1
#define SNOVA_NONZERO_POLY 1
#define SNOVA_KEY_HASH_BYTES 0

#endif
