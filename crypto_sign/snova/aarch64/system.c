#include "system.h"

#include "secret.h"
#include "terms.h"

#define SEGMENT SEGMENT_BYTES(O, R)
#define MIRRORED_SEGMENT SEGMENT_BYTES(O, 0)

#define SHAPE ((terms_shape){.oil_columns = O, .square_columns = R})
#define MIRRORED_SHAPE ((terms_shape){.oil_columns = O, .mirrored = true})

/* All secret. */
typedef struct {
    ALIGNED uint8_t sums[SUMS_BYTES(SEGMENT, false)];
    ALIGNED uint8_t mirrored_sums[SUMS_BYTES(MIRRORED_SEGMENT, true)];
    union {
        ALIGNED uint8_t scratch[TERMS_SCRATCH_BYTES(SEGMENT)];
        /* One packed row for each equation, and a row of zeros. */
        struct {
            ALIGNED uint8_t coefficients[UNKNOWNS + 1][R][PITCH(O * L)];
            uint8_t right_sides[UNKNOWNS + 1];
        } rows;
    };
} workspace;

static NOINLINE void sum_half(workspace *work, const snova_terms *terms, const snova_forms *forms) {
    sum_terms(work->sums, terms, (const uint8_t *)forms->oil, (const uint8_t *)forms->square,
              work->scratch, SHAPE);
}

static NOINLINE void sum_mirrored_half(workspace *work, const snova_terms *terms,
                                       const snova_forms *forms) {
    const uint8_t *columns = (const uint8_t *)forms->mirrored;
    sum_terms(work->mirrored_sums, terms, columns, columns, work->scratch, MIRRORED_SHAPE);
}

KERNEL void add_halves(workspace *work, const uint8_t *target, size_t i, size_t s, size_t y) {
    const size_t row = (i * R + s) * L + y;
    const uint8_t *half = work->sums + entry_segment(i, s, y) * SEGMENT;
    const uint8_t *mirrored =
        work->mirrored_sums + (i * EQUATION_SEGMENTS(true) + s * L + y) * MIRRORED_SEGMENT;

    UNROLL
    for (size_t w = 0; w < R; w++) {
        UNROLL
        for (size_t at = 0; at < PITCH(O * L); at += 16) {
            vst1q_u8(work->rows.coefficients[row][w] + at,
                     vld1q_u8(half + w * EVEN(L) * R * SEGMENT + at) ^
                         vld1q_u8(mirrored + w * EVEN(R) * L * MIRRORED_SEGMENT + at));
        }
    }
    work->rows.right_sides[row] = distance_to_target(work->sums, target, i, s, y, SHAPE);
}

/* Each store runs over into what the next one writes. */
KERNEL void pair_equations(uint8_t *pair, const workspace *work, size_t first) {
    vst1q_u8(pair, vdupq_n_u8(0));
    UNROLL
    for (size_t w = 0; w < R; w++) {
        UNROLL
        for (size_t lane = 0; lane < O * L; lane += 32) {
            const vector upper = vld1q_u8(work->rows.coefficients[first][w] + lane / 2);
            const vector lower = vld1q_u8(work->rows.coefficients[first + 1][w] + lane / 2);
            const uint8x16x2_t columns = vzipq_u8(join_low(upper, lower), join_high(upper, lower));
            uint8_t *out = pair + SYSTEM_FIRST_COLUMN + w * O * L + lane;

            vst1q_u8(out, columns.val[0]);
            if (lane + 16 < O * L) {
                vst1q_u8(out + 16, columns.val[1]);
            }
        }
    }
    pair[SYSTEM_WIDTH - 1] =
        (uint8_t)(work->rows.right_sides[first] | work->rows.right_sides[first + 1] << 4);
}

void snova_build_system(snova_system *system, const snova_forms *forms,
                        const snova_signing_key *key, const uint8_t *target) {
    workspace work;
    snova_coefficients storage;
    snova_terms terms;

    snova_terms_prepare(&terms, snova_signing_key_coefficients(&storage, key));
    sum_half(&work, &terms, forms);
    sum_mirrored_half(&work, &terms, forms);
    KEEP_ROLLED
    for (size_t i = 0; i < O; i++) {
        KEEP_ROLLED
        for (size_t s = 0; s < R; s++) {
            UNROLL
            for (size_t y = 0; y < L; y++) {
                add_halves(&work, target, i, s, y);
            }
        }
    }
    memset(work.rows.coefficients[UNKNOWNS], 0, sizeof work.rows.coefficients[0]);
    work.rows.right_sides[UNKNOWNS] = 0;
    KEEP_ROLLED
    for (size_t first = 0; first < UNKNOWNS; first += 2) {
        pair_equations((uint8_t *)&system->pairs[first / 2], &work, first);
    }
    pqv8_wipe(&work, sizeof work);
}
