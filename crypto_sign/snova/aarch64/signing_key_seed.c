/* Signing from seeds. F12 and F21 are never formed, since T is cheaper to apply last:
 *
 *     V^T F12 = (V^T P11) T + V^T P12        (F21 V)^T = (P11 V)^T T + (P21 V)^T */
#include "snova.h"

#if !SNOVA_EXPANDED_KEY

#include "product.h"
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

#define RIGHT_PITCH LINE_PITCH(SPAN)
#define V_SCRATCH_BYTES PQV8_MAX(LEFT_SCRATCH_BYTES(V, R), TRANSPOSED_SCRATCH_BYTES(R, SPAN))
#define T_SCRATCH_BYTES PQV8_MAX(X_SCRATCH_BYTES(V, O), RIGHT_SCRATCH_BYTES(V, O, LANES))
#define LEFT_BYTES ROUND_UP(LINES_BYTES(LANES, LEFT_PITCH), 64)

/* All secret. */
typedef struct {
    ALIGNED uint8_t vinegar_tables[X_TABLES_BYTES(V, R)];
    ALIGNED uint8_t right[LINES_BYTES(LANES, RIGHT_PITCH)]; /* (P V)^T */
    uint8_t t_rows[T_ROWS_BYTES];
    union {
        uint8_t tables_scratch[X_SCRATCH_BYTES(V, R)];
        struct {                                    /* for each member of a group */
            CACHE_ALIGNED uint8_t left[LEFT_BYTES]; /* V^T P */
            snova_matrix p;
            uint8_t scratch[PQV8_MAX(TAKE_BUFFER_BYTES, V_SCRATCH_BYTES)];
        } first;
        struct { /* and then for the group; `left` lives on until it is transposed into y */
            ALIGNED uint8_t t_tables[PQV8_MAX(X_TABLES_BYTES(V, O), LEFT_BYTES)];
            snova_group_columns y;
            uint8_t scratch[PQV8_MAX(RIGHT_SCRATCH_BYTES(V, R, LANES), T_SCRATCH_BYTES)];
        } second;
    } step;
} workspace;

/* Computes V^T P and (P V)^T for one member of the group. */
static NOINLINE void multiply_member(workspace *work, size_t member) {
    const snova_matrix *p = &work->step.first.p;

    multiply_left(member_lines(work->step.first.left, member, LEFT_PITCH), work->vinegar_tables, p,
                  NULL, work->step.first.scratch, group_shape(V, LEFT_PITCH));
    multiply_transposed(member_lines(work->right, member, RIGHT_PITCH), work->vinegar_tables,
                        (const uint8_t *)p, work->step.first.scratch, group_shape(V, RIGHT_PITCH));
}

/* Multiplies Y's vinegar columns by T, and adds its oil columns. */
static NOINLINE void apply_t(snova_column out[O], workspace *work) {
    const snova_group_columns *y = &work->step.second.y;

    multiply_right((uint8_t *)out, work->step.second.t_tables, (const uint8_t *)y,
                   work->step.second.scratch, columns_shape(V, O, LANES));
    add_row((uint8_t *)out, (const uint8_t *)&y->columns[OIL_START], O * sizeof(snova_column));
}

/* Computes a group's forms from its V^T P and (P V)^T. */
static NOINLINE void finish_group(snova_forms *forms, size_t group, workspace *work) {
    uint8_t *y = (uint8_t *)&work->step.second.y;

    lines_to_columns(y, work->step.first.left, SPAN, LANES, LEFT_PITCH);
    multiply_right((uint8_t *)forms->square[group], work->vinegar_tables, y,
                   work->step.second.scratch, columns_shape(V, R, LANES));
    make_x_tables(work->step.second.t_tables, work->t_rows, V, O, work->step.second.scratch);
    apply_t(forms->oil[group], work);
    lines_to_columns(y, work->right, SPAN, LANES, RIGHT_PITCH);
    apply_t(forms->mirrored[group], work);
}

NOINLINE void snova_multiply_by_vinegar(snova_forms *forms, const uint8_t *vinegar,
                                        const snova_oil_space *t, snova_matrices *matrices,
                                        snova_depth *depth) {
    CACHE_ALIGNED workspace work;

    snova_note_depth(depth, 0);
    make_x_tables(work.vinegar_tables, vinegar, V, R, work.step.tables_scratch);
    snova_oil_space_to_rows(work.t_rows, t, depth);
    for (size_t group = 0; group < GROUPS; group = next_index(group, GROUPS > 1)) {
        for (size_t member = 0; member < GROUP_SIZE(group); member++) {
            matrices->read(&work.step.first.p, matrices, group * GROUP + member,
                           work.step.first.scratch);
            multiply_member(&work, member);
        }
        finish_group(forms, group, &work);
    }
}

void snova_fix_vinegar(snova_forms *forms, const snova_signing_key *key, const uint8_t *vinegar,
                       snova_depth *depth) {
    snova_streamed streamed;

    snova_streamed_start(&streamed, &key->stream);
    snova_multiply_by_vinegar(forms, vinegar, &key->t, &streamed.matrices, depth);
}

#endif
