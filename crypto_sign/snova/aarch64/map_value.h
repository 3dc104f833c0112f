/* The value of the public map, for verification. Everything here is public.
 *
 * An equation's value is the sum over its terms of A C B, where C is r x r (terms.h). These
 * matrices are too small for matmul, so 16 terms lie side by side in the lanes of unpacked vectors,
 * as their coefficients already do. The last such batch overlaps the one before. */
#ifndef SNOVA_MAP_VALUE_H
#define SNOVA_MAP_VALUE_H

#include <string.h>

#include "terms.h"

#define SEGMENT SEGMENT_BYTES(0, R)
#define BATCHES VECTORS(TERMS)
#define C_PAIRS (R * SEGMENT)

/* Unpacks the low nibbles for an even index, and the high ones for an odd one. */
PQV8_FORCE_INLINE vector half_of(vector pairs, size_t index) {
    return index % 2 == 0 ? low_nibbles(pairs) : high_nibbles(pairs);
}

/* Transposes a batch's C into a vector for each pair of entries. Terms that an earlier batch has
 * taken become zero. */
PQV8_FORCE_INLINE void gather_batch(vector c[C_PAIRS], const uint8_t *all_c,
                                    const snova_terms *terms, size_t e, size_t batch) {
    const vector counting = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const size_t first = vector_offset(batch, TERMS);
    const bool overlaps = TERMS > 16 && TERMS % 16 > 0;
    const vector is_new =
        overlaps ? vcgeq_u8(counting, vdupq_n_u8((uint8_t)(16 * batch - first))) : vdupq_n_u8(0xff);

    PQV8_UNROLL
    for (size_t at = 0; at < C_PAIRS; at += 16) {
        vector rows[16];

        PQV8_UNROLL
        for (size_t i = 0; i < 16; i++) {
            rows[i] = i < TERMS ? vld1q_u8(all_c + at + slot_of(terms, e, first + i) * C_PAIRS)
                                : vdupq_n_u8(0);
        }
        PQV8_UNROLL
        for (size_t stage = 0; stage < 4; stage++) {
            interleave(rows, 16);
        }
        PQV8_UNROLL
        for (size_t i = 0; i < 16; i++) {
            if (at + i < C_PAIRS) {
                c[at + i] = rows[i] & is_new;
            }
        }
    }
}

/* Computes C B for a batch. `all_b` starts at its first term. */
PQV8_FORCE_INLINE void times_b(vector cb[R][L], const vector c[C_PAIRS], const uint8_t *all_b) {
    vector b[R][L];

    PQV8_UNROLL
    for (size_t entry = 0; entry < R * L; entry++) {
        const size_t w = entry / L;
        const size_t y = entry % L;

        b[w][y] = half_of(vld1q_u8(all_b + (w * BYTES(L) + y / 2) * TERMS_PITCH), y);
    }
    PQV8_NO_UNROLL
    for (size_t row = 0; row < R; row++) {
        vector sums[L] = {0};

        PQV8_UNROLL
        for (size_t entry = 0; entry < R * L; entry++) {
            const size_t w = entry / L;
            const size_t y = entry % L;

            sums[y] ^= multiply_wide(half_of(c[row * SEGMENT + w / 2], w), b[w][y]);
        }
        PQV8_UNROLL
        for (size_t y = 0; y < L; y++) {
            cb[row][y] = reduce(sums[y]);
        }
    }
}

/* Sums A times C B over an equation's batches, unreduced. `all_a` starts at its first term. An odd
 * r writes a spare row. */
PQV8_FORCE_INLINE void a_times(vector *out, const uint8_t *all_a, vector cb[BATCHES][R][L]) {
    PQV8_NO_UNROLL
    for (size_t pair = 0; pair < BYTES(R); pair = next_index(pair, BYTES(R) > 1)) {
        vector sums[2 * L] = {0};

        PQV8_NO_UNROLL
        for (size_t batch = 0; batch < BATCHES; batch = next_index(batch, BATCHES > 1)) {
            const uint8_t *a = all_a + pair * TERMS_PITCH + vector_offset(batch, TERMS);

            PQV8_UNROLL
            for (size_t w = 0; w < R; w++) {
                const vector both = vld1q_u8(a + w * BYTES(R) * TERMS_PITCH);

                PQV8_UNROLL
                for (size_t entry = 0; entry < 2 * L; entry++) {
                    sums[entry] ^= multiply_wide(half_of(both, entry / L), cb[batch][w][entry % L]);
                }
            }
        }
        PQV8_UNROLL
        for (size_t entry = 0; entry < 2 * L; entry++) {
            out[pair * 2 * L + entry] = sums[entry];
        }
    }
}

/* Returns the sum of each of 16 vectors' lanes, in a lane of its own. */
PQV8_FORCE_INLINE vector sums_of_lanes(const vector *in) {
    vector sums[16];

    PQV8_UNROLL
    for (size_t i = 0; i < 16; i++) {
        sums[i] = in[i];
    }
    PQV8_UNROLL
    for (size_t step = 0; step < 15; step++) { /* a binary tree, level by level */
        const vector first = sums[2 * step % 16];
        const vector second = sums[(2 * step + 1) % 16];

        sums[step] = vuzp1q_u8(first, second) ^ vuzp2q_u8(first, second);
    }
    return sums[14];
}

#define VALUE_BYTES (ROUND_UP(UNKNOWNS, 16) / 2)

/* Sums the terms over `square`, which is [GROUPS][r] of snova_column. The value is packed as a
 * target is, and zeros follow it. */
PQV8_FORCE_INLINE void map_value(uint8_t value[VALUE_BYTES], const snova_terms *terms,
                                 const uint8_t *square) {
    ALIGNED uint8_t all_c[C_BYTES(SEGMENT)];
    ALIGNED uint8_t scratch[SPREAD_BYTES(SEGMENT) + STACKED_BYTES(SEGMENT)];
    vector by_term[ROUND_UP(UNKNOWNS + L, 16)]; /* [e][s][y] */
    const uint8_t *all_a = (const uint8_t *)terms->coefficients + offsetof(snova_coefficients, a);
    const uint8_t *all_b = (const uint8_t *)terms->coefficients + offsetof(snova_coefficients, b);

    apply_q(all_c, terms, square, square, scratch, (terms_shape){.square_columns = R});
    PQV8_NO_UNROLL
    for (size_t e = 0; e < O; e++) {
        vector cb[BATCHES][R][L];

        PQV8_NO_UNROLL
        for (size_t batch = 0; batch < BATCHES; batch = next_index(batch, BATCHES > 1)) {
            vector c[C_PAIRS];

            gather_batch(c, all_c, terms, e, batch);
            times_b(cb[batch], c, all_b + TERM_INDEX(e, vector_offset(batch, TERMS)));
        }
        a_times(by_term + e * R * L, all_a + TERM_INDEX(e, 0), cb);
    }
    memset(by_term + UNKNOWNS, 0, sizeof by_term - UNKNOWNS * sizeof(vector));
    PQV8_NO_UNROLL
    for (size_t at = 0; at < UNKNOWNS; at += 16) {
        const vector entries = reduce(sums_of_lanes(by_term + at));

        vst1_u8(value + at / 2,
                vget_low_u8(join_low(vuzp1q_u8(entries, entries), vuzp2q_u8(entries, entries))));
    }
}

#endif
