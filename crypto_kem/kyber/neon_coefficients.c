/* What is done to each coefficient of a polynomial by itself. */
#include "clean_names.h"
#include "neon_field.h"
#include "poly.h"

#define STEP (4 * LANES)

/* Takes any coefficients. Unlike clean's, the results are not the smallest: they are at most 2200
 * in size, which is enough for every kernel that follows. */
void CLEAN(poly_reduce)(poly *r) {
    UNROLLED for (size_t i = 0; i < KYBER_N; i += STEP) {
        int16x8x4_t x = vld1q_s16_x4(r->coeffs + i);
        UNROLLED for (size_t j = 0; j < 4; j++) {
            vst1q_s16(r->coeffs + i + j * LANES, reduce(x.val[j]));
        }
    }
}

/* Multiplies any coefficients by 2^16. The results are in (-q, q). */
void CLEAN(poly_tomont)(poly *r) {
    const factor by = {opaque(vdupq_n_s16(MONTGOMERY_R)), vdupq_n_s16(QUOTIENT(MONTGOMERY_R))};

    UNROLLED for (size_t i = 0; i < KYBER_N; i += STEP) {
        int16x8x4_t x = vld1q_s16_x4(r->coeffs + i);
        UNROLLED for (size_t j = 0; j < 4; j++) {
            vst1q_s16(r->coeffs + i + j * LANES, multiply(x.val[j], by));
        }
    }
}

/* Sums and differences are not reduced, and must fit 16 bits. r may be a or b. */
void CLEAN(poly_add)(poly *r, const poly *a, const poly *b) {
    UNROLLED for (size_t i = 0; i < KYBER_N; i += STEP) {
        const int16x8x4_t x = vld1q_s16_x4(a->coeffs + i);
        const int16x8x4_t y = vld1q_s16_x4(b->coeffs + i);
        UNROLLED for (size_t j = 0; j < 4; j++) {
            vst1q_s16(r->coeffs + i + j * LANES, vaddq_s16(x.val[j], y.val[j]));
        }
    }
}

void CLEAN(poly_sub)(poly *r, const poly *a, const poly *b) {
    UNROLLED for (size_t i = 0; i < KYBER_N; i += STEP) {
        const int16x8x4_t x = vld1q_s16_x4(a->coeffs + i);
        const int16x8x4_t y = vld1q_s16_x4(b->coeffs + i);
        UNROLLED for (size_t j = 0; j < 4; j++) {
            vst1q_s16(r->coeffs + i + j * LANES, vsubq_s16(x.val[j], y.val[j]));
        }
    }
}
