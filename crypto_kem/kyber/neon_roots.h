/* The twiddle factors of FIPS 203, section 4.3, as constant expressions. */
#ifndef PQV8_KYBER_NEON_ROOTS_H
#define PQV8_KYBER_NEON_ROOTS_H

#include "params.h"

/* ROOT_n is 17^n. */
enum {
    ROOT_1 = 17,
    ROOT_2 = ROOT_1 * ROOT_1 % KYBER_Q,
    ROOT_4 = ROOT_2 * ROOT_2 % KYBER_Q,
    ROOT_8 = ROOT_4 * ROOT_4 % KYBER_Q,
    ROOT_16 = ROOT_8 * ROOT_8 % KYBER_Q,
    ROOT_32 = ROOT_16 * ROOT_16 % KYBER_Q,
    ROOT_64 = ROOT_32 * ROOT_32 % KYBER_Q,
};

#define ROOT_IF(k, bit, root) ((k) & (bit) ? (root) : 1LL)

/* 17^BitRev7(k), in [0, q). */
#define ZETA(k)                                                                                    \
    (ROOT_IF(k, 64, ROOT_1) * ROOT_IF(k, 32, ROOT_2) * ROOT_IF(k, 16, ROOT_4) *                    \
     ROOT_IF(k, 8, ROOT_8) % KYBER_Q * ROOT_IF(k, 4, ROOT_16) * ROOT_IF(k, 2, ROOT_32) *           \
     ROOT_IF(k, 1, ROOT_64) % KYBER_Q)

#endif
