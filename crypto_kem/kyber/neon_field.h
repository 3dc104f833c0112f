/* Arithmetic modulo q = 3329 on eight signed coefficients at once. */
#ifndef PQV8_KYBER_NEON_FIELD_H
#define PQV8_KYBER_NEON_FIELD_H

#include <arm_neon.h>
#include <stddef.h>
#include <stdint.h>

#include "params.h"
#include "unrolling.h"

#define LANES 8

#define MONTGOMERY_R (65536 % KYBER_Q)
#define MINUS_Q_INVERSE 3327
_Static_assert((KYBER_Q * MINUS_Q_INVERSE + 1) % 65536 == 0, "it is -1/q modulo 2^16");

/* round(value * 2^15 / q), for a constant in [0, q). */
#define QUOTIENT(value) (((value) * 32768 + KYBER_Q / 2) / KYBER_Q)

/* A known factor in each lane, with its QUOTIENT. */
typedef struct {
    int16x8_t value;
    int16x8_t quotient;
} factor;

#define CONSTANT_FACTOR(value) ((factor){vdupq_n_s16(value), vdupq_n_s16(QUOTIENT(value))})

/* Hidden from the compiler, which would make shifts and additions of a product with it. */
INLINE int16x8_t opaque(int16x8_t constant) {
    __asm__("" : "+w"(constant));
    return constant;
}

INLINE int16x8_t modulus(void) {
    return opaque(vdupq_n_s16(KYBER_Q));
}

/* Vector operators on signed lanes must not overflow, and gcc's vmulq_s16 is such an operator. */
INLINE int16x8_t wrapping_product(int16x8_t a, int16x8_t b) {
    return (int16x8_t)((uint16x8_t)a * (uint16x8_t)b);
}

/* Barrett multiplication, for any a. The result is at most q * (1/2 + |a| / 2^16) in size. */
INLINE int16x8_t multiply(int16x8_t a, factor by) {
    return vmlsq_s16(wrapping_product(a, by.value), vqrdmulhq_s16(a, by.quotient), modulus());
}

/* Barrett reduction, for any a. The result is at most 2200 in size. */
INLINE int16x8_t reduce(int16x8_t a) {
    return vmlsq_s16(a, vqrdmulhq_s16(a, vdupq_n_s16(QUOTIENT(1))), modulus());
}

#endif
