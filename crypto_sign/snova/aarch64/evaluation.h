/* Evaluates elements of F16[S] at Toom-Cook's points, from wherever a product finds them. The work
 * is in getting each coordinate of 32 elements into a vector of its own. */
#ifndef SNOVA_EVALUATION_H
#define SNOVA_EVALUATION_H

#include "field_constants.h"
#include "matmul.h"
#include "planes.h"

#define POINTS (2 * L - 1)

/* Returns the offset of the next vector, and keeps the loop rolled as next_index does. */
PQV8_FORCE_INLINE size_t next_vector(size_t at) {
    PQV8_OPT_BARRIER(at);
    return at + 16;
}

/* Multiplies packed vectors by a constant matrix, two rows at a time. Where a column has only 0 or
 * 1 in both, it needs no table. */
PQV8_FORCE_INLINE void apply_matrix(vector *out, const vector *in, const uint8_t *matrix,
                                    size_t outputs, size_t inputs) {
    PQV8_UNROLL
    for (size_t s = 0; s < outputs; s += 2) {
        pair_sums products = {vdupq_n_u8(0), vdupq_n_u8(0)};
        vector sums[2] = {vdupq_n_u8(0), vdupq_n_u8(0)};
        bool has_products = false;

        PQV8_UNROLL
        for (size_t i = 0; i < inputs; i++) {
            const uint8_t first = matrix[s * inputs + i];
            const uint8_t second = s + 1 < outputs ? matrix[(s + 1) * inputs + i] : 0;

            if (first > 1 || second > 1) {
                const vector table = public_table((uint8_t)(first | second << 4));

                products.even ^= vqtbl1q_u8(table, low_nibbles(in[i]));
                products.odd ^= vqtbl1q_u8(table, high_nibbles(in[i]));
                has_products = true;
            } else {
                sums[0] = first == 1 ? sums[0] ^ in[i] : sums[0];
                sums[1] = second == 1 ? sums[1] ^ in[i] : sums[1];
            }
        }
        out[s] = has_products ? sums[0] ^ first_of_pair(products) : sums[0];
        if (s + 1 < outputs) {
            out[s + 1] = has_products ? sums[1] ^ second_of_pair(products) : sums[1];
        }
    }
}

PQV8_FORCE_INLINE void load_vectors(vector *out, const uint8_t *in, size_t stride, size_t count) {
    PQV8_UNROLL
    for (size_t i = 0; i < count; i++) {
        out[i] = vld1q_u8(in + i * stride);
    }
}

/* Evaluates 32 elements, and stores a vector for each point. */
PQV8_FORCE_INLINE void evaluate(uint8_t *values, size_t point_stride, const vector coordinates[L]) {
    vector at[POINTS];

    apply_matrix(at, coordinates, (const uint8_t *)toom_evaluation, POINTS, L);
    PQV8_UNROLL
    for (size_t point = 0; point < POINTS; point++) {
        vst1q_u8(values + point * point_stride, at[point]);
    }
}

/* The elements that X's row i multiplies: planes of coordinates, or row or column i of P. */
typedef enum { OF_PLANES, OF_ROWS, OF_COLUMNS } toom_source;

/* A strip's values are [point][i], with `strip` bytes each. Evaluating may round the rows up. */
#define POINT_STRIDE(rows, strip) (ROUND_UP(rows, 4) * (strip))

#if SNOVA_L == 4

/* The lanes of so many blocks are [k][u] for a row of P, and [i][t] for a column. */
#define WIDE_BYTES(length) (2 * (length))
#define COLUMN_PLANES_BYTES 0

/* Loads 8 blocks as a vector for each t. A block's row is a halfword. */
PQV8_FORCE_INLINE void load_blocks(vector rows[L], const uint8_t *blocks) {
    CHECK_ACCESS(blocks, 64);
    const uint16x8x4_t loaded = vld4q_u16((const uint16_t *)(const void *)blocks);

    PQV8_UNROLL
    for (size_t t = 0; t < L; t++) {
        rows[t] = vreinterpretq_u8_u16(loaded.val[t]);
    }
}

