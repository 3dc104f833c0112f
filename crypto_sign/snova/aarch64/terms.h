/* The sum over the terms of each equation, which turns the products X^T P_j Y into the public map's
 * value and into the two halves of the signer's linear system [Spec, Algorithms 9, 10 and 13].
 * With H one such product,
 *
 *     C[w']    = q1'^T H[w'] Q2        for each column w' of X, where q1' is Q1's first column
 *     D[s]     = sum over w' of A[s][w'] C[w']
 *     out[w][y][s] = sum over the equation's terms of B[w][y] D[s]
 *
 * The mirrored half swaps Q1 with Q2 and A with B^T. Each line is a matmul by public scalars.
 * Verification takes only the first from here, and does the rest in map_value.h.
 *
 * C[w'], D[s] and out[w][y][s] are "segments": a lane for each of the o*l rows of the unknown, if H
 * has oil columns, and then one for each of the r columns of X^T P_j X, if it has those.
 * docs/snova.md draws them, and has the legend of the index letters. */
#ifndef SNOVA_TERMS_H
#define SNOVA_TERMS_H

#include "coefficients.h"
#include "extension.h"
#include "rows.h"

/* The terms that use one P_j take consecutive slots, so that two of them share a table. */
#define SLOTS EVEN(O *(TERMS / M1) + PQV8_MIN(O, TERMS % M1))
#define ALL_SLOTS (M1 * SLOTS)

/* In round 1 all equations have the same coefficients, and equation e uses P_e alone. So the first
 * matrix's slots serve for all. */
#define SHARED_TERMS (SNOVA_FAMILIES == 1)
#define DISTINCT_SLOTS (SHARED_TERMS ? SLOTS : ALL_SLOTS)

_Static_assert(ALL_SLOTS <= UINT16_MAX && SLOTS <= UINT8_MAX, "the slots must be countable");

/* Each term's slot, and the products of the coordinates of its Q1 and Q2. All of it is public. */
typedef struct {
    /* q_products[mirrored][c][t] packs, slot by slot, the scalars for row t of H E_c. */
    ALIGNED uint8_t q_products[2][L][L][PITCH(DISTINCT_SLOTS)];
    uint16_t slot[SNOVA_FAMILIES][TERMS];
} snova_slots;

/* A params.h sets this where the slots are a generated table. */
#ifndef SNOVA_FIXED_SLOTS
#define SNOVA_FIXED_SLOTS 0
#endif

#if SNOVA_FIXED_SLOTS

typedef struct {
    const snova_coefficients *coefficients;
} snova_terms;

#define snova_fixed_slots SNOVA_NAMESPACE(fixed_slots)
extern const snova_slots snova_fixed_slots;
#define SLOTS_OF(terms) ((void)(terms), &snova_fixed_slots)

#else

typedef struct {
    snova_slots slots;
    const snova_coefficients *coefficients;
} snova_terms;

#define SLOTS_OF(terms) (&(terms)->slots)

#endif

/* Keeps the coefficients, and works out their slots unless those are fixed. */
#define snova_terms_prepare SNOVA_NAMESPACE(terms_prepare)
void snova_terms_prepare(snova_terms *terms, const snova_coefficients *coefficients);

PQV8_FORCE_INLINE size_t slot_of(const snova_terms *terms, size_t e, size_t alpha) {
    return SHARED_TERMS ? e * SLOTS + alpha : SLOTS_OF(terms)->slot[SNOVA_FAMILY(e)][alpha];
}

typedef struct {
    size_t oil_columns;    /* o or 0 */
    size_t square_columns; /* r or 0 */
    bool mirrored;
} terms_shape;

#define SEGMENT_BYTES(oil_columns, square_columns) BYTES((oil_columns) * L + (square_columns))

/* The rows of D, and the columns of the matrix applied last: r and l, and mirrored l and r. */
#define INNER_SIZE(mirrored) (R - (mirrored) * (R - L))
#define OUTER_SIZE(mirrored) (L + (mirrored) * (R - L))

/* One equation's `out`. Scalars come in pairs, so an odd outer size gains a spare. */
#define EQUATION_SEGMENTS(mirrored) (R * EVEN(OUTER_SIZE(mirrored)) * INNER_SIZE(mirrored))
#define SUMS_BYTES(segment, mirrored) (O * EQUATION_SEGMENTS(mirrored) * (segment) + SLACK)

#define C_BYTES(segment) (ALL_SLOTS * R * (segment) + 2 * SLACK)
#define SPREAD_BYTES(segment) ((BLOCK * GROUP * R + 16) * (segment) + SLACK)
#define STACKED_BYTES(segment) (PQV8_MAX(2 * (segment), 16) * LANE_BYTES + SLACK)
#define TERMS_SCRATCH_BYTES(segment)                                                               \
    (C_BYTES(segment) +                                                                            \
     PQV8_MAX(SPREAD_BYTES(segment) + STACKED_BYTES(segment), TERMS * R * (segment) + SLACK))

/* Turns one group's columns into segments [c][t][j][w'] of H E_c, so that any Q2 is a weighted sum
 * over c. A square column ends in q2' = Q2 e_0, so it gives its own column c. */
