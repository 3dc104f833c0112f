/* Linear combinations of vectors: a matrix times a vector, and the value of quadratic forms.
 * Everything but the sizes may be secret. A vector has at least 16 bytes, and there are at most
 * _PUB_N scalars. */
#include <string.h>

#include "rainbow_blas.h"
#include "secret.h"
#include "tower_field.h"

/* Makes the product_table of each packed scalar. */
static void make_tables(uint8x16_t *tables, const uint8_t *scalars, size_t count) {
    size_t k = 0;
#if _GFSIZE == 16
    for (; k + 2 <= count; k += 2) {
        const uint8x16_t both = vld1q_dup_u8(&scalars[k / 2]);
        tables[k] = product_table(low_nibbles(both));
        tables[k + 1] = product_table(high_nibbles(both));
    }
#endif
    for (; k < count; k++) {
        tables[k] = product_table(load_element(scalars, k));
    }
}

/* Combines `width` registers of each vector, from byte `start`. The last of them moves back if it
 * would pass the vector's end, and then makes some bytes a second time. */
PQV8_FORCE_INLINE void combine_strip(uint8_t *out, const uint8_t *vectors, size_t size,
                                     const uint8x16_t *tables, size_t count, size_t start,
                                     const size_t width) {
    const size_t end = start + width * VECTOR_BYTES;
    const size_t last = (end < size ? end : size) - VECTOR_BYTES;
    split_sum sums[MAX_WIDTH];

    PQV8_UNROLL
    for (size_t w = 0; w < width; w++) {
        sums[w] = empty_sum();
    }
    for (size_t k = 0; k < count; k++, vectors += size) {
        const uint8_t *strip = vectors + start;
        PQV8_UNROLL
        for (size_t w = 0; w < width; w++) {
            const uint8_t *from = w + 1 < width ? strip + w * VECTOR_BYTES : vectors + last;
            sums[w] = plus_product(sums[w], vld1q_u8(from), tables[k]);
        }
    }
    PQV8_UNROLL
    for (size_t w = 0; w < width; w++) {
        vst1q_u8(out + (w + 1 < width ? start + w * VECTOR_BYTES : last), reduce_sum(sums[w]));
    }
}

/* out = the sum of `count` consecutive vectors of `size` bytes, each times its table's scalar. */
static void combine(uint8_t *out, const uint8_t *vectors, size_t size, const uint8x16_t *tables,
                    size_t count) {
    for (size_t start = 0; start < size; start += MAX_WIDTH * VECTOR_BYTES) {
#define STRIP(width) combine_strip(out, vectors, size, tables, count, start, width)
        WITH_CONSTANT_WIDTH(VECTORS_FOR(size - start), STRIP)
#undef STRIP
    }
}

/* c = A b, where A has n_A_width columns of n_A_vec_byte bytes, and does not overlap c. */
void gfmat_prod(uint8_t *c, const uint8_t *matA, unsigned int n_A_vec_byte, unsigned int n_A_width,
                const uint8_t *b) {
    uint8x16_t tables[_PUB_N];

    make_tables(tables, b, n_A_width);
    combine(c, matA, n_A_vec_byte, tables, n_A_width);
    pqv8_wipe(tables, n_A_width * sizeof tables[0]);
}

/* y = the sum of A[i][j] x[i] x[j] over i <= j, where the triangle A lies row by row and its
 * entries have size_batch bytes, at most _PUB_M_BYTE. */
void batch_quad_trimat_eval(unsigned char *y, const unsigned char *trimat, const unsigned char *x,
                            unsigned int dim, unsigned int size_batch) {
    uint8x16_t tables[_PUB_N];
    uint8x16_t row[VECTORS_FOR(_PUB_M_BYTE)] = {0};
    uint8x16_t total[VECTORS_FOR(_PUB_M_BYTE)] = {0};

    make_tables(tables, x, dim);
    for (size_t i = 0; i < dim; i++) {
        combine((uint8_t *)row, trimat, size_batch, &tables[i], dim - i);
        trimat += (dim - i) * size_batch;
        for (size_t w = 0; w < VECTORS_FOR(_PUB_M_BYTE); w++) {
            total[w] ^= scaled(row[w], tables[i]);
        }
    }
    memcpy(y, total, size_batch);
    pqv8_wipe(tables, dim * sizeof tables[0]);
    pqv8_wipe(row, sizeof row);
    pqv8_wipe(total, sizeof total);
}
