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

/* Adds the product of two l x l matrices. If r = l, the next two products come here as well. */
#define snova_block_mul_add SNOVA_NAMESPACE(block_mul_add)
void snova_block_mul_add(gf16 *restrict sum, const gf16 *a, const gf16 *b);

/* Adds the product of a, which is rows x inner, and b, which is inner x columns. Each of the three
 * sizes is l or r. */
#define snova_matrix_mul_add SNOVA_NAMESPACE(matrix_mul_add)
void snova_matrix_mul_add(gf16 *restrict sum, const gf16 *a, const gf16 *b, size_t rows,
                          size_t inner, size_t columns);

static inline void snova_tall_mul_add(snova_tall *sum, const snova_tall *a, const snova_block *b) {
    snova_matrix_mul_add(sum->e, a->e, b->e, SNOVA_R, SNOVA_L, SNOVA_L);
}

/* sum += the sum over k < count of a[k * a_step] * b[k * b_step]. In an array of blocks, a step of
 * 1 runs along a row, and a step of the row's length down a column. Most of the time goes here. */
#define snova_block_dot_add SNOVA_NAMESPACE(block_dot_add)
void snova_block_dot_add(snova_block *sum, const snova_block *a, size_t a_step,
                         const snova_block *b, size_t b_step, size_t count);

/* Transposes an l x r matrix. */
#define snova_transpose SNOVA_NAMESPACE(transpose)
void snova_transpose(snova_tall *out, const snova_wide *in);

#endif
