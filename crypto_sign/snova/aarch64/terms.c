#include "terms.h"

#include <string.h>

void snova_terms_prepare(snova_terms *terms, const snova_coefficients *coefficients) {
    ALIGNED uint8_t q[2][L][ROUND_UP(ALL_SLOTS, 32)] = {0};
    uint8_t taken[M1] = {0};

    terms->coefficients = coefficients;
    for (size_t i = 0; i < O; i++) {
        for (size_t alpha = 0; alpha < TERMS; alpha++) {
            const size_t j = SNOVA_MIX(i, alpha);
            const size_t slot = j * SLOTS + taken[j]++;

            terms->slot[i][alpha] = (uint16_t)slot;
            PQV8_UNROLL
            for (size_t c = 0; c < 2 * L; c++) {
                q[c / L][c % L][slot] = coefficients->q[c / L][c % L][TERM_INDEX(i, alpha)];
            }
        }
    }
    for (size_t first = 0; first < ALL_SLOTS; first += 32) {
        PQV8_NO_UNROLL
        for (size_t x = 0; x < L; x++) {
            const uint8x16x2_t q1 = vld2q_u8(q[0][x] + first);

            for (size_t y = 0; y < L; y++) {
                const uint8x16x2_t q2 = vld2q_u8(q[1][y] + first);
                const vector product = reduce_and_join(multiply_wide(q1.val[0], q2.val[0]),
                                                       multiply_wide(q1.val[1], q2.val[1]));

                vst1q_u8(terms->q_products[false][y][x] + first / 2, product);
                vst1q_u8(terms->q_products[true][x][y] + first / 2, product);
            }
        }
    }
}
