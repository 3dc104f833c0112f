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

/* Splits a matrix of 4 * half vectors into three matrices of 2 * half. */
PQV8_FORCE_INLINE void karatsuba_split_matrix(vector *out, const vector *in, size_t half) {
    PQV8_UNROLL
    for (size_t i = 0; i < 2 * half; i++) {
        out[i] = in[half + i];
        out[2 * half + i] = in[i] - in[half + i];
        out[4 * half + i] = in[half + i] - in[2 * half + i];
    }
}

/* Splits a column of 2 * half vectors into the three columns for those matrices. */
PQV8_FORCE_INLINE void karatsuba_split_column(vector *out, const vector *in, size_t half) {
    PQV8_UNROLL
    for (size_t i = 0; i < half; i++) {
        out[i] = in[i] + in[half + i];
        out[half + i] = in[half + i];
        out[2 * half + i] = in[i];
    }
}

/* Combines the three products into 2 * half vectors. */
PQV8_FORCE_INLINE void karatsuba_combine(vector *out, const vector *in, size_t half) {
    PQV8_UNROLL
    for (size_t i = 0; i < half; i++) {
        out[i] = in[i] + in[half + i];
        out[half + i] = in[i] - in[2 * half + i];
    }
}

/* Extracts the columns of a matrix of eight rows, which are windows on its diagonals. */
PQV8_FORCE_INLINE void toeplitz_columns(vector out[LANES], const vector matrix[2]) {
    out[0] = matrix[1];
    out[1] = vextq_u16(matrix[0], matrix[1], 7);
    out[2] = vextq_u16(matrix[0], matrix[1], 6);
    out[3] = vextq_u16(matrix[0], matrix[1], 5);
    out[4] = vextq_u16(matrix[0], matrix[1], 4);
    out[5] = vextq_u16(matrix[0], matrix[1], 3);
    out[6] = vextq_u16(matrix[0], matrix[1], 2);
    out[7] = vextq_u16(matrix[0], matrix[1], 1);
}

/* Adds such a matrix times a column. From intrinsics, compilers would make the windows of every
 * matrix first, and run out of registers. */
PQV8_FORCE_INLINE vector add_schoolbook(vector sum, const vector m[LANES], vector column) {
    __asm__ volatile("mla %0.8h, %2.8h, %1.h[0]\n\t"
                     "mla %0.8h, %3.8h, %1.h[1]\n\t"
                     "mla %0.8h, %4.8h, %1.h[2]\n\t"
                     "mla %0.8h, %5.8h, %1.h[3]\n\t"
                     "mla %0.8h, %6.8h, %1.h[4]\n\t"
                     "mla %0.8h, %7.8h, %1.h[5]\n\t"
                     "mla %0.8h, %8.8h, %1.h[6]\n\t"
                     "mla %0.8h, %9.8h, %1.h[7]"
                     : "+&w"(sum)
                     : "x"(column), "w"(m[0]), "w"(m[1]), "w"(m[2]), "w"(m[3]), "w"(m[4]),
                       "w"(m[5]), "w"(m[6]), "w"(m[7]));
    return sum;
}

#endif
