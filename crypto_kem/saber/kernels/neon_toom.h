/* Four-way Toom-Cook, striding. With y = x^4, a polynomial is a0 + a1 x + a2 x^2 + a3 x^3 over the
 * ring modulo y^64 + 1, and a product of two takes seven products in that ring. */
#ifndef NEON_TOOM_H
#define NEON_TOOM_H

#include "neon_vector.h"
#include "poly.h"

#define LIMB_VECTORS (SABER_N / 4 / LANES)

/* Modulo 2^16. */
#define INVERSE_OF_3 43691
#define INVERSE_OF_9 36409
#define INVERSE_OF_15 61167
_Static_assert(3 * INVERSE_OF_3 % 65536 == 1 && 9 * INVERSE_OF_9 % 65536 == 1 &&
                   15 * INVERSE_OF_15 % 65536 == 1,
               "these are the inverses");
_Static_assert(SABER_EQ <= 13, "interpolation loses three of the sixteen bits");

enum { AT_0, AT_1, AT_MINUS_1, AT_2, AT_MINUS_2, AT_HALF, AT_INFINITY, POINTS };

/* A polynomial's values. That at one half is scaled to an integer: by 8, and in a product by 64. */
typedef struct {
    vector at[POINTS][LIMB_VECTORS];
} evaluated;

/* Evaluates a polynomial at the seven points. */
static void evaluate(evaluated *out, const poly *in) {
    PQV8_UNROLL
    for (size_t i = 0; i < LIMB_VECTORS; i++) {
        const uint16x8x4_t limbs = vld4q_u16(in->coeffs + 4 * LANES * i);
        const vector a0 = limbs.val[0], a1 = limbs.val[1], a2 = limbs.val[2], a3 = limbs.val[3];
        const vector even_1 = a0 + a2, odd_1 = a1 + a3;
        const vector even_2 = a0 + a2 * 4, odd_2 = (a1 + a3 * 4) * 2;

        out->at[AT_0][i] = a0;
        out->at[AT_1][i] = even_1 + odd_1;
        out->at[AT_MINUS_1][i] = even_1 - odd_1;
        out->at[AT_2][i] = even_2 + odd_2;
        out->at[AT_MINUS_2][i] = even_2 - odd_2;
        out->at[AT_HALF][i] = ((a0 * 2 + a1) * 2 + a2) * 2 + a3;
        out->at[AT_INFINITY][i] = a3;
    }
}

/* Interpolates vector i of the coefficients w0 to w6 of a product. A shift loses high bits: the
 * comments say how many low ones are right. */
PQV8_FORCE_INLINE void interpolate_vector(vector w[POINTS], const evaluated *in, size_t i) {
    w[0] = in->at[AT_0][i];
    w[6] = in->at[AT_INFINITY][i];

    const vector odd_1 = (in->at[AT_1][i] - in->at[AT_MINUS_1][i]) >> 1; /* w1 + w3 + w5: 15 */
    const vector twice = (in->at[AT_2][i] - in->at[AT_MINUS_2][i]) >> 1;
    const vector odd_2 = twice >> 1;                             /* w1 + 4 w3 + 16 w5: 14 */
    const vector even_1 = in->at[AT_1][i] - odd_1 - w[0] - w[6]; /* w2 + w4: 15 */
    const vector even_2 = (in->at[AT_2][i] - twice - w[0] - w[6] * 64) >> 2; /* w2 + 4 w4: 13 */
    w[4] = (even_2 - even_1) * INVERSE_OF_3;
    w[2] = even_1 - w[4];

    const vector even_half = ((w[0] * 4 + w[2]) * 4 + w[4]) * 4 + w[6];
    const vector odd_half = (in->at[AT_HALF][i] - even_half) >> 1; /* 16 w1 + 4 w3 + w5: 14 */
    w[3] = (odd_1 * 17 - odd_2 - odd_half) * INVERSE_OF_9;
    w[5] = (odd_2 - odd_1 - w[3] * 3) * INVERSE_OF_15;
    w[1] = odd_1 - w[3] - w[5];
}

/* Interpolates a product and reduces it modulo x^256 + 1. The low 13 bits of each coefficient are
 * right. x^4 = y moves w4 to w6 onto w0 to w2, one coefficient up, and y^64 = -1 wraps the last
 * around to the first. */
static void interpolate(poly *out, const evaluated *in) {
    vector w[POINTS];

    interpolate_vector(w, in, LIMB_VECTORS - 1);
    vector below[3] = {-w[4], -w[5], -w[6]};
    for (size_t i = 0; i < LIMB_VECTORS; i++) {
        uint16x8x4_t limbs;

        interpolate_vector(w, in, i);
        PQV8_UNROLL
        for (size_t r = 0; r < 3; r++) {
            limbs.val[r] = w[r] + vextq_u16(below[r], w[r + 4], LANES - 1);
            below[r] = w[r + 4];
        }
        limbs.val[3] = w[3];
        vst4q_u16(out->coeffs + 4 * LANES * i, limbs);
    }
}

#endif
