/* The kernel that does most of the work: a few scalars times long packed rows.
 *
 *     out[s] = sum over i of scalar[i][s] * in[i]
 *
 * One TBL and one EOR multiply 16 elements by two scalars. A tile of sums stays in registers from
 * the first row to the last. This file cuts a product into tiles, and tile.inc computes one. */
#ifndef SNOVA_MATMUL_H
#define SNOVA_MATMUL_H

#include "pqv8_isa.h"
#include "precondition.h"
#include "tables.h"
#include "tile_text.h"
#include "vector.h"

/* The products by one pair of scalars of a vector's even and odd elements. */
typedef struct {
    vector even, odd;
} pair_sums;

/* Packs the products by the first scalar of the pair. */
PQV8_FORCE_INLINE vector first_of_pair(pair_sums sums) {
    return join_low(sums.even, sums.odd);
}

/* Packs the products by the second. */
PQV8_FORCE_INLINE vector second_of_pair(pair_sums sums) {
    return join_high(sums.even, sums.odd);
}

/* A row of `in` is packed, or has its elements in one half of twice as many bytes. */
typedef enum { FROM_PACKED, FROM_LOW_HALVES, FROM_HIGH_HALVES } matmul_source;

/* Every member must be a compile-time constant. Strides are in bytes. Rows of 16 bytes or more are
 * read and written exactly; shorter ones as up to a whole vector, in rising order. */
typedef struct {
    size_t rows;    /* of `in` */
    size_t outputs; /* rows of `out`, and so scalars per row of `in` */
    size_t bytes;   /* of one row, packed */
    size_t in_stride;
    size_t out_stride;
    matmul_source source;
} matmul_shape;

/* Returns how many bytes of `in` hold as much as `bytes` of `out`. */
PQV8_FORCE_INLINE size_t in_bytes(matmul_shape shape, size_t bytes) {
    return shape.source == FROM_PACKED ? bytes : 2 * bytes;
}

/* Pair p of row i is at `first + i * row_stride + p * pair_stride`, as a table or as a byte. */
typedef struct {
    const uint8_t *first;
    size_t row_stride;
    size_t pair_stride;
    bool are_tables;
} matmul_scalars;

/* Describes scalars, secret or not, as snova_make_tables leaves them: row after row. */
PQV8_FORCE_INLINE matmul_scalars from_tables(const uint8_t *tables, size_t per_row) {
    return (matmul_scalars){tables, 16 * BYTES(per_row), 16, true};
}

/* Describes scalars that lie two to a byte. They index memory, so they must be public. */
PQV8_FORCE_INLINE matmul_scalars from_public(const uint8_t *pairs, size_t row_stride,
                                             size_t pair_stride) {
    return (matmul_scalars){pairs, row_stride, pair_stride, false};
}

/* The vector registers that a tile has for its sums, nibbles and tables. */
#define TILE_REGISTERS 29
#define TILE_ROWS_AT_ONCE (1 + PQV8_HAS_FAST_SHA3)

/* More pairs in a tile mean that fewer passes unpack the same row, but a narrower tile, whose
 * tables serve fewer vectors. Where loads are free, take the most that leave a whole vector. On an
 * in-order core a load costs two vector operations, and 5 pairs by 2 vectors is the cheapest shape.
 */
#define TILE_MAX_PAIRS (PQV8_IN_ORDER ? 5 : PQV8_HAS_FAST_SHA3 ? 10 : 12)

/* Half vectors per tile. Each takes a register for every pair and row; a row's tables need two. */
#define TILE_MAX_WIDTH(pairs)                                                                      \
    PQV8_MIN((TILE_REGISTERS - 2 * TILE_ROWS_AT_ONCE) / ((pairs) + TILE_ROWS_AT_ONCE), 9)
/* The bytes of the widest tile of whole vectors. */
#define TILE_STRIP(pairs) (TILE_MAX_WIDTH(pairs) / 2 * 16)

/* Loads 32 elements of a row as a packed vector, from any kind of source. */
static inline vector packed_vector(const uint8_t *row, ptrdiff_t at, matmul_source source) {
    if (source == FROM_PACKED) {
        return vld1q_u8(row + at);
    }
    const uint8x16x2_t both = vld2q_u8(row + 2 * at);
    return source == FROM_LOW_HALVES ? join_low(both.val[0], both.val[1])
                                     : join_high(both.val[0], both.val[1]);
}

