/* The matrix products of key generation. Each adds the product of a batched matrix, whose entries
 * are vectors with one element for each polynomial, and a matrix of scalars that lies column by
 * column. Everything but the sizes may be secret. An entry has at least 16 bytes, a column has at
 * most _V1 scalars, and the result overlaps neither factor. */
#include "rainbow_blas.h"
#include "secret.h"
#include "tower_field.h"

/* A tile is as many columns of scalars as there are registers for their sums. A table serves one
 * column in GF(256), and two in GF(16). */
#define TILE_TABLES ((size_t)8)
#define TILE_COLUMNS (TILE_TABLES * ELEMENTS_PER_BYTE)

typedef struct {
    uint8x16_t tables[TILE_TABLES];
} tile_row;

typedef struct {
    const uint8_t *elements;
    size_t rows, column_bytes, columns;
} scalar_matrix;

/* How the left factor is stored, always row by row. */
typedef enum { FULL, FULL_TRANSPOSED, TRIANGLE, TRIANGLE_TRANSPOSED } storage;

typedef struct {
    const uint8_t *entries;
    storage stored;
    size_t rows, entry_bytes;
} batched_matrix;

/* The entries of a row that are not 0 by its shape: `count` of them, from column `first`. */
typedef struct {
    size_t first, count;
    size_t offset, step, shrink; /* In bytes. Each step is shorter than the last by `shrink`. */
} row_walk;

/* Returns how to walk row i of a matrix, however that is stored. */
PQV8_FORCE_INLINE row_walk walk_of_row(const batched_matrix *a, size_t columns, size_t i) {
    const size_t entry = a->entry_bytes;
    switch (a->stored) {
    case FULL:
        return (row_walk){0, columns, i * columns * entry, entry, 0};
    case FULL_TRANSPOSED:
        return (row_walk){0, columns, i * entry, a->rows * entry, 0};
    case TRIANGLE:
        return (row_walk){i, columns - i, i * (2 * columns + 1 - i) / 2 * entry, entry, 0};
    default:
        return (row_walk){0, i + 1, i * entry, (columns - 1) * entry, entry};
    }
}

/* Returns a column of scalars. Past the last column, a tile repeats it; those sums are not
 * stored. */
PQV8_FORCE_INLINE const uint8_t *column_or_last(const scalar_matrix *b, size_t column) {
    return b->elements + (column < b->columns ? column : b->columns - 1) * b->column_bytes;
}

/* Makes the tables of a tile's scalars. */
static void make_tile(tile_row *tile, const scalar_matrix *b, size_t first_column) {
    for (size_t t = 0; t < TILE_TABLES; t++) {
        const size_t column = first_column + t * ELEMENTS_PER_BYTE;
        const uint8_t *scalars = column_or_last(b, column);
        for (size_t k = 0; k < b->rows; k++) {
#if _GFSIZE == 16
            tile[k].tables[t] = pair_table(load_element(scalars, k),
                                           load_element(column_or_last(b, column + 1), k));
#else
            tile[k].tables[t] = product_table(load_element(scalars, k));
#endif
        }
    }
}

/* Reduces the sum of one of a tile's columns. */
PQV8_FORCE_INLINE uint8x16_t sum_of_column(const split_sum sums[TILE_TABLES], size_t column) {
    const split_sum sum = sums[column / ELEMENTS_PER_BYTE];
#if _GFSIZE == 16
    return column % 2 ? vsriq_n_u8(sum.high, sum.low, 4) : vsliq_n_u8(sum.low, sum.high, 4);
#else
    return reduce_sum(sum);
#endif
}

/* Adds one register of each entry of a row, times a tile. Only the lanes in `wanted` are added. */
PQV8_FORCE_INLINE void add_row_times_tile(uint8_t *out, size_t column_step, size_t columns,
                                          uint8x16_t wanted, const uint8_t *entries, row_walk walk,
                                          const tile_row *tile) {
    split_sum sums[TILE_TABLES];

    PQV8_UNROLL
    for (size_t t = 0; t < TILE_TABLES; t++) {
        sums[t] = empty_sum();
    }
    for (size_t k = walk.first; k < walk.first + walk.count; k++) {
        const uint8x16_t entry = vld1q_u8(entries + walk.offset);
        PQV8_UNROLL
        for (size_t t = 0; t < TILE_TABLES; t++) {
            sums[t] = plus_product(sums[t], entry, tile[k].tables[t]);
        }
        walk.offset += walk.step;
        walk.step -= walk.shrink;
    }
    PQV8_UNROLL
    for (size_t j = 0; j < TILE_COLUMNS; j++) {
        if (j < columns) {
            uint8_t *to = out + j * column_step;
            vst1q_u8(to, vld1q_u8(to) ^ (sum_of_column(sums, j) & wanted));
        }
    }
}

