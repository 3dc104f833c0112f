/* The products of product.h by Toom-Cook, with 2l - 1 multiplications in F16 for each in F16[S].
 *
 *  1. Evaluate: each element of X and of the other factor gives a value at each point
 *     (evaluation.h).
 *  2. At each point, one matmul multiplies the values and sums over X's rows.
 *  3. Interpolate, once for each sum. That also reduces in F16[S].
 *
 * Steps 1 and 2 take a strip of lanes at a time, as wide as a tile, so that the values stay in the
 * cache and the stack stays small. generate/field.py chooses the points, three of which need only
 * additions. The constants are public; secrets stay in lanes and tables. Only product.h includes
 * this. */
#ifndef SNOVA_TOOM_H
#define SNOVA_TOOM_H

#include <string.h>

#include "evaluation.h"

/* X's coordinates and values are planes with the lanes [i][EVEN(w)]. */
#define X_PLANE_PITCH(rows, columns) ROUND_UP((rows) * BYTES(columns) + sizeof(uint64_t), 16)
#define X_SCRATCH_BYTES(rows, columns) ((L + POINTS) * X_PLANE_PITCH(rows, columns))
/* The tables are [point][i][pair]. */
#define X_TABLES_BYTES(rows, columns) (16 * (POINTS * (rows) * BYTES(columns) + 15))

PQV8_FORCE_INLINE void make_x_tables(uint8_t *tables, const uint8_t *x, size_t rows, size_t columns,
                                     uint8_t *scratch) {
    const size_t pairs = rows * BYTES(columns);
    const size_t pitch = X_PLANE_PITCH(rows, columns);
    uint8_t *values = scratch + L * pitch;

    PRECONDITION(columns < 16, "a coordinate of a row of X must fit a word");
    PQV8_NO_UNROLL
    for (size_t i = 0; i < rows; i++) {
        PQV8_UNROLL
        for (size_t c = 0; c < L; c++) {
            uint64_t word;

            memcpy(&word, x + i * X_ROW_BYTES(columns) + c * columns / 2, sizeof word);
            word >>= 4 * (c * columns % 2);
            memcpy(scratch + c * pitch + i * BYTES(columns), &word, sizeof word);
        }
    }
    PQV8_NO_UNROLL
    for (size_t at = 0; at < pairs; at += 16) {
        vector coordinates[L];

        load_vectors(coordinates, scratch + at, pitch, L);
        evaluate(values + at, pitch, coordinates);
    }
    PQV8_NO_UNROLL
    for (size_t point = 0; point < POINTS; point++) {
        snova_make_tables(tables + 16 * point * pairs, values + point * pitch, pairs);
    }
}

/* The bytes of a strip: all `bytes` if a tile holds them, and else equal parts of whole vectors.
 * Where P has many rows, narrow strips keep the values within half of a 32 KiB cache. */
#define TILE_BYTES(columns) PQV8_MIN(8 * TILE_MAX_WIDTH(BYTES(columns)), SPAN > 48 ? 32 : 72)
#define STRIPS(columns, bytes)                                                                     \
    ((bytes) <= TILE_BYTES(columns) ? 1 : DIVIDE_UP(bytes, TILE_BYTES(columns) / 16 * 16))
#define STRIP_BYTES(columns, bytes) ROUND_UP(DIVIDE_UP(bytes, STRIPS(columns, bytes)), 16)

#define WIDE_STRIP(columns, length) (L == 4 ? STRIP_BYTES(columns, WIDE_BYTES(length)) : 8 * L)

/* The scratch holds the sums [point][w], and then a strip's values [point][i]. */
#define TOOM_SUMS_BYTES(columns, bytes) (POINTS * (columns) * ROUND_UP(bytes, 16))
#define TOOM_SCRATCH_BYTES(rows, columns, bytes, strip)                                            \
    (TOOM_SUMS_BYTES(columns, bytes) + POINTS * POINT_STRIDE(rows, strip) + SLACK)

