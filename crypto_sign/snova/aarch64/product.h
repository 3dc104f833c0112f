/* Products of a matrix of blocks by a matrix X over F16[S], from either side. All of SNOVA's large
 * sums are these two.
 *
 * X comes as tables of its coordinates, in the order X[k][c][w]: row, coordinate, column. Each
 * product is a matmul, which multiplies every entry of a block by every coordinate, and a
 * reduction in F16[S]. */
#ifndef SNOVA_PRODUCT_H
#define SNOVA_PRODUCT_H

#include "extension.h"
#include "planes.h"
#include "rows.h"

#define X_ROW_BYTES(columns) BYTES(L *(columns))
#define X_TABLES_BYTES(rows, columns) TABLES_BYTES((rows) * X_ROW_BYTES(columns))

typedef struct {
    size_t rows, columns; /* of X */
    size_t out_u_stride, out_a_stride;
} left_shape;

#define LEFT_PLANES_BYTES (L * BLOCK * 16)
#define LEFT_SCRATCH_BYTES(columns) (LEFT_PLANES_BYTES + L * (columns) * ROW_BYTES + SLACK)

/* Returns where the matmul of a left product leaves its rows: [c][w][SPAN] blocks. */
PQV8_FORCE_INLINE uint8_t *left_sums(uint8_t *scratch) {
    return scratch + LEFT_PLANES_BYTES;
}

/* Finishes multiply_left: adds the addend to the sums, splits them into planes, and reduces. */
PQV8_FORCE_INLINE void finish_left(uint8_t *out, const uint8_t *addend, uint8_t *scratch,
                                   left_shape shape) {
    uint8_t (*planes)[BLOCK][16] = (uint8_t (*)[BLOCK][16])scratch;
    uint8_t *z = left_sums(scratch);
    const size_t plane_bytes = shape.columns * SPAN / 2;

    if (addend != NULL) {
        PQV8_NO_UNROLL
        for (size_t w = 0; w < shape.columns; w++) {
            add_row(z + w * ROW_BYTES, addend + w * ROW_PITCH, OIL_BYTE); /* E_0 = I */
        }
    }
    PQV8_NO_UNROLL
    for (size_t x = 0; x < VECTORS(plane_bytes); x++) {
        const size_t at = vector_offset(x, plane_bytes);

        PQV8_NO_UNROLL
        for (size_t c = 0; c < L; c++) {
            split_into_planes(planes[c], z + (c * plane_bytes + at) * BLOCK);
        }
        PQV8_NO_UNROLL
        for (size_t u = 0; u < L; u++) {
            reduce_extension(out + u * shape.out_u_stride + at, shape.out_a_stride, planes[0][u],
                             sizeof planes[0], L * 16);
        }
    }
}

/* Starts multiply_left: multiplies P's rows by every coordinate of X. */
PQV8_FORCE_INLINE void start_left(const uint8_t *tables, const snova_matrix *p, uint8_t *scratch,
                                  left_shape shape) {
    matmul(left_sums(scratch), (const uint8_t *)p, from_tables(tables, L * shape.columns),
           (matmul_shape){.rows = shape.rows,
                          .outputs = L * shape.columns,
                          .bytes = ROW_BYTES,
                          .in_stride = ROW_PITCH,
                          .out_stride = ROW_BYTES});
}

/* Computes X^T P, plus the rows of `addend` in its vinegar columns unless that is null. The
 * blocks' entry (a, u) becomes the plane at out + u * out_u_stride + a * out_a_stride, with lanes
 * [w][SPAN]. */
PQV8_FORCE_INLINE void multiply_left(uint8_t *out, const uint8_t *tables, const snova_matrix *p,
                                     const uint8_t *addend, uint8_t *scratch, left_shape shape) {
    start_left(tables, p, scratch, shape);
    finish_left(out, addend, scratch, shape);
}

