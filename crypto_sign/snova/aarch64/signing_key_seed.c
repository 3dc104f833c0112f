/* Signing from seeds. F12 and F21 are never formed, since T is cheaper to apply last:
 *
 *     V^T F12 = (V^T P11) T + V^T P12        (F21 V)^T = (P11 V)^T T + (P21 V)^T */
#include "snova.h"

#if !SNOVA_EXPANDED_KEY

#include "group.h"
#include "signing_key.h"
#include "stream.h"

void snova_signing_key_open(snova_signing_key *key, const uint8_t *sk) {
    snova_stream_init(&key->stream, SNOVA_SK_PUBLIC_SEED(sk));
    snova_oil_space_from_seed(&key->t, SNOVA_SK_SECRET_SEED(sk));
}

const snova_coefficients *snova_signing_key_coefficients(snova_coefficients *storage,
                                                         const snova_signing_key *key,
                                                         snova_depth *depth) {
    (void)depth; /* Nothing in the stream is secret. */
    return snova_coefficients_from_stream(storage, &key->stream);
}

#define ROWS_BATCH BATCH_OF(SPAN)

typedef struct {
    ALIGNED uint8_t vinegar_tables[X_TABLES_BYTES(V, R)];
    snova_group_rows left;                 /* V^T P */
    uint8_t right[L * LANES][PITCH(SPAN)]; /* P V: planes [t][a][j][w], a lane for each row */
    union {
        struct {
            snova_matrix p;
            uint8_t scratch[PQV8_MAX(LEFT_SCRATCH_BYTES(R), BATCH_SCRATCH_BYTES(R))];
        } first;
        struct {
            snova_group_columns y;
            ALIGNED uint8_t t_tables[X_TABLES_BYTES(V, O)];
            uint8_t scratch[RIGHT_SCRATCH_BYTES(PQV8_MAX(R, O), 1, LANE_BYTES)];
        } second;
    } step;
} workspace;

/* Multiplies one batch of P's rows by V. */
PQV8_FORCE_INLINE void multiply_rows(workspace *work, size_t member, size_t first, size_t count) {
    multiply_batch((uint8_t *)&work->right[member * R] + first / 2,
                   (uint8_t *)&work->step.first.p.rows[first], count, work->vinegar_tables,
                   work->step.first.scratch,
                   (batch_shape){.columns = R,
                                 .out_w_stride = PITCH(SPAN),
                                 .out_t_stride = LANES * PITCH(SPAN),
                                 .out_a_stride = GROUP * R * PITCH(SPAN)});
}

/* Computes V^T P and P V for one member of the group. */
static NOINLINE void multiply_by_vinegar(workspace *work, size_t member) {
    multiply_left(member_planes(&work->left, member), work->vinegar_tables, &work->step.first.p,
                  NULL, work->step.first.scratch, member_shape(V));
    PQV8_NO_UNROLL
    for (size_t batch = 0; batch != SPAN / ROWS_BATCH; batch = next_index(batch, L == 5)) {
        multiply_rows(work, member, batch * ROWS_BATCH, ROWS_BATCH);
    }
    if (SPAN % ROWS_BATCH > 0) {
        multiply_rows(work, member, SPAN - SPAN % ROWS_BATCH, SPAN % ROWS_BATCH);
    }
}

/* Multiplies Y's vinegar columns by T, and adds its oil columns. */
static NOINLINE void apply_t(snova_column out[O], workspace *work) {
    const snova_group_columns *y = &work->step.second.y;

    multiply_right((uint8_t *)out, (const uint8_t *)y, work->step.second.t_tables,
                   (const uint8_t *)&y->columns[OIL_START], work->step.second.scratch,
                   columns_shape(V, O, LANE_BYTES));
}

/* Computes a group's forms from its V^T P and P V. */
static NOINLINE void finish_group(snova_forms *forms, size_t group, workspace *work,
                                  const snova_oil_space *t, snova_depth *depth) {
    snova_group_columns *y = &work->step.second.y;

    snova_oil_space_tables(work->step.second.t_tables, t, depth);
    group_transpose(y, &work->left);
    multiply_right((uint8_t *)forms->square[group], (uint8_t *)y, work->vinegar_tables, NULL,
                   work->step.second.scratch, columns_shape(V, R, LANE_BYTES));
    apply_t(forms->oil[group], work);
    snova_transpose((uint8_t *)y, sizeof(snova_column), (uint8_t *)work->right, PITCH(SPAN),
                    L * LANES, SPAN);
    apply_t(forms->mirrored[group], work);
}

void snova_fix_vinegar(snova_forms *forms, const snova_signing_key *key, const uint8_t *vinegar,
                       snova_depth *depth) {
    workspace work;
    snova_expander expander;

    snova_note_depth(depth, 0);
    snova_make_tables(work.vinegar_tables, vinegar, V * X_ROW_BYTES(R));
    snova_expander_start(&expander, &key->stream);
    for (size_t group = 0; group < GROUPS; group = next_index(group, GROUPS > 1)) {
        for (size_t member = 0; member < GROUP_SIZE(group); member++) {
            snova_expand_matrix(&work.step.first.p, &expander);
            multiply_by_vinegar(&work, member);
        }
        finish_group(forms, group, &work, &key->t, depth);
    }
}

#endif
