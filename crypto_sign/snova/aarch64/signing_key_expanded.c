/* Signing from an expanded key, which holds F11, F12 and F21. */
#include "snova.h"

#if SNOVA_EXPANDED_KEY

#include <string.h>

#include "expanded_key.h"
#include "group.h"
#include "signing_key.h"

void snova_signing_key_open(snova_signing_key *key, const uint8_t *sk) {
    key->body = sk;
    snova_oil_space_from_esk(&key->t, sk);
}

const snova_coefficients *snova_signing_key_coefficients(snova_coefficients *storage,
                                                         const snova_signing_key *key,
                                                         snova_depth *depth) {
    return snova_coefficients_from_esk(storage, key->body, depth);
}

/* A group's F21 are stacked, each on an even row, so that they fill the batches. */
#define STACKED_ROWS (GROUP * EVEN(O))
#define STACKED_BATCH BATCH_OF(STACKED_ROWS)

typedef struct {
    ALIGNED uint8_t vinegar_tables[X_TABLES_BYTES(V, R)];
    union {
        snova_group_rows left; /* V^T [F11 F12] */
        /* F21 V: planes [t][a][w], with a lane for each stacked row. */
        uint8_t right[BLOCK * R * PITCH(STACKED_ROWS) + SLACK];
    } product;
    union {
        struct {
            snova_matrix f;
            uint8_t scratch[PQV8_MAX(LEFT_SCRATCH_BYTES(R), BATCH_SCRATCH_BYTES(R))];
        } first;
        struct {
            snova_group_columns y;
            union {
                uint8_t scratch[RIGHT_SCRATCH_BYTES(R, 1, LANE_BYTES)];
                uint8_t unstacked[L * LANES][PITCH(O)];
            };
        } second;
    } step;
} workspace;

/* Tells whether a matrix of v rows of `blocks` blocks lies in both halves of the key. */
PQV8_FORCE_INLINE bool crosses_midpoint(size_t position, size_t blocks) {
    return position < ESK_MIDPOINT && ESK_MIDPOINT < position + V * blocks * BLOCK;
}

/* Does the matmul of V^T F11 or V^T F12, straight from the key. `first` and `end` bound the
 * positions of all such matrices, so that the code for a half that holds none is left out. */
PQV8_FORCE_INLINE void start_in_place(uint8_t *sums, const uint8_t *tables, const uint8_t *body,
                                      size_t position, size_t blocks, size_t first, size_t end) {
    matmul_shape shape = {.rows = V,
                          .outputs = L * R,
                          .bytes = BYTES(blocks * BLOCK),
                          .in_stride = blocks * BLOCK,
                          .out_stride = ROW_BYTES};

    if (end <= ESK_MIDPOINT || (first < ESK_MIDPOINT && position < ESK_MIDPOINT)) {
        shape.source = FROM_LOW_HALVES;
        matmul(sums, body + position, from_tables(tables, L * R), shape);
    } else {
        shape.source = FROM_HIGH_HALVES;
        matmul(sums, body + (position - ESK_MIDPOINT), from_tables(tables, L * R), shape);
    }
}

/* Does the matmul of V^T [F11 F12] for matrix j, from a copy if it crosses the midpoint. */
static NOINLINE void start_top(workspace *work, const uint8_t *body, size_t j) {
    snova_matrix *f = &work->step.first.f;
    uint8_t *sums = left_sums(work->step.first.scratch);

    if (crosses_midpoint(ESK_F11(j), V) || crosses_midpoint(ESK_F12(j), O)) {
        snova_esk_read_wide((uint8_t *)f, ROW_PITCH, body, ESK_F11(j), V);
        snova_esk_read_narrow((uint8_t *)f + OIL_BYTE, ROW_PITCH, body, ESK_F12(j), V);
        start_left(work->vinegar_tables, f, work->step.first.scratch, member_shape(V));
        return;
    }
    start_in_place(sums, work->vinegar_tables, body, ESK_F11(j), V, ESK_F11(0), ESK_F11(M1));
    start_in_place(sums + OIL_BYTE, work->vinegar_tables, body, ESK_F12(j), O, ESK_F12(0),
                   ESK_F12(M1));
}