/* Sums the products at every point, for `width` bytes of lanes from `at` on. */
PQV8_FORCE_INLINE void multiply_strip(uint8_t *sums, const uint8_t *tables, const uint8_t *in,
                                      toom_source source, size_t bytes, size_t strip, size_t at,
                                      size_t width, product_shape shape) {
    uint8_t *values = sums + TOOM_SUMS_BYTES(shape.columns, bytes);
    const size_t pitch = ROUND_UP(bytes, 16);

    evaluate_strip(values, in, source, strip, at, width, shape.rows, bytes);
    PQV8_NO_UNROLL
    for (size_t point = 0; point < POINTS; point++) {
        matmul(sums + point * shape.columns * pitch + at,
               values + point * POINT_STRIDE(shape.rows, strip),
               from_tables(tables + 16 * point * shape.rows * BYTES(shape.columns), shape.columns),
               (matmul_shape){.rows = shape.rows,
                              .outputs = shape.columns,
                              .bytes = width,
                              .in_stride = strip,
                              .out_stride = pitch});
    }
}

/* Stores coordinates from byte `at` of the sums for one w. In a product with P at rank 5, each
 * half of a vector goes to another layer. */
PQV8_FORCE_INLINE void store_coordinates(uint8_t *out, const vector coordinates[L], size_t at,
                                         bool is_layered, product_shape shape) {
    uint8_t *lower = out + at / 8 * shape.layer_stride;
    uint8_t *upper = lower + shape.layer_stride;

    PQV8_UNROLL
    for (size_t c = 0; c < L; c++) {
        if (is_layered) {
            vst1_u8(lower + c * shape.c_stride, vget_low_u8(coordinates[c]));
            vst1_u8(upper + c * shape.c_stride, vget_high_u8(coordinates[c]));
        } else {
            vst1q_u8(out + c * shape.c_stride + at, coordinates[c]);
        }
    }
}

/* Turns `bytes` of the sums [point][w], which are `pitch` bytes apart, into coordinates. */
PQV8_FORCE_INLINE void interpolate(uint8_t *out, const uint8_t *sums, size_t pitch, size_t bytes,
                                   bool is_layered, product_shape shape) {
    PQV8_NO_UNROLL
    for (size_t w = 0; w < shape.columns; w++) {
        PQV8_NO_UNROLL
        for (size_t x = 0; x < VECTORS(bytes); x = next_index(x, VECTORS(bytes) > 1)) {
            const size_t at = vector_offset(x, bytes);
            vector values[POINTS];
            vector coordinates[L];

            load_vectors(values, sums + w * pitch + at, shape.columns * pitch, POINTS);
            apply_matrix(coordinates, values, (const uint8_t *)toom_interpolation, L, POINTS);
            store_coordinates(out + w * shape.w_stride, coordinates, at, is_layered, shape);
        }
    }
}

/* Computes a whole product over `bytes` of lanes, in strips of `strip` bytes. */
PQV8_FORCE_INLINE void multiply_by_toom_cook(uint8_t *out, const uint8_t *tables, const uint8_t *in,
                                             toom_source source, size_t bytes, size_t strip,
                                             uint8_t *sums, product_shape shape) {
    const size_t rest = ROUND_UP(bytes, 8) % strip;
    const size_t whole = ROUND_UP(bytes, 8) - rest;

    PQV8_NO_UNROLL
    for (size_t at = 0; at != whole; at += strip) {
        multiply_strip(sums, tables, in, source, bytes, strip, at, strip, shape);
    }
    if (rest > 0) {
        multiply_strip(sums, tables, in, source, bytes, strip, whole, rest, shape);
    }
    interpolate(out, sums, ROUND_UP(bytes, 16), bytes, source != OF_PLANES && LAYERS > 1, shape);
}