/* Does evaluate_strip for P's rows. */
PQV8_FORCE_INLINE void evaluate_rows(uint8_t *values, const uint8_t *p, size_t strip, size_t at,
                                     size_t width, size_t rows) {
    PQV8_NO_UNROLL
    for (size_t i = 0; i < rows; i++) {
        PQV8_UNROLL
        for (size_t x = 0; x < width; x += 16) {
            vector coordinates[L];

            load_blocks(coordinates, p + i * ROW_PITCH + (at + x) * L);
            evaluate(values + i * strip + x, POINT_STRIDE(rows, strip), coordinates);
        }
    }
}

/* Does one UZP stage on eight registers. The low bit of the index of a byte, or of a halfword,
 * becomes the top bit of the register's, and the low bit of that the top bit of the lane's. */
PQV8_FORCE_INLINE void deinterleave(vector registers[8], bool by_halfwords) {
    vector unzipped[8];

    PQV8_UNROLL
    for (size_t i = 0; i < 4; i++) {
        const vector a = registers[2 * i];
        const vector b = registers[2 * i + 1];
        const uint16x8x2_t halfwords = vuzpq_u16(vreinterpretq_u16_u8(a), vreinterpretq_u16_u8(b));

        unzipped[i] = by_halfwords ? vreinterpretq_u8_u16(halfwords.val[0]) : vuzp1q_u8(a, b);
        unzipped[i + 4] = by_halfwords ? vreinterpretq_u8_u16(halfwords.val[1]) : vuzp2q_u8(a, b);
    }
    PQV8_UNROLL
    for (size_t i = 0; i < 8; i++) {
        registers[i] = unzipped[i];
    }
}

/* Does evaluate_strip for P's columns, two columns of 8 rows at a time. Three stages turn the
 * registers [i] with the bytes [k][t / 2][t % 2][u / 2] into the registers [k][t % 2][u / 2] with
 * the bytes [i][t / 2]. */
PQV8_FORCE_INLINE void evaluate_columns(uint8_t *values, const uint8_t *p, size_t strip, size_t at,
                                        size_t width) {
    PQV8_NO_UNROLL
    for (size_t x = 0; x < width; x = next_vector(x)) {
        PQV8_NO_UNROLL
        for (size_t k = 0; k < V; k += 2) {
            vector loaded[8];

            load_vectors(loaded, p + (at + x) / 2 * ROW_PITCH + k * BLOCK / 2, ROW_PITCH, 8);
            deinterleave(loaded, false);
            deinterleave(loaded, false);
            deinterleave(loaded, true);
            PQV8_UNROLL
            for (size_t second = 0; second < 2; second++) {
                const vector *bytes = loaded + 4 * second;
                const vector coordinates[L] = {
                    join_low(bytes[0], bytes[2]), join_high(bytes[0], bytes[2]),
                    join_low(bytes[1], bytes[3]), join_high(bytes[1], bytes[3])};

                evaluate(values + (k + second) * strip + x, POINT_STRIDE(V, strip), coordinates);
            }
        }
    }
}

#else

/* A block's rows do not start on bytes, so each entry gets a plane. A product takes 16 blocks, as
 * one strip with the lanes [u][k] for a row of P and [t][i] for a column. That is half a vector for
 * each entry, and the other half goes to another row or column. */
#define WIDE_BYTES(length) (L * 8)
#define HALF_OF_COLUMNS (ROUND_UP(V, 4) / 2)
/* So many columns are transposed at a time: their 250 entries nearly fill the transpose's tiles. */
#define COLUMNS_AT_ONCE ((size_t)10)
#define COLUMN_PLANES_BYTES (16 * TRANSPOSED_ROWS(COLUMNS_AT_ONCE * BLOCK))

_Static_assert(2 * HALF_OF_COLUMNS <= SPAN, "both halves of the columns must lie within P");

/* Loads 32 blocks as a vector for each entry. */
PQV8_FORCE_INLINE void load_blocks(vector entries[BLOCK], const uint8_t *blocks) {
    split_into_planes((uint8_t (*)[16])entries, blocks, 16 * BLOCK / 2);
}