/* Adds entry (i, j) of A B to the entry of `out` with number i * row_step + j * column_step. */
static void add_product(uint8_t *out, size_t row_step, size_t column_step, batched_matrix a,
                        scalar_matrix b) {
    const size_t size = a.entry_bytes;
    tile_row tile[_V1];

    for (size_t j = 0; j < b.columns; j += TILE_COLUMNS) {
        make_tile(tile, &b, j);
        for (size_t done = 0; done < size; done += VECTOR_BYTES) {
            /* The last register moves back to end with the entry, and leaves out what is done. */
            const size_t start = done + VECTOR_BYTES <= size ? done : size - VECTOR_BYTES;
            const uint8x16_t wanted = vcgeq_u8(LANE_NUMBERS, vdupq_n_u8((uint8_t)(done - start)));
            for (size_t i = 0; i < a.rows; i++) {
                add_row_times_tile(out + (i * row_step + j * column_step) * size + start,
                                   column_step * size, b.columns - j, wanted, a.entries + start,
                                   walk_of_row(&a, b.rows, i), tile);
            }
        }
    }
    pqv8_wipe(tile, b.rows * sizeof tile[0]);
}

/* C += A B. */
void batch_mat_madd(unsigned char *bC, const unsigned char *bA, unsigned int Aheight,
                    const unsigned char *B, unsigned int Bheight, unsigned int size_Bcolvec,
                    unsigned int Bwidth, unsigned int size_batch) {
    add_product(bC, Bwidth, 1, (batched_matrix){bA, FULL, Aheight, size_batch},
                (scalar_matrix){B, Bheight, size_Bcolvec, Bwidth});
}

/* C += A^T B. */
void batch_bmatTr_madd(unsigned char *bC, const unsigned char *bA_to_tr,
                       unsigned int Awidth_before_tr, const unsigned char *B, unsigned int Bheight,
                       unsigned int size_Bcolvec, unsigned int Bwidth, unsigned int size_batch) {
    add_product(bC, Bwidth, 1,
                (batched_matrix){bA_to_tr, FULL_TRANSPOSED, Awidth_before_tr, size_batch},
                (scalar_matrix){B, Bheight, size_Bcolvec, Bwidth});
}

/* C += A^T B, where A holds the scalars: the transpose of B^T A. */
void batch_matTr_madd(unsigned char *bC, const unsigned char *A_to_tr, unsigned int Aheight,
                      unsigned int size_Acolvec, unsigned int Awidth, const unsigned char *bB,
                      unsigned int Bwidth, unsigned int size_batch) {
    add_product(bC, 1, Bwidth, (batched_matrix){bB, FULL_TRANSPOSED, Bwidth, size_batch},
                (scalar_matrix){A_to_tr, Aheight, size_Acolvec, Awidth});
}

/* C += A B, for an upper triangle A. */
void batch_trimat_madd(unsigned char *bC, const unsigned char *btriA, const unsigned char *B,
                       unsigned int Bheight, unsigned int size_Bcolvec, unsigned int Bwidth,
                       unsigned int size_batch) {
    add_product(bC, Bwidth, 1, (batched_matrix){btriA, TRIANGLE, Bheight, size_batch},
                (scalar_matrix){B, Bheight, size_Bcolvec, Bwidth});
}

/* C += A^T B, for an upper triangle A. */
void batch_trimatTr_madd(unsigned char *bC, const unsigned char *btriA, const unsigned char *B,
                         unsigned int Bheight, unsigned int size_Bcolvec, unsigned int Bwidth,
                         unsigned int size_batch) {
    add_product(bC, Bwidth, 1, (batched_matrix){btriA, TRIANGLE_TRANSPOSED, Bheight, size_batch},
                (scalar_matrix){B, Bheight, size_Bcolvec, Bwidth});
}

/* C += (A + A^T) B, for an upper triangle A. */
void batch_2trimat_madd(unsigned char *bC, const unsigned char *btriA, const unsigned char *B,
                        unsigned int Bheight, unsigned int size_Bcolvec, unsigned int Bwidth,
                        unsigned int size_batch) {
    batch_trimat_madd(bC, btriA, B, Bheight, size_Bcolvec, Bwidth, size_batch);
    batch_trimatTr_madd(bC, btriA, B, Bheight, size_Bcolvec, Bwidth, size_batch);
}
