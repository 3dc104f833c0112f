/* Matrices held as their values at Toom-Cook's points, which is what a prepared key mostly is.
 * A product X^T M then has only X to evaluate. docs/snova.md draws the layout.
 *
 * M is one matrix for each j, of `rows` by `length` blocks. A group's matrices stand side by side,
 * in the lanes [j][k][u], and fill whole vectors. The values are
 *
 *     [group][point][strip][i] | the strip's lanes
 *
 * where a strip is as wide as a tile of matmul. So a product reads the key once, from its first
 * byte to its last, which any prefetcher follows. Values are only ever the index of a TBL. */
#ifndef SNOVA_EVALUATED_H
#define SNOVA_EVALUATED_H

#include "prepared.h"
#include "product.h"

_Static_assert(BY_TOOM_COOK, "prepared keys need a parameter set that Toom-Cook takes");

/* A prepared public key holds P. A secret one holds [F11 F12 F21^T], and then T. */
#define P_LENGTH (OIL_START + O)
#define F_LENGTH (OIL_START + 2 * O)

/* The bytes of a row: of one matrix, and of so many side by side. */
#define MEMBER_BYTES(length) BYTES((length) * L)
#define ROW_OF(members, length) ROUND_UP((members) * MEMBER_BYTES(length), 16)
#define LAST_GROUP_SIZE GROUP_SIZE(GROUPS - 1)

#define GROUP_VALUES_BYTES(rows, length) (POINTS * (rows) * ROW_OF(GROUP, length))
#define VALUES_BYTES(rows, length)                                                                 \
    ((GROUPS - 1) * GROUP_VALUES_BYTES(rows, length) +                                             \
     POINTS * (rows) * ROW_OF(LAST_GROUP_SIZE, length))

#define PSK_T(psk) ((psk) + VALUES_BYTES(V, F_LENGTH))

/* The last strip of a row may be narrower. */
#define KEY_STRIP TILE_STRIP(BYTES(R))

/* The columns [k][u] | [t][j][w] of X^T M, for a group. */
#define EVALUATED_COLUMNS_BYTES(length) (TRANSPOSED_ROWS((length) * L) * LANE_BYTES + SLACK)
#define EVALUATED_SUMS_BYTES(length) (POINTS * R * ROW_OF(GROUP, length))
#define EVALUATED_LINES_BYTES(length) (LANES * PITCH((length) * L))

/* Sums the products at every point, for rows of `bytes`. */
PQV8_FORCE_INLINE void multiply_values(uint8_t *sums, size_t pitch, const uint8_t *tables,
                                       const uint8_t *values, size_t rows, size_t bytes) {
    const size_t rest = bytes % KEY_STRIP;
    matmul_shape shape = {.rows = rows, .outputs = R, .out_stride = pitch};

    PQV8_NO_UNROLL
    for (size_t point = 0; point < POINTS; point++) {
        shape.bytes = shape.in_stride = KEY_STRIP;
        PQV8_NO_UNROLL
        for (size_t at = 0; at != bytes - rest; at += KEY_STRIP) {
            matmul(sums + at, values + at * rows, from_tables(tables, R), shape);
        }
        if (rest > 0) {
            shape.bytes = shape.in_stride = rest;
            matmul(sums + bytes - rest, values + (bytes - rest) * rows, from_tables(tables, R),
                   shape);
        }
        sums += R * pitch;
        tables += 16 * rows * BYTES(R);
        values += rows * bytes;
    }
}

/* Computes a group's columns of X^T M, where X has r columns. They take the place of the sums, so
 * `work` has room for either. */
PQV8_FORCE_INLINE void multiply_evaluated(uint8_t *work, uint8_t *lines, const uint8_t *tables,
                                          const uint8_t *key, size_t group, size_t rows,
                                          size_t length) {
    const uint8_t *values = key + group * GROUP_VALUES_BYTES(rows, length);
    const size_t pitch = ROW_OF(GROUP, length);
    const size_t line_pitch = PITCH(length * L);

    if (LAST_GROUP_SIZE == GROUP || group + 1 < GROUPS) {
        multiply_values(work, pitch, tables, values, rows, pitch);
    } else {
        multiply_values(work, pitch, tables, values, rows, ROW_OF(LAST_GROUP_SIZE, length));
    }
    PQV8_NO_UNROLL
    for (size_t member = 0; member < GROUP_SIZE(group); member++) {
        interpolate(member_lines(lines, member, line_pitch), work + member * MEMBER_BYTES(length),
                    pitch, MEMBER_BYTES(length), false, group_shape(rows, line_pitch));
    }
    snova_transpose(work, LANE_BYTES, lines, line_pitch, LANES, length * L);
}

#define EVALUATED_WORK_BYTES(length)                                                               \
    PQV8_MAX(EVALUATED_SUMS_BYTES(length), EVALUATED_COLUMNS_BYTES(length))

#endif