typedef struct {
    size_t rows, columns; /* of X */
    size_t layers;        /* how many sets of l planes a column of blocks has */
    size_t bytes;         /* of one plane */
    size_t out_w_stride, out_layer_stride, out_a_stride;
} right_shape;

#define RIGHT_SCRATCH_BYTES(columns, layers, bytes) (BLOCK * (columns) * (layers) * (bytes) + SLACK)

/* Computes Y X, plus `addend` unless that is null. Y and the addend are planes [k][layer][u], where
 * k is the column of a block and u the column within it; their rows lie in the layers and the
 * lanes. Planes shorter than a vector are written as whole ones, in the order [w][layer][a]. */
PQV8_FORCE_INLINE void multiply_right(uint8_t *out, const uint8_t *y, const uint8_t *tables,
                                      const uint8_t *addend, uint8_t *z, right_shape shape) {
    const size_t column_bytes = shape.layers * L * shape.bytes;

    matmul(z, y, from_tables(tables, L * shape.columns),
           (matmul_shape){.rows = shape.rows,
                          .outputs = L * shape.columns,
                          .bytes = column_bytes,
                          .in_stride = column_bytes,
                          .out_stride = column_bytes});
    if (addend != NULL) {
        add_row(z, addend, shape.columns * column_bytes); /* E_0 = I */
    }
    PQV8_NO_UNROLL
    for (size_t w = 0; w < shape.columns; w++) {
        PQV8_NO_UNROLL
        for (size_t layer = 0; layer < shape.layers; layer++) {
            uint8_t *reduced = out + w * shape.out_w_stride + layer * shape.out_layer_stride;

            PQV8_NO_UNROLL
            for (size_t x = 0; x < VECTORS(shape.bytes); x = next_index(x, L == 5)) {
                const size_t at = vector_offset(x, shape.bytes);
                reduce_extension(reduced + at, shape.out_a_stride, z + at,
                                 shape.columns * column_bytes, shape.bytes);
            }
            z += L * shape.bytes;
        }
    }
}

/* Returns the usual shape of a right product: one layer, and a result laid out like Y. */
PQV8_FORCE_INLINE right_shape columns_shape(size_t rows, size_t columns, size_t bytes) {
    return (right_shape){.rows = rows,
                         .columns = columns,
                         .layers = 1,
                         .bytes = bytes,
                         .out_w_stride = L * bytes,
                         .out_a_stride = bytes};
}

/* Rows of blocks are multiplied from the right 32 at a time, which fills the lanes. */
#define BATCH ((size_t)32)
/* At rank 5 the code of a batch is large, and equal batches share it. */
#define BATCH_OF(rows) (L == 5 ? EVEN(DIVIDE_UP(rows, DIVIDE_UP(rows, BATCH))) : BATCH)
#define BATCH_PLANES_BYTES (TRANSPOSED_ROWS(V * BLOCK) * 16)
#define BATCH_SCRATCH_BYTES(columns) (BATCH_PLANES_BYTES + RIGHT_SCRATCH_BYTES(columns, L, 16))

typedef struct {
    size_t columns; /* of X, which has v rows */
    size_t out_w_stride, out_t_stride, out_a_stride;
} batch_shape;

/* Computes P X for the vinegar columns of an even `count` of P's rows, at most BATCH. Entry (t, a)
 * of the blocks in column w becomes one vector, with a lane for each row. */
PQV8_FORCE_INLINE void multiply_batch(uint8_t *out, const uint8_t *rows, size_t count,
                                      const uint8_t *tables, uint8_t *scratch, batch_shape shape) {
    snova_transpose(scratch, count / 2, rows, ROW_PITCH, count, V * BLOCK);
    multiply_right(out, scratch, tables, NULL, scratch + BATCH_PLANES_BYTES,
                   (right_shape){.rows = V,
                                 .columns = shape.columns,
                                 .layers = L,
                                 .bytes = count / 2,
                                 .out_w_stride = shape.out_w_stride,
                                 .out_layer_stride = shape.out_t_stride,
                                 .out_a_stride = shape.out_a_stride});
}

#endif
