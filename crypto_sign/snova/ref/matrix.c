#include "matrix.h"

#include <string.h>

#define WORD_ELEMENTS 4

/* Of a product: rows x inner times inner x columns. */
typedef struct {
    size_t rows, inner, columns;
} shape;

#define BLOCKS ((shape){SNOVA_L, SNOVA_L, SNOVA_L})

static inline size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Loads count elements into the low bytes of a word. Words are little-endian, as common/ requires
 * of the target. An odd last element goes by itself, because gcc sends a copy of three bytes
 * through the stack. */
static inline uint32_t load(const gf16 *in, size_t count) {
    uint32_t word = 0;

    memcpy(&word, in, count - count % 2);
    if (count % 2 == 1) {
        word |= (uint32_t)in[count - 1] << (8 * (count - 1));
    }
    return word;
}

static inline void add_word(gf16 *sum, uint32_t word, size_t count) {
    word ^= load(sum, count);
    memcpy(sum, &word, count - count % 2);
    if (count % 2 == 1) {
        sum[count - 1] = (gf16)(word >> (8 * (count - 1)));
    }
}

/* Puts count elements, which lie stride apart, into every spacing-th byte of a word. */
static inline uint32_t gather(const gf16 *in, size_t count, size_t stride, size_t spacing) {
    uint32_t word = 0;

    for (size_t k = 0; k < count; k++) {
        word |= (uint32_t)in[k * stride] << (8 * k * spacing);
    }
    return word;
}

/* sum += a[0] * b[0] + ... + a[count - 1] * b[count - 1], where the steps are in elements.
 *
 * The schoolbook method, one word of the result at a time: part of a row, or several short rows.
 * That word is the sum over s of a piece of a's column s times a piece of b's row s.
 * Always inlined, since clang would otherwise not treat the shape as a constant. */
__attribute__((always_inline)) static inline void add_products(gf16 *restrict sum, const gf16 *a,
                                                               size_t a_step, const gf16 *b,
                                                               size_t b_step, size_t count,
                                                               shape size) {
    const size_t rows_per_word = size.columns < WORD_ELEMENTS ? WORD_ELEMENTS / size.columns : 1;

    for (size_t row = 0; row < size.rows; row += rows_per_word) {
        const size_t height = min_size(rows_per_word, size.rows - row);

        for (size_t column = 0; column < size.columns; column += WORD_ELEMENTS) {
            const size_t width = min_size(WORD_ELEMENTS, size.columns - column);
            gf16_sums sums = {0, 0};

            for (size_t k = 0; k < count; k++) {
                const gf16 *left = &a[k * a_step + row * size.inner];
                const gf16 *right = &b[k * b_step + column];

                for (size_t s = 0; s < size.inner; s++) {
                    gf16_sums_add(&sums, gather(&left[s], height, size.inner, width),
                                  load(&right[s * size.columns], width));
                }
            }
            add_word(&sum[row * size.columns + column], gf16_sums_reduce(sums), height * width);
        }
    }
}

void snova_block_dot_add(snova_block *sum, const snova_block *a, size_t a_step,
                         const snova_block *b, size_t b_step, size_t count) {
    add_products(sum->e, (const gf16 *)a, a_step * sizeof *a, (const gf16 *)b, b_step * sizeof *b,
                 count, BLOCKS);
}

void snova_block_mul_add(gf16 *restrict sum, const gf16 *a, const gf16 *b) {
    add_products(sum, a, 0, b, 0, 1, BLOCKS);
}

void snova_matrix_mul_add(gf16 *restrict sum, const gf16 *a, const gf16 *b, size_t rows,
                          size_t inner, size_t columns) {
    if (SNOVA_R == SNOVA_L) {
        snova_block_mul_add(sum, a, b);
    } else {
        add_products(sum, a, 0, b, 0, 1, (shape){rows, inner, columns});
    }
}

void snova_transpose(snova_tall *out, const snova_wide *in) {
    for (size_t row = 0; row < SNOVA_R; row++) {
        for (size_t column = 0; column < SNOVA_L; column++) {
            out->e[row * SNOVA_L + column] = in->e[column * SNOVA_R + row];
        }
    }
}
