#include "terms.h"

#include <string.h>

#if SNOVA_FIXED_SLOTS

const snova_slots snova_fixed_slots = {
#include "fixed_slots.h"
};

void snova_terms_prepare(snova_terms *terms, const snova_coefficients *coefficients) {
    terms->coefficients = coefficients;
}

#else

void snova_terms_prepare(snova_terms *terms, const snova_coefficients *coefficients) {
    ALIGNED uint8_t q[2][L][ROUND_UP(DISTINCT_SLOTS, 32)] = {0};
    uint8_t taken[M1] = {0};

    terms->coefficients = coefficients;
    for (size_t e = 0; e < SNOVA_FAMILIES; e++) {
        for (size_t alpha = 0; alpha < TERMS; alpha++) {
            const size_t j = SNOVA_MIX(e, alpha);
            const size_t slot = j * SLOTS + taken[j]++;

            terms->slots.slot[e][alpha] = (uint16_t)slot;
            PQV8_UNROLL
            for (size_t c = 0; c < 2 * L; c++) {
                q[c / L][c % L][slot] = coefficients->q[c / L][c % L][TERM_INDEX(e, alpha)];
            }
        }
    }
    for (size_t first = 0; first < DISTINCT_SLOTS; first += 32) {
        PQV8_NO_UNROLL
        for (size_t t = 0; t < L; t++) {
            const uint8x16x2_t q1 = vld2q_u8(q[0][t] + first);

            for (size_t c = 0; c < L; c++) {
                const uint8x16x2_t q2 = vld2q_u8(q[1][c] + first);
                const vector product = reduce_and_join(multiply_wide(q1.val[0], q2.val[0]),
                                                       multiply_wide(q1.val[1], q2.val[1]));

                vst1q_u8(terms->slots.q_products[false][c][t] + first / 2, product);
                vst1q_u8(terms->slots.q_products[true][t][c] + first / 2, product);
            }
        }
    }
}

#endif
