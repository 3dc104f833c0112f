/* Signing from an expanded key, which holds F11, F12 and F21. */
#include "expanded_key.h"
#include "group.h"
#include "secret.h"
#include "signing_key.h"

#if SNOVA_EXPANDED_KEY

void snova_signing_key_open(snova_signing_key *key, const uint8_t *sk) {
    key->body = sk;
    snova_oil_space_from_esk(&key->t, sk);
}

const snova_coefficients *snova_signing_key_coefficients(snova_coefficients *storage,
                                                         const snova_signing_key *key) {
    return snova_coefficients_from_esk(storage, key->body);
}

/* A group's F21 are stacked, each on an even row, so that they fill the batches. */
#define STACKED_ROWS (GROUP * EVEN(O))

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
            uint8_t scratch[LARGER(LEFT_SCRATCH_BYTES(R), BATCH_SCRATCH_BYTES(R))];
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

static NOINLINE void multiply_top(snova_forms *forms, size_t group, workspace *work,
                                  const uint8_t *body) {
    snova_matrix *f = &work->step.first.f;
    snova_group_columns *y = &work->step.second.y;

    KEEP_ROLLED
    for (size_t member = 0; member < GROUP_SIZE(group); member++) {
        const size_t j = group * GROUP + member;

        snova_esk_read_wide((uint8_t *)f, ROW_PITCH, body, ESK_F11(j), V);
        snova_esk_read_narrow((uint8_t *)f + OIL_BYTE, ROW_PITCH, body, ESK_F12(j), V);
        group_multiply_left(&work->product.left, member, work->vinegar_tables, f, V,
                            work->step.first.scratch);
    }
    group_transpose(y, &work->product.left);
    multiply_right((uint8_t *)forms->square[group], (uint8_t *)y, work->vinegar_tables, NULL,
                   work->step.second.scratch, columns_shape(V, R, LANE_BYTES));
    memcpy(forms->oil[group], &y->columns[OIL_START], sizeof forms->oil[group]);
}

/* Reads the batch of stacked rows that starts at `first`. */
static void read_stacked_rows(snova_matrix *f, const uint8_t *body, size_t group, size_t first) {
    const size_t end = SMALLER(first + BATCH, GROUP_SIZE(group) * EVEN(O));

    for (size_t row = first; row < end; row += EVEN(O) - row % EVEN(O)) {
        const size_t j = group * GROUP + row / EVEN(O);
        const size_t k = row % EVEN(O);

        snova_esk_read_wide((uint8_t *)&f->rows[row - first], ROW_PITCH, body,
                            ESK_F21(j) + k * V * BLOCK, SMALLER(O - k, end - row));
    }
}

KERNEL void multiply_stacked_rows(workspace *work, const uint8_t *body, size_t group, size_t first,
                                  size_t count) {
    read_stacked_rows(&work->step.first.f, body, group, first);
    multiply_batch(work->product.right + first / 2, (uint8_t *)&work->step.first.f, count,
                   work->vinegar_tables, work->step.first.scratch,
                   (batch_shape){.columns = R,
                                 .out_w_stride = PITCH(STACKED_ROWS),
                                 .out_t_stride = L * R * PITCH(STACKED_ROWS),
                                 .out_a_stride = R * PITCH(STACKED_ROWS)});
}

static NOINLINE void multiply_bottom(snova_forms *forms, size_t group, workspace *work,
                                     const uint8_t *body) {
    snova_group_columns *y = &work->step.second.y;

    KEEP_ROLLED
    for (size_t first = 0; first + BATCH <= STACKED_ROWS; first += BATCH) {
        multiply_stacked_rows(work, body, group, first, BATCH);
    }
    if (STACKED_ROWS % BATCH > 0) {
        multiply_stacked_rows(work, body, group, STACKED_ROWS - STACKED_ROWS % BATCH,
                              STACKED_ROWS % BATCH);
    }
    KEEP_ROLLED
    for (size_t entry = 0; entry < BLOCK; entry++) {
        const size_t first_lane = entry / L * LANES + entry % L * GROUP * R;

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

void snova_fix_vinegar(snova_forms *forms, const snova_signing_key *key, const uint8_t *vinegar) {
    workspace work;

    snova_make_tables(work.vinegar_tables, vinegar, V * X_ROW_BYTES(R));
    for (size_t group = 0; group < GROUPS; group++) {
        multiply_top(forms, group, &work, key->body);
        multiply_bottom(forms, group, &work, key->body);
    }
    pqv8_wipe(&work, sizeof work);
}

#endif
