/* Arithmetic modulo q = 3329 on eight signed coefficients at once. */
#ifndef PQV8_KYBER_NEON_FIELD_H
#define PQV8_KYBER_NEON_FIELD_H

#include <arm_neon.h>
#include <stddef.h>
#include <stdint.h>

#include "params.h"
#include "pqv8_neon.h"
#include "secret.h"

#define LANES 8

#define MONTGOMERY_R (65536 % KYBER_Q)
#define MINUS_Q_INVERSE 3327
_Static_assert((KYBER_Q * MINUS_Q_INVERSE + 1) % 65536 == 0, "it is -1/q modulo 2^16");

/* Twists a constant in [0, q): round(value * 2^15 / q), which Barrett multiplication needs. */
#define TWIST(value) (((value) * 32768 + KYBER_Q / 2) / KYBER_Q)

/* A twiddle factor, or another known multiplier, in each lane, and its twisted twiddle. */
typedef struct {
    int16x8_t value;
    int16x8_t twisted;
} twiddle;

/* Returns q in every lane, behind a value barrier: a compiler that knew the value would make shifts
 * and additions of a product with it. */
PQV8_FORCE_INLINE int16x8_t modulus(void) {
    int16x8_t q = vdupq_n_s16(KYBER_Q);

    PQV8_BARRIER_VECTOR(q);
    return q;
}

/* Multiplies modulo 2^16. Vector operators on signed lanes must not overflow, and gcc's vmulq_s16
 * is such an operator. */
PQV8_FORCE_INLINE int16x8_t wrapping_product(int16x8_t a, int16x8_t b) {
    return (int16x8_t)((uint16x8_t)a * (uint16x8_t)b);
}

/* Multiplies any a by a twiddle modulo q, by the Barrett multiplication of Becker et al., "Neon
 * NTT" (TCHES 2022). The result is at most q * (1/2 + |a| / 2^16) in size. */
PQV8_FORCE_INLINE int16x8_t barrett_mul(int16x8_t a, twiddle by) {
    return vmlsq_s16(wrapping_product(a, by.value), vqrdmulhq_s16(a, by.twisted), modulus());
}

/* Reduces any a modulo q, by Barrett reduction. The result is at most 2200 in size. */
PQV8_FORCE_INLINE int16x8_t barrett_reduce(int16x8_t a) {
    return vmlsq_s16(a, vqrdmulhq_s16(a, vdupq_n_s16(TWIST(1))), modulus());
}

#endif
