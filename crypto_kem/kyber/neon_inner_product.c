/* The inner product of two vectors in the NTT domain. Sums are kept in 32 bits and reduced once. */
#include "clean_names.h"
#include "neon_field.h"
#include "neon_roots.h"
#include "polyvec.h"

/* Pair i is a polynomial modulo X^2 - gammas[i] / 2^16. Neighbours have opposite signs. */
#define GAMMA(i) (ZETA(64 + (i)) * MONTGOMERY_R % KYBER_Q)
#define GAMMAS_2(i) GAMMA(i), -GAMMA(i)
#define GAMMAS_8(i) GAMMAS_2(i), GAMMAS_2((i) + 1), GAMMAS_2((i) + 2), GAMMAS_2((i) + 3)
#define GAMMAS_32(i) GAMMAS_8(i), GAMMAS_8((i) + 4), GAMMAS_8((i) + 8), GAMMAS_8((i) + 12)
static const int16_t gammas[KYBER_N / 2] = {GAMMAS_32(0), GAMMAS_32(16), GAMMAS_32(32),
                                            GAMMAS_32(48)};

typedef struct {
    int32x4_t low;
    int32x4_t high;
} wide;

PQV8_FORCE_INLINE wide product(int16x8_t a, int16x8_t b) {
    return (wide){vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)};
}

PQV8_FORCE_INLINE wide add_product(wide sum, int16x8_t a, int16x8_t b) {
    return (wide){vmlal_s16(sum.low, vget_low_s16(a), vget_low_s16(b)),
                  vmlal_high_s16(sum.high, a, b)};
}

/* Montgomery reduction: returns sum / 2^16 modulo q, at most |sum| / 2^16 + q/2 in size. */
PQV8_FORCE_INLINE int16x8_t montgomery_reduce(wide sum) {
    const int16x8_t bottoms = vuzp1q_s16((int16x8_t)sum.low, (int16x8_t)sum.high);
    int16x8_t inverse = vdupq_n_s16(MINUS_Q_INVERSE);

    PQV8_BARRIER_VECTOR(inverse); /* as in modulus() */
    const int16x8_t multiple = wrapping_product(bottoms, inverse);
    sum = add_product(sum, multiple, modulus());
    return vuzp2q_s16((int16x8_t)sum.low, (int16x8_t)sum.high);
}

/* Computes r = a . b / 2^16. A key's coefficients need not be reduced, so those of a may be as
 * large as 4095; those of b are in (-q, q). Eight such products still reduce to (-q, q). */
void CLEAN(polyvec_basemul_acc_montgomery)(poly *r, const polyvec *a, const polyvec *b) {
    for (size_t i = 0; i < KYBER_N; i += 2 * LANES) {
        int16x8x2_t x = vld2q_s16(a->vec[0].coeffs + i);
        int16x8x2_t y = vld2q_s16(b->vec[0].coeffs + i);
        wide constant = product(x.val[0], y.val[0]);
        wide linear = add_product(product(x.val[0], y.val[1]), x.val[1], y.val[0]);
        wide square = product(x.val[1], y.val[1]);

        PQV8_UNROLL
        for (size_t k = 1; k < KYBER_K; k++) {
            x = vld2q_s16(a->vec[k].coeffs + i);
            y = vld2q_s16(b->vec[k].coeffs + i);
            constant = add_product(constant, x.val[0], y.val[0]);
            linear = add_product(add_product(linear, x.val[0], y.val[1]), x.val[1], y.val[0]);
            square = add_product(square, x.val[1], y.val[1]);
        }
        constant = add_product(constant, montgomery_reduce(square), vld1q_s16(gammas + i / 2));
        const int16x8x2_t result = {{montgomery_reduce(constant), montgomery_reduce(linear)}};
        vst2q_s16(r->coeffs + i, result);
    }
}
