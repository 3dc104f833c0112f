/* The kernel that does most of the work: a few scalars times long packed rows.
 *
 *     out[s] = sum over i of scalar[i][s] * in[i]
 *
 * One TBL and one EOR multiply 16 elements by two scalars. A tile of sums stays in registers from
 * the first row to the last. */
#ifndef SNOVA_MATMUL_H
#define SNOVA_MATMUL_H

#include "tables.h"
#include "vector.h"

/* Every member must be a compile-time constant. Strides are in bytes. Rows of 16 bytes or more are
 * read and written exactly; shorter ones as whole vectors, in rising order. */
typedef struct {
    size_t rows;    /* of `in` */
    size_t outputs; /* rows of `out`, and so scalars per row of `in` */
    size_t bytes;   /* of one row */
    size_t in_stride;
    size_t out_stride;
} matmul_shape;

/* Pair p of row i is at `first + i * row_stride + p * pair_stride`, as a table or as a byte. */
typedef struct {
    const uint8_t *first;
    size_t row_stride;
    size_t pair_stride;
    bool are_tables;
} matmul_scalars;

/* Scalars, secret or not, as snova_make_tables leaves them: row after row. */
KERNEL matmul_scalars from_tables(const uint8_t *tables, size_t per_row) {
    return (matmul_scalars){tables, 16 * BYTES(per_row), 16, true};
}

/* Public scalars, two to a byte. They index memory. */
KERNEL matmul_scalars from_public(const uint8_t *pairs, size_t row_stride, size_t pair_stride) {
    return (matmul_scalars){pairs, row_stride, pair_stride, false};
}

/* A tile of p pairs by w vectors takes 2pw registers for sums and 2w for the row's nibbles. Two
 * tables, two products and a mask leave 27 for those. */
#define TILE_MAX_PAIRS 12
#define TILE_MAX_VECTORS 6
#define TILE_VECTORS(pairs) (13 / ((pairs) + 1))

/* The products by one pair of scalars of a vector's even and odd elements. */
typedef struct {
    vector even, odd;
} pair_sums;

KERNEL vector first_of_pair(pair_sums sums) {
    return join_low(sums.even, sums.odd);
}

KERNEL vector second_of_pair(pair_sums sums) {
    return join_high(sums.even, sums.odd);
}

KERNEL vector table_of(matmul_scalars scalars, size_t pair) {
    const uint8_t *at = scalars.first + pair * scalars.pair_stride;
    return scalars.are_tables ? vld1q_u8(at) : public_table(*at);
}

/* As assembly, so that the compiler cannot hoist the look-ups of a whole row and spill sums. */
KERNEL void add_products(pair_sums *sums, vector table, vector even, vector odd) {
    vector even_product;
    vector odd_product;

    __asm__ volatile("tbl %2.16b, {%4.16b}, %5.16b\n\t"
                     "tbl %3.16b, {%4.16b}, %6.16b\n\t"
                     "eor %0.16b, %0.16b, %2.16b\n\t"
                     "eor %1.16b, %1.16b, %3.16b"
                     : "+w"(sums->even), "+w"(sums->odd), "=&w"(even_product), "=&w"(odd_product)
                     : "w"(table), "w"(even), "w"(odd));
}

KERNEL void matmul_row(pair_sums *sums, bool is_first, const uint8_t *in, matmul_scalars scalars,
                       size_t pairs, size_t bytes) {
    const size_t vectors = SMALLER(VECTORS(bytes), TILE_MAX_VECTORS);
    vector even[TILE_MAX_VECTORS];
    vector odd[TILE_MAX_VECTORS];

    UNROLL
    for (size_t x = 0; x < vectors; x++) {
        const vector packed = vld1q_u8(in + vector_offset(x, bytes));
        odd[x] = high_nibbles(packed);
        even[x] = low_nibbles(packed);
    }
    UNROLL
    for (size_t couple = 0; couple < pairs; couple += 2) {
        /* Two loads side by side become one LDP. */
        const vector tables[2] = {table_of(scalars, couple),
                                  table_of(scalars, SMALLER(couple + 1, pairs - 1))};
        UNROLL
        for (size_t x = 0; x < 2 * vectors; x++) {
            const size_t pair = couple + x / vectors;
            const size_t lane = x % vectors;
            const vector table = tables[x / vectors];

            if (pair < pairs && is_first) {
                sums[pair * vectors + lane].even = vqtbl1q_u8(table, even[lane]);
                sums[pair * vectors + lane].odd = vqtbl1q_u8(table, odd[lane]);
            } else if (pair < pairs) {
                add_products(&sums[pair * vectors + lane], table, even[lane], odd[lane]);
            }
        }
    }
}

KERNEL void matmul_tile(uint8_t *out, const uint8_t *in, matmul_scalars scalars, matmul_shape shape,
                        size_t outputs, size_t bytes) {
    const size_t vectors = VECTORS(bytes);
    const uint8_t *last = in + (shape.rows - 1) * shape.in_stride;
    pair_sums sums[TILE_MAX_PAIRS];

    matmul_row(sums, true, in, scalars, BYTES(outputs), bytes);
    UNROLL_TWICE
    while (in != last) {
        in += shape.in_stride;
        scalars.first += scalars.row_stride;
        matmul_row(sums, false, in, scalars, BYTES(outputs), bytes);
    }
    UNROLL
    for (size_t s = 0; s < outputs; s++) {
        UNROLL
        for (size_t x = 0; x < vectors; x++) {
            const pair_sums pair = sums[s / 2 * vectors + x];
            vst1q_u8(out + s * shape.out_stride + vector_offset(x, bytes),
                     s % 2 == 0 ? first_of_pair(pair) : second_of_pair(pair));
        }
    }
}

/* Some of the outputs, along the whole row: equal tiles, then a narrower one. */
KERNEL void matmul_band(uint8_t *out, const uint8_t *in, matmul_scalars scalars, matmul_shape shape,
                        size_t outputs) {
    const size_t vectors = VECTORS(shape.bytes);
    const size_t tiles = DIVIDE_UP(vectors, TILE_VECTORS(BYTES(outputs)));
    const size_t width = 16 * DIVIDE_UP(vectors, tiles);
    const size_t rest = 16 * vectors % width;

    if (tiles == 1) {
        matmul_tile(out, in, scalars, shape, outputs, shape.bytes);
        return;
    }
    KEEP_ROLLED
    for (size_t start = 0; start < 16 * vectors - rest; start += width) {
        const size_t at = SMALLER(start, shape.bytes - width);
        matmul_tile(out + at, in + at, scalars, shape, outputs, width);
    }
    if (rest > 0) {
        const size_t at = shape.bytes - rest;
        matmul_tile(out + at, in + at, scalars, shape, outputs, rest);
    }
}

/* `out` and `in` must not overlap. */
KERNEL void matmul(uint8_t *out, const uint8_t *in, matmul_scalars scalars, matmul_shape shape) {
    const size_t pairs = BYTES(shape.outputs);
    const size_t band_pairs = DIVIDE_UP(pairs, DIVIDE_UP(pairs, TILE_MAX_PAIRS));
    const size_t band = SMALLER(2 * band_pairs, shape.outputs);

    KEEP_ROLLED
    for (size_t done = 0; done + band <= shape.outputs; done += band) {
        matmul_band(out, in, scalars, shape, band);
        out += band * shape.out_stride;
        scalars.first += band_pairs * scalars.pair_stride;
    }
    if (shape.outputs % band > 0) {
        matmul_band(out, in, scalars, shape, shape.outputs % band);
    }
}

#endif
