/* Gaussian elimination without swaps. One pass over the remaining equations applies the previous
 * pivot and keeps, by masks, some equation whose next coefficient is not zero. That one is added to
 * the top equation if the top one's own coefficient is zero. */
#include "solver.h"

#include "secret.h"
#include "tables.h"

#define PAIRS BYTES(UNKNOWNS)
#define SYSTEM_VECTORS (SYSTEM_WIDTH / 16)

/* All secret. */
typedef struct {
    /* upper[k + 1] is the pivot equation of unknown k, unpacked, with a leading 1. */
    ALIGNED uint8_t upper[UNKNOWNS + 1][SYSTEM_WIDTH];
    uint8_t tables[TABLES_BYTES(PAIRS)];
    uint8_t leads[PAIRS + SLACK]; /* Each pair's coefficients of the last unknown reached. */
    uint8_t values[SYSTEM_WIDTH];
} elimination;

/* Makes the pivot equation from the top one and a pair of candidates. Returns its leading
 * coefficient before scaling, in all lanes. `lane` selects that column in the first vector. */
KERNEL vector make_pivot(uint8_t *pivot, const uint8_t *top_pair, bool top_is_high,
                         const vector *candidates, vector lane, size_t vectors) {
    const vector inverses = {0, 1, 9, 14, 13, 11, 7, 6, 15, 2, 12, 5, 10, 4, 3, 8};
    const vector counting = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const vector low = vdupq_n_u8(0x0f);
    const int8x16_t top_shift = vdupq_n_s8(top_is_high ? -4 : 0);
    const vector top_lead = vshlq_u8(vqtbl1q_u8(vld1q_u8(top_pair), lane), top_shift);
    const vector low_works = vtstq_u8(vqtbl1q_u8(candidates[0], lane), low);
    /* A shift by 8 or more gives zero, which leaves a good top equation as it is. */
    const vector keep_top = vtstq_u8(top_lead, low);
    const int8x16_t candidate_shift = vreinterpretq_s8_u8(
        vbslq_u8(keep_top, vdupq_n_u8(8), vbicq_u8(vdupq_n_u8((uint8_t)-4), low_works)));
    vector sum[SYSTEM_VECTORS];

    UNROLL
    for (size_t x = 0; x < vectors; x++) {
        sum[x] = low_nibbles(vshlq_u8(vld1q_u8(top_pair + 16 * x), top_shift) ^
                             vshlq_u8(candidates[x], candidate_shift));
    }
    const vector lead = vqtbl1q_u8(sum[0], lane);
    const vector scale = reduce(multiply_wide(vqtbl1q_u8(inverses, lead), counting));
    UNROLL
    for (size_t x = 0; x < vectors; x++) {
        vst1q_u8(pivot + 16 * x, vqtbl1q_u8(scale, sum[x]));
    }
    return lead;
}

/* Reaches unknown k, whose column is in the first of the last `vectors` vectors. After an even k,
 * what is left of the top equation is zero or a copy of another, and does no harm. */
KERNEL vector eliminate(elimination *state, snova_system *system, size_t k, size_t vectors) {
    const size_t start = SYSTEM_WIDTH - 16 * vectors;
    const vector lane = vdupq_n_u8((uint8_t)(SYSTEM_FIRST_COLUMN + k - start));
    const size_t top = k / 2;
    const uint8_t *table = state->tables;
    vector pivot[SYSTEM_VECTORS];
    vector candidates[SYSTEM_VECTORS];

    snova_make_tables(state->tables, state->leads + top, PAIRS - top);
    UNROLL
    for (size_t x = 0; x < vectors; x++) {
        pivot[x] = vld1q_u8(state->upper[k] + start + 16 * x);
        candidates[x] = vdupq_n_u8(0);
    }
    uint8_t *row = system->pairs[top] + start;
    KEEP_ROLLED
    for (uint8_t *lead = state->leads + top; lead != state->leads + PAIRS; lead++) {
        const vector multiples = vld1q_u8(table);
        vector updated[SYSTEM_VECTORS];

        UNROLL
        for (size_t x = 0; x < vectors; x++) {
            updated[x] = vld1q_u8(row + 16 * x) ^ vqtbl1q_u8(multiples, pivot[x]);
        }
        const vector leads = vqtbl1q_u8(updated[0], lane);
        vector usable = vtstq_u8(leads, leads);
        PQV8_BARRIER_VECTOR(usable);
        UNROLL
        for (size_t x = 0; x < vectors; x++) {
            vst1q_u8(row + 16 * x, updated[x]);
            candidates[x] = vbslq_u8(usable, updated[x], candidates[x]);
        }
        vst1q_lane_u8(lead, leads, 0);
        table += 16;
        row += SYSTEM_WIDTH;
    }
    return make_pivot(state->upper[k + 1] + start, system->pairs[top] + start, k % 2 == 1,
                      candidates, lane, vectors);
}

KERNEL vector sum_of_lanes(vector x) {
    x ^= vextq_u8(x, x, 8);
    x ^= vextq_u8(x, x, 4);
    x ^= vextq_u8(x, x, 2);
    return x ^ vextq_u8(x, x, 1);
}

/* With a 1 in the last column, each unknown is the product of its pivot equation with the values
 * found so far. */
KERNEL void substitute_back(elimination *state) {
    memset(state->values, 0, SYSTEM_WIDTH);
    state->values[SYSTEM_WIDTH - 1] = 1;
    for (size_t k = UNKNOWNS; k-- > 0;) {
        const size_t column = SYSTEM_FIRST_COLUMN + k;
        vector sum = vdupq_n_u8(0);

        KEEP_ROLLED
        for (size_t at = column / 16 * 16; at < SYSTEM_WIDTH; at += 16) {
            sum ^= multiply_wide(vld1q_u8(state->upper[k + 1] + at), vld1q_u8(state->values + at));
        }
        vst1q_lane_u8(state->values + column, reduce(sum_of_lanes(sum)), 0);
    }
}

bool snova_solve(uint8_t solution[UNKNOWNS], snova_system *system) {
    elimination state;
    vector smallest_lead = vdupq_n_u8(1);
    size_t k = 0;

    /* The first pass has no pivot to apply. */
    memset(state.upper[0], 0, SYSTEM_WIDTH);
    memset(state.leads, 0, sizeof state.leads);
    UNROLL
    for (size_t vectors = SYSTEM_VECTORS; vectors > 0; vectors--) {
        const size_t end =
            SMALLER(UNKNOWNS, SYSTEM_WIDTH - 16 * (vectors - 1) - SYSTEM_FIRST_COLUMN);

        KEEP_ROLLED
        for (; k < end; k++) {
            smallest_lead = vminq_u8(smallest_lead, eliminate(&state, system, k, vectors));
        }
    }
    substitute_back(&state);
    memcpy(solution, state.values + SYSTEM_FIRST_COLUMN, UNKNOWNS);
    pqv8_wipe(&state, sizeof state);

    uint8_t is_regular = vgetq_lane_u8(smallest_lead, 0);
    /* The specification reveals whether an attempt was singular, but not at which column. */
    PQV8_DECLASSIFY(&is_regular, sizeof is_regular);
    return is_regular != 0;
}