PQV8_FORCE_INLINE void spread_over_basis(uint8_t *spread, const uint8_t *oil, const uint8_t *square,
                                         uint8_t *stacked, terms_shape shape) {
    const size_t segment = SEGMENT_BYTES(shape.oil_columns, shape.square_columns);

    PQV8_NO_UNROLL
    for (size_t c = 0; c < L; c++) {
        PQV8_NO_UNROLL
        for (size_t k = 0; k < shape.oil_columns; k++) {
            times_basis(stacked + k * sizeof(snova_column), oil + k * sizeof(snova_column), c,
                        LANE_BYTES);
        }
        for (size_t w = 0; w < shape.square_columns; w++) {
            copy_row(stacked + (shape.oil_columns * L + w) * LANE_BYTES,
                     square + (w * L + c) * LANE_BYTES, LANE_BYTES);
        }
        snova_transpose(spread + c * L * GROUP * R * segment, segment, stacked, LANE_BYTES,
                        2 * segment, LANES);
    }
}

/* Applies Q1 and Q2: computes C for every slot. */
PQV8_FORCE_INLINE void apply_q(uint8_t *out, const snova_terms *terms, const uint8_t *oil,
                               const uint8_t *square, uint8_t *scratch, terms_shape shape) {
    const size_t segment = SEGMENT_BYTES(shape.oil_columns, shape.square_columns);

    PQV8_NO_UNROLL
    for (size_t group = 0; group < GROUPS; group = next_index(group, GROUPS > 1)) {
        spread_over_basis(scratch, oil + group * shape.oil_columns * sizeof(snova_column),
                          square + group * shape.square_columns * sizeof(snova_column),
                          scratch + SPREAD_BYTES(segment), shape);
        PQV8_NO_UNROLL
        for (size_t member = 0; member < GROUP_SIZE(group); member++) {
            const size_t first_slot = (group * GROUP + member) * SLOTS;
            const uint8_t *q_products =
                (const uint8_t *)SLOTS_OF(terms)->q_products[shape.mirrored];

            matmul(out + first_slot * R * segment, scratch + member * R * segment,
                   from_public(q_products + (SHARED_TERMS ? 0 : first_slot / 2),
                               PITCH(DISTINCT_SLOTS), 1),
                   (matmul_shape){.rows = BLOCK,
                                  .outputs = SLOTS,
                                  .bytes = R * segment,
                                  .in_stride = GROUP * R * segment,
                                  .out_stride = R * segment});
        }
    }
}

/* Computes `out` for every equation. `oil` is [GROUPS][o] and `square` [GROUPS][r] of snova_column.
 * Where the shape has no square columns, pass `oil` for both. */
PQV8_FORCE_INLINE void sum_terms(uint8_t *sums, const snova_terms *terms, const uint8_t *oil,
                                 const uint8_t *square, uint8_t *scratch, terms_shape shape) {
    const size_t segment = SEGMENT_BYTES(shape.oil_columns, shape.square_columns);
    const uint8_t *all_a = (const uint8_t *)terms->coefficients->a;
    const uint8_t *all_b = (const uint8_t *)terms->coefficients->b;
    const uint8_t *inner = shape.mirrored ? all_b : all_a;
    const uint8_t *outer = shape.mirrored ? all_a : all_b;
    const size_t inner_size = INNER_SIZE(shape.mirrored);
    const size_t outer_size = OUTER_SIZE(shape.mirrored);
    const size_t term_bytes = inner_size * segment;
    uint8_t *all_c = scratch;

    scratch += C_BYTES(segment);
    apply_q(all_c, terms, oil, square, scratch, shape);
    PQV8_NO_UNROLL
    for (size_t e = 0; e < O; e++) {
        PQV8_NO_UNROLL
        for (size_t alpha = 0; alpha < TERMS; alpha++) {
            matmul(scratch + alpha * term_bytes, all_c + slot_of(terms, e, alpha) * R * segment,
                   from_public(inner + TERM_INDEX(e, alpha), BYTES(inner_size) * TERMS_PITCH,
                               TERMS_PITCH),
                   (matmul_shape){.rows = R,
                                  .outputs = inner_size,
                                  .bytes = segment,
                                  .in_stride = segment,
                                  .out_stride = segment});
        }
        matmul(sums + e * EQUATION_SEGMENTS(shape.mirrored) * segment, scratch,
               from_public(outer + TERM_INDEX(e, 0), 1, TERMS_PITCH),
               (matmul_shape){.rows = TERMS,
                              .outputs = R * EVEN(outer_size),
                              .bytes = term_bytes,
                              .in_stride = term_bytes,
                              .out_stride = term_bytes});
    }
}

/* Returns where out[0][y][s] of equation e lies in the unmirrored sums, in segments. */
PQV8_FORCE_INLINE size_t entry_segment(size_t e, size_t s, size_t y) {
    return e * EQUATION_SEGMENTS(false) + y * R + s;
}

/* Returns that entry of the public map at X, less the target's. The value is the sum over w of
 * square lane w in out[w]. */
PQV8_FORCE_INLINE uint8_t residual(const uint8_t *sums, const uint8_t *target, size_t e, size_t s,
                                   size_t y, terms_shape shape) {
    const size_t segment = SEGMENT_BYTES(shape.oil_columns, shape.square_columns);
    const size_t position = (e * R + s) * L + y;
    const uint8_t *entry = sums + entry_segment(e, s, y) * segment;
    unsigned sum = (unsigned)target[position / 2] >> (4 * (position % 2));

    PQV8_UNROLL
    for (size_t w = 0; w < R; w++) {
        const size_t lane = shape.oil_columns * L + w;
        sum ^= (unsigned)entry[w * EVEN(L) * R * segment + lane / 2] >> (4 * (lane % 2));
    }
    return sum & 0x0f;
}

#endif