/* Computes a group's V^T F11 V and V^T F12. */
static NOINLINE void multiply_top(snova_forms *forms, size_t group, workspace *work,
                                  const uint8_t *body) {
    snova_group_columns *y = &work->step.second.y;

    PQV8_NO_UNROLL
    for (size_t member = 0; member < GROUP_SIZE(group); member++) {
        start_top(work, body, group * GROUP + member);
        finish_left(member_planes(&work->product.left, member), NULL, work->step.first.scratch,
                    member_shape(V));
    }
    group_transpose(y, &work->product.left);
    multiply_right((uint8_t *)forms->square[group], (uint8_t *)y, work->vinegar_tables, NULL,
                   work->step.second.scratch, columns_shape(V, R, LANE_BYTES));
    memcpy(forms->oil[group], &y->columns[OIL_START], sizeof forms->oil[group]);
}

/* Reads the batch of stacked rows that starts at `first`. */
static void read_stacked_rows(snova_matrix *f, const uint8_t *body, size_t group, size_t first) {
    const size_t end = PQV8_MIN(first + STACKED_BATCH, GROUP_SIZE(group) * EVEN(O));
    size_t j = group * GROUP + first / EVEN(O);
    size_t k = first % EVEN(O);

    for (size_t row = first; row < end; row += EVEN(O) - k, j++, k = 0) {
        snova_esk_read_wide((uint8_t *)&f->rows[row - first], ROW_PITCH, body,
                            ESK_F21(j) + k * V * BLOCK, PQV8_MIN(O - k, end - row));
    }
}

/* Multiplies one batch of the stacked F21 by V. */
PQV8_FORCE_INLINE void multiply_stacked_rows(workspace *work, const uint8_t *body, size_t group,
                                             size_t first, size_t count) {
    read_stacked_rows(&work->step.first.f, body, group, first);
    multiply_batch(work->product.right + first / 2, (uint8_t *)&work->step.first.f, count,
                   work->vinegar_tables, work->step.first.scratch,
                   (batch_shape){.columns = R,
                                 .out_w_stride = PITCH(STACKED_ROWS),
                                 .out_t_stride = L * R * PITCH(STACKED_ROWS),
                                 .out_a_stride = R * PITCH(STACKED_ROWS)});
}

/* Computes a group's (F21 V)^T. */
static NOINLINE void multiply_bottom(snova_forms *forms, size_t group, workspace *work,
                                     const uint8_t *body) {
    snova_group_columns *y = &work->step.second.y;

    PQV8_NO_UNROLL
    for (size_t batch = 0; batch != STACKED_ROWS / STACKED_BATCH;
         batch = next_index(batch, L == 5)) {
        multiply_stacked_rows(work, body, group, batch * STACKED_BATCH, STACKED_BATCH);
    }
    if (STACKED_ROWS % STACKED_BATCH > 0) {
        multiply_stacked_rows(work, body, group, STACKED_ROWS - STACKED_ROWS % STACKED_BATCH,
                              STACKED_ROWS % STACKED_BATCH);
    }
    PQV8_NO_UNROLL
    for (size_t entry = 0; entry < BLOCK; entry++) {
        const size_t first_lane = entry / L * LANES + entry % L * GROUP * R;

        PQV8_NO_UNROLL
        for (size_t member = 0; member < GROUP; member++) {
            for (size_t w = 0; w < R; w++) {
                copy_row(work->step.second.unstacked[first_lane + member * R + w],
                         work->product.right + (entry * R + w) * PITCH(STACKED_ROWS) +
                             member * BYTES(O),
                         BYTES(O));
            }
        }
    }
    snova_transpose((uint8_t *)y, sizeof(snova_column), (uint8_t *)work->step.second.unstacked,
                    PITCH(O), L * LANES, O);
    memcpy(forms->mirrored[group], y, sizeof forms->mirrored[group]);
}

void snova_fix_vinegar(snova_forms *forms, const snova_signing_key *key, const uint8_t *vinegar,
                       snova_depth *depth) {
    workspace work;

    snova_note_depth(depth, 0);
    snova_make_tables(work.vinegar_tables, vinegar, V * X_ROW_BYTES(R));
    for (size_t group = 0; group < GROUPS; group = next_index(group, GROUPS > 1)) {
        multiply_top(forms, group, &work, key->body);
        multiply_bottom(forms, group, &work, key->body);
    }
}

#endif
