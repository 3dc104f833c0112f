/* Small matrices over F16, stored row by row. Everything here is constant-time. */
#ifndef SNOVA_MATRIX_H
#define SNOVA_MATRIX_H

#include "gf16.h"
#include "snova.h"

/* Before round 3, r = l and all four have the same shape. */
typedef struct {
    gf16 e[SNOVA_L * SNOVA_L];
} snova_block; /* l x l */

typedef struct {
    gf16 e[SNOVA_L * SNOVA_R];
} snova_wide; /* l x r: one variable */

typedef struct {
    gf16 e[SNOVA_R * SNOVA_L];
} snova_tall; /* r x l: the value of one equation */

typedef struct {
    gf16 e[SNOVA_R * SNOVA_R];
} snova_square; /* r x r */

/* In each product, sum += a * b, and sum overlaps neither factor. */

/* Three l x l matrices. Nearly all the time goes here, and so does every product if r = l. */
#define snova_block_mul_add SNOVA_NAMESPACE(block_mul_add)
void snova_block_mul_add(gf16 *restrict sum, const gf16 *a, const gf16 *b);

/* a is rows x inner, and b is inner x columns. Each of the three sizes is l or r. */
#define snova_matrix_mul_add SNOVA_NAMESPACE(matrix_mul_add)
void snova_matrix_mul_add(gf16 *restrict sum, const gf16 *a, const gf16 *b, size_t rows,
                          size_t inner, size_t columns);

static inline void snova_tall_mul_add(snova_tall *sum, const snova_tall *a, const snova_block *b) {
    snova_matrix_mul_add(sum->e, a->e, b->e, SNOVA_R, SNOVA_L, SNOVA_L);
}

/* sum += a[0] * b[0] + ... + a[count - 1] * b[count - 1] */
#define snova_block_dot_add SNOVA_NAMESPACE(block_dot_add)
void snova_block_dot_add(snova_block *sum, const snova_block *a, const snova_block *b,
                         size_t count);

#define snova_transpose SNOVA_NAMESPACE(transpose)
void snova_transpose(snova_tall *out, const snova_wide *in);

#endif
