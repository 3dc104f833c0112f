/* Karatsuba's method and the schoolbook one, for a Toeplitz matrix times a column. A product with s
 * modulo y^64 + 1 is such a matrix, and in this form nothing is left to reduce.
 *
 * A matrix of n rows is its 2n diagonals: row i, column k is entry n + i - k. Its quarters u0 to u3
 * give the blocks of half the size, and with the column's halves a0 and a1 the product is
 *
 *     upper half = (u1, u2) (a0 + a1) + (u0 - u1, u1 - u2) a1
 *     lower half = (u1, u2) (a0 + a1) - (u1 - u2, u2 - u3) a0
 *
 * Below, `half` is the number of vectors in a0. */
#ifndef NEON_KARATSUBA_H
#define NEON_KARATSUBA_H

#include "neon_vector.h"

/* From 4 * half vectors to three matrices of 2 * half. */
INLINE void split_matrix(vector *out, const vector *in, size_t half) {
    UNROLLED
    for (size_t i = 0; i < 2 * half; i++) {
        out[i] = in[half + i];
        out[2 * half + i] = in[i] - in[half + i];
        out[4 * half + i] = in[half + i] - in[2 * half + i];
    }
}

/* From 2 * half vectors to the three columns of those matrices. */
INLINE void split_column(vector *out, const vector *in, size_t half) {
    UNROLLED
    for (size_t i = 0; i < half; i++) {
        out[i] = in[i] + in[half + i];
        out[half + i] = in[half + i];
        out[2 * half + i] = in[i];
    }
}

/* From the three products to 2 * half vectors. */
INLINE void join_products(vector *out, const vector *in, size_t half) {
    UNROLLED
    for (size_t i = 0; i < half; i++) {
        out[i] = in[i] + in[half + i];
        out[half + i] = in[i] - in[2 * half + i];
    }
}

/* Adds a matrix of eight rows times a column. The columns of the matrix are windows on its
 * diagonals, which the compiler shares between calls with the same matrix. */
INLINE vector add_schoolbook(vector sum, const vector matrix[2], vector column) {
    sum = vmlaq_laneq_u16(sum, matrix[1], column, 0);
    sum = vmlaq_laneq_u16(sum, vextq_u16(matrix[0], matrix[1], 7), column, 1);
    sum = vmlaq_laneq_u16(sum, vextq_u16(matrix[0], matrix[1], 6), column, 2);
    sum = vmlaq_laneq_u16(sum, vextq_u16(matrix[0], matrix[1], 5), column, 3);
    sum = vmlaq_laneq_u16(sum, vextq_u16(matrix[0], matrix[1], 4), column, 4);
    sum = vmlaq_laneq_u16(sum, vextq_u16(matrix[0], matrix[1], 3), column, 5);
    sum = vmlaq_laneq_u16(sum, vextq_u16(matrix[0], matrix[1], 2), column, 6);
    return vmlaq_laneq_u16(sum, vextq_u16(matrix[0], matrix[1], 1), column, 7);
}

#endif