/* Computes a tile with intrinsics, slowly. A build for debugging does not make the shapes constant,
 * and so cannot assemble tiles. */
static inline void matmul_tile_generic(uint8_t *out, const uint8_t *in, matmul_scalars scalars,
                                       matmul_shape shape, size_t outputs, size_t bytes) {
    for (size_t s = 0; s < outputs; s++) {
        for (size_t x = 0; x < VECTORS(bytes); x++) {
            const ptrdiff_t at =
                shape.bytes < 16 ? 0 : (ptrdiff_t)PQV8_MIN(16 * x + 16, bytes) - 16;
            pair_sums sums = {vdupq_n_u8(0), vdupq_n_u8(0)};

            for (size_t i = 0; i < shape.rows; i++) {
                const uint8_t *pair =
                    scalars.first + i * scalars.row_stride + s / 2 * scalars.pair_stride;
                const vector table = scalars.are_tables ? vld1q_u8(pair) : public_table(*pair);
                const vector packed = packed_vector(in + i * shape.in_stride, at, shape.source);

                sums.even ^= vqtbl1q_u8(table, low_nibbles(packed));
                sums.odd ^= vqtbl1q_u8(table, high_nibbles(packed));
            }
            vst1q_u8(out + s * shape.out_stride + at,
                     s % 2 == 0 ? first_of_pair(sums) : second_of_pair(sums));
        }
    }
}

/* How many look-ups an iteration of a tile's loop should hold. With 48, the loop's two instructions
 * are 2% of it. Tiles of public scalars are short and many, so their code counts for more. */
#define LOOK_UPS_PER_ITERATION(are_tables) ((are_tables) ? 48 : 20)
#define MAX_ROWS_PER_ITERATION 4

/* Chooses how many rows one iteration takes. Unrolling costs code, so it goes to the tiles that run
 * most: not to the ends of long rows, and less where several bands each have their own. */
PQV8_FORCE_INLINE size_t rows_per_iteration(matmul_shape shape, size_t bytes, size_t sums,
                                            bool are_tables) {
    const bool is_end = bytes % 16 != 0 && shape.bytes > 3 * bytes;
    const bool is_banded = BYTES(shape.outputs) > TILE_MAX_PAIRS;
    const size_t look_ups = is_end ? 1 : LOOK_UPS_PER_ITERATION(are_tables) / (is_banded ? 2 : 1);

    return ROUND_UP(PQV8_MIN(DIVIDE_UP(look_ups, sums), MAX_ROWS_PER_ITERATION), TILE_ROWS_AT_ONCE);
}

#define TILE_SET(name) ".set tile." #name ", %c[" #name "]\n"

/* Computes the next `bytes` of `outputs` rows. A tail that they do not fill reaches back into the
 * row. tile_registers and tile_expand in tile.inc explain the operands, and check their limits. */