/* Evaluates the planes of l*l entries into two rows of values, `apart` bytes from each other. */
PQV8_FORCE_INLINE void evaluate_halves(uint8_t *values, size_t apart, size_t point_stride,
                                       const uint8_t *planes, size_t c_stride,
                                       size_t layer_stride) {
    PQV8_NO_UNROLL
    for (size_t layer = 0; layer < L; layer++) {
        vector coordinates[L];
        vector at[POINTS];

        load_vectors(coordinates, planes + layer * layer_stride, c_stride, L);
        apply_matrix(at, coordinates, (const uint8_t *)toom_evaluation, POINTS, L);
        uint8_t *lower = values + 8 * layer;
        uint8_t *upper = lower + apart;
        PQV8_UNROLL
        for (size_t point = 0; point < POINTS; point++) {
            vst1_u8(lower + point * point_stride, vget_low_u8(at[point]));
            store_upper_half_and_step(&upper, point_stride, at[point]);
        }
    }
}

/* Does evaluate_strip for P's rows, two at a time. */
PQV8_FORCE_INLINE void evaluate_rows(uint8_t *values, const uint8_t *p, size_t strip, size_t at,
                                     size_t width, size_t rows) {
    (void)at;
    (void)width;
    PQV8_NO_UNROLL
    for (size_t i = 0; i < rows; i += 2) {
        ALIGNED uint8_t planes[BLOCK][16];

        split_into_planes(planes, p + i * ROW_PITCH, ROW_PITCH);
        evaluate_halves(values + i * strip, strip, POINT_STRIDE(rows, strip), (uint8_t *)planes,
                        L * 16, 16);
    }
}

/* Does evaluate_strip for P's columns. It uses COLUMN_PLANES_BYTES after the values. */
PQV8_FORCE_INLINE void evaluate_columns(uint8_t *values, const uint8_t *p, size_t strip, size_t at,
                                        size_t width) {
    uint8_t *planes = values + POINTS * POINT_STRIDE(V, strip);

    (void)at;
    (void)width;
    PQV8_NO_UNROLL
    for (size_t first = 0; first < HALF_OF_COLUMNS; first += COLUMNS_AT_ONCE) {
        const size_t count = PQV8_MIN(HALF_OF_COLUMNS - first, COLUMNS_AT_ONCE);

        for (size_t half = 0; half < 2; half++) {
            snova_transpose(planes + 8 * half, 16, p + (half * HALF_OF_COLUMNS + first) * BLOCK / 2,
                            ROW_PITCH, 16, count * BLOCK);
        }
        PQV8_NO_UNROLL
        for (size_t k = 0; k < count; k++) {
            evaluate_halves(values + (first + k) * strip, HALF_OF_COLUMNS * strip,
                            POINT_STRIDE(V, strip), planes + k * BLOCK * 16, 16, L * 16);
        }
        PQV8_OPT_BARRIER(first);
    }
}

#endif

/* Evaluates `width` bytes of lanes from `at` on, for each row of X. Planes have `bytes` each. It
 * reads and writes whole vectors. */
PQV8_FORCE_INLINE void evaluate_strip(uint8_t *values, const uint8_t *in, toom_source source,
                                      size_t strip, size_t at, size_t width, size_t rows,
                                      size_t bytes) {
    if (source == OF_ROWS) {
        evaluate_rows(values, in, strip, at, width, rows);
        return;
    }
    if (source == OF_COLUMNS) {
        PRECONDITION(rows == V, "X must have a row for each vinegar column");
        evaluate_columns(values, in, strip, at, width);
        return;
    }
    PQV8_NO_UNROLL
    for (size_t x = 0; x < width; x = next_vector(x)) {
        PQV8_NO_UNROLL
        for (size_t i = 0; i < rows; i = next_index(i, true)) {
            vector coordinates[L];

            load_vectors(coordinates, in + i * L * bytes + at + x, bytes, L);
            evaluate(values + i * strip + x, POINT_STRIDE(rows, strip), coordinates);
        }
    }
}

#endif
