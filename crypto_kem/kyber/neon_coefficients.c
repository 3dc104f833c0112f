/* Coefficient-wise arithmetic on polynomials. */
#include "clean_names.h"
#include "neon_field.h"
#include "poly.h"

#define STEP (4 * LANES)

/* Reduces any coefficients modulo q. Unlike clean's, the results are not the smallest: they are at
 * most 2200 in size, which is enough for every kernel that follows. */
void CLEAN(poly_reduce)(poly *r) {
    PQV8_UNROLL
    for (size_t i = 0; i < KYBER_N; i += STEP) {
        int16x8x4_t x = vld1q_s16_x4(r->coeffs + i);
        PQV8_UNROLL
        for (size_t j = 0; j < 4; j++) {
            vst1q_s16(r->coeffs + i + j * LANES, barrett_reduce(x.val[j]));
        }
    }
}

/* Converts any coefficients to Montgomery form, times 2^16. The results are in (-q, q). */
void CLEAN(poly_tomont)(poly *r) {
    twiddle by = {vdupq_n_s16(MONTGOMERY_R), vdupq_n_s16(TWIST(MONTGOMERY_R))};

    PQV8_BARRIER_VECTOR(by.value); /* as in modulus() */
    PQV8_UNROLL
    for (size_t i = 0; i < KYBER_N; i += STEP) {
        int16x8x4_t x = vld1q_s16_x4(r->coeffs + i);
        PQV8_UNROLL
        for (size_t j = 0; j < 4; j++) {
            vst1q_s16(r->coeffs + i + j * LANES, barrett_mul(x.val[j], by));
        }
    }
}

/* Adds without reduction, so the sums must fit 16 bits. r may be a or b. */
void CLEAN(poly_add)(poly *r, const poly *a, const poly *b) {
    PQV8_UNROLL
    for (size_t i = 0; i < KYBER_N; i += STEP) {
        const int16x8x4_t x = vld1q_s16_x4(a->coeffs + i);
        const int16x8x4_t y = vld1q_s16_x4(b->coeffs + i);
        PQV8_UNROLL
        for (size_t j = 0; j < 4; j++) {
            vst1q_s16(r->coeffs + i + j * LANES, vaddq_s16(x.val[j], y.val[j]));
        }
    }
}

/* Subtracts, on the same terms. */
void CLEAN(poly_sub)(poly *r, const poly *a, const poly *b) {
    PQV8_UNROLL
    for (size_t i = 0; i < KYBER_N; i += STEP) {
        const int16x8x4_t x = vld1q_s16_x4(a->coeffs + i);
        const int16x8x4_t y = vld1q_s16_x4(b->coeffs + i);
        PQV8_UNROLL
        for (size_t j = 0; j < 4; j++) {
            vst1q_s16(r->coeffs + i + j * LANES, vsubq_s16(x.val[j], y.val[j]));
        }
    }
}