PQV8_FORCE_INLINE void matmul_tile(uint8_t *out, const uint8_t *in, matmul_scalars scalars,
                                   matmul_shape shape, size_t outputs, size_t bytes) {
    const size_t pairs = BYTES(outputs);
    const size_t full = bytes / 16;
    const size_t tail = ROUND_UP(bytes % 16, 8);
    const ptrdiff_t tail_at = shape.bytes < tail ? 0 : (ptrdiff_t)bytes - (ptrdiff_t)tail;
    const size_t width = 2 * full + tail / 8;
    /* The tables get the registers that the sums and nibbles leave. */
    const size_t room = (TILE_REGISTERS - (pairs + TILE_ROWS_AT_ONCE) * width) / TILE_ROWS_AT_ONCE;
    const size_t per_load = PQV8_MIN(room, 4);
    const size_t held = pairs == 5 && room >= 5 ? 5 : per_load;
    const bool is_packed = shape.source == FROM_PACKED;
    /* How far the loads before a row's last one have stepped each pointer. */
    const size_t scalars_stepped = scalars.are_tables ? (pairs - 1) / per_load * per_load * 16 : 0;
    const size_t in_stepped = !is_packed && full > 2 ? 64 : 0;
    const size_t unrolled = rows_per_iteration(shape, bytes, pairs * width, scalars.are_tables);

    if (!__builtin_constant_p(shape.rows + unrolled + held + scalars.pair_stride +
                              (size_t)tail_at)) {
        matmul_tile_generic(out, in, scalars, shape, outputs, bytes);
        return;
    }
    /* clang-format off */
    __asm__ volatile(
        TILE_MACROS
        TILE_SET(rows) TILE_SET(outputs) TILE_SET(full) TILE_SET(tail) TILE_SET(tail_at)
        TILE_SET(is_packed) TILE_SET(is_high) TILE_SET(is_public) TILE_SET(scalars_stride)
        TILE_SET(pair_stride) TILE_SET(held) TILE_SET(at_once) TILE_SET(unrolled)
        "tile_registers %[out], %[in], %[scalars], %[out_stride], %[in_step], %[scalars_step], "
                       "%[all_tables]\n"
        ".altmacro\n"
        "tile_expand\n"
        ".noaltmacro\n"
        TILE_PURGE
        : [out] "+&r"(out), [in] "+&r"(in), [scalars] "+&r"(scalars.first)
        : [out_stride] "r"(shape.out_stride), [in_step] "r"(shape.in_stride - in_stepped),
          [scalars_step] "r"(scalars.row_stride - scalars_stepped),
          [all_tables] "r"(snova_all_tables),
          [rows] "n"(shape.rows), [outputs] "n"(outputs), [full] "n"(full), [tail] "n"(tail),
          [tail_at] "n"(tail_at), [is_packed] "n"((int)is_packed),
          [is_high] "n"((int)(shape.source == FROM_HIGH_HALVES)),
          [is_public] "n"((int)!scalars.are_tables), [scalars_stride] "n"(scalars.row_stride),
          [pair_stride] "n"(scalars.pair_stride), [held] "n"(held),
          [at_once] "n"(TILE_ROWS_AT_ONCE), [unrolled] "n"(unrolled)
        : "cc", "memory", "x10", "x11", "x12", "x13", "x14", "x15", "x16", "v0", "v1", "v2", "v3",
          "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15", "v16", "v17",
          "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30",
          "v31");
    /* clang-format on */
}

/* Computes some of the outputs along the whole row: equal tiles of whole vectors, then the rest. */
PQV8_FORCE_INLINE void matmul_band(uint8_t *out, const uint8_t *in, matmul_scalars scalars,
                                   matmul_shape shape, size_t outputs) {
    const size_t widest = 8 * TILE_MAX_WIDTH(BYTES(outputs));
    const size_t step = TILE_STRIP(BYTES(outputs));
    const size_t tiles = shape.bytes <= widest ? 0 : DIVIDE_UP(shape.bytes - widest, step);
    const size_t rest = shape.bytes - tiles * step;
    const size_t end = rest == step ? shape.bytes : tiles * step;

    PQV8_NO_UNROLL
    for (size_t at = 0; at < end; at += step) {
        matmul_tile(out + at, in + in_bytes(shape, at), scalars, shape, outputs, step);
    }
    if (rest != step) {
        matmul_tile(out + end, in + in_bytes(shape, end), scalars, shape, outputs, rest);
    }
}

/* Computes out[s] = sum over i of scalar[i][s] * in[i]. `out` and `in` must not overlap. */
PQV8_FORCE_INLINE void matmul(uint8_t *out, const uint8_t *in, matmul_scalars scalars,
                              matmul_shape shape) {
    const size_t pairs = BYTES(shape.outputs);
    const size_t band_pairs = DIVIDE_UP(pairs, DIVIDE_UP(pairs, TILE_MAX_PAIRS));
    const size_t band = PQV8_MIN(2 * band_pairs, shape.outputs);

    PRECONDITION(shape.rows > 0 && shape.outputs > 0 && shape.bytes > 0, "the product is empty");
    CHECK_ACCESS(in,
                 (shape.rows - 1) * shape.in_stride + in_bytes(shape, PQV8_MAX(shape.bytes, 16)));
    CHECK_ACCESS(out, (shape.outputs - 1) * shape.out_stride + PQV8_MAX(shape.bytes, 16));
    PQV8_NO_UNROLL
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