/* Computes the lines of a product with P's rows or columns: at rank 5, 16 blocks at a time. */
PQV8_FORCE_INLINE void multiply_wide_by_toom_cook(uint8_t *lines, const uint8_t *tables,
                                                  const uint8_t *p, toom_source source,
                                                  uint8_t *scratch, product_shape shape) {
    const size_t pieces = L == 4 ? 1 : DIVIDE_UP(shape.length, 16);
    const size_t block_step = source == OF_ROWS ? 16 * BLOCK / 2 : 16 * ROW_PITCH;

    PQV8_NO_UNROLL
    for (size_t piece = 0; piece < pieces; piece = next_index(piece, pieces > 1)) {
        multiply_by_toom_cook(lines + 8 * piece, tables, p + piece * block_step, source,
                              WIDE_BYTES(shape.length), WIDE_STRIP(shape.columns, shape.length),
                              scratch, shape);
    }
}

#define LEFT_PITCH LINE_PITCH(SPAN)

/* Adds a row of blocks to the lines for one w. */
PQV8_FORCE_INLINE void add_blocks_to_lines(uint8_t *lines, const uint8_t *blocks,
                                           product_shape shape) {
    PQV8_NO_UNROLL
    for (size_t at = 0; at < LEFT_PITCH; at = next_vector(at)) {
        /* A line may end in the middle of a vector. */
        const bool is_whole = LEFT_PITCH % 16 == 0 || at + 8 < LEFT_PITCH;
        const vector in_line = vcombine_u8(vdup_n_u8(0xff), vdup_n_u8(is_whole ? 0xff : 0));
        vector entries[L * LAYERS];

        load_blocks(entries, blocks + at * L * LAYERS);
        PQV8_UNROLL
        for (size_t e = 0; e < L * LAYERS; e++) {
            uint8_t *line = lines + e / LAYERS * shape.c_stride + e % LAYERS * shape.layer_stride;
            vst1q_u8(line + at, vld1q_u8(line + at) ^ (entries[e] & in_line));
        }
    }
}

#define LEFT_SCRATCH_BYTES(rows, columns)                                                          \
    TOOM_SCRATCH_BYTES(rows, columns, WIDE_BYTES(SPAN), WIDE_STRIP(columns, SPAN))

PQV8_FORCE_INLINE void multiply_left(uint8_t *lines, const uint8_t *tables, const snova_matrix *p,
                                     const uint8_t *addend, uint8_t *scratch, product_shape shape) {
    multiply_wide_by_toom_cook(lines, tables, (const uint8_t *)p, OF_ROWS, scratch, shape);
    if (addend != NULL) {
        PQV8_NO_UNROLL
        for (size_t w = 0; w < shape.columns; w++) {
            add_blocks_to_lines(lines + w * shape.w_stride, addend + w * ROW_PITCH, shape);
        }
    }
}

#define TRANSPOSED_SCRATCH_BYTES(columns, length)                                                  \
    (TOOM_SCRATCH_BYTES(V, columns, WIDE_BYTES(length), WIDE_STRIP(columns, length)) +             \
     COLUMN_PLANES_BYTES)

PQV8_FORCE_INLINE void multiply_transposed(uint8_t *lines, const uint8_t *tables,
                                           const uint8_t *rows, uint8_t *scratch,
                                           product_shape shape) {
    multiply_wide_by_toom_cook(lines, tables, rows, OF_COLUMNS, scratch, shape);
}

#define RIGHT_SCRATCH_BYTES(rows, columns, lanes)                                                  \
    TOOM_SCRATCH_BYTES(rows, columns, (lanes) / 2, STRIP_BYTES(columns, (lanes) / 2))

PQV8_FORCE_INLINE void multiply_right(uint8_t *columns, const uint8_t *tables, const uint8_t *y,
                                      uint8_t *scratch, product_shape shape) {
    multiply_by_toom_cook(columns, tables, y, OF_PLANES, shape.length / 2,
                          STRIP_BYTES(shape.columns, shape.length / 2), scratch, shape);
}

#endif
