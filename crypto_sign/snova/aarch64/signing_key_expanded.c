/* Signing from an expanded key, which holds F11, F12 and F21. */
#include "snova.h"

#if SNOVA_EXPANDED_KEY

#include <string.h>

#include "expanded_key.h"
#include "product.h"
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

/* A group's F21 are stacked, each on an even row, and multiplied a batch at a time. */
#define STACKED_ROWS (GROUP * EVEN(O))
#define STACKED_PITCH LINE_PITCH(STACKED_ROWS)
#define BATCH PQV8_MIN(STACKED_ROWS, 32)

/* All secret. */
typedef struct {
    ALIGNED uint8_t vinegar_tables[X_TABLES_BYTES(V, R)];
    union {
        ALIGNED uint8_t top[LINES_BYTES(LANES, LEFT_PITCH)]; /* V^T [F11 F12], and afterwards */
        uint8_t bottom[LINES_BYTES(L * R, STACKED_PITCH)];   /* (F21 V)^T, stacked */
    } lines;
    union {
        uint8_t tables_scratch[X_SCRATCH_BYTES(V, R)];
        struct { /* for each matrix or batch */
            CACHE_ALIGNED snova_matrix f;
            uint8_t scratch[PQV8_MAX(LEFT_SCRATCH_BYTES(V, R), TRANSPOSED_SCRATCH_BYTES(R, BATCH))];
        } first;
        struct { /* and then for the group */
            snova_group_columns y;
            union {
                uint8_t scratch[RIGHT_SCRATCH_BYTES(V, R, LANES)];    /* for the top */
                uint8_t unstacked[LINES_BYTES(LANES, LINE_PITCH(O))]; /* for the bottom */
            };
        } second;
    } step;
} workspace;

/* Copies [F11 F12] of matrix j out of the key. */
PQV8_FORCE_INLINE void read_top(snova_matrix *f, const uint8_t *body, size_t j) {
    snova_esk_read_wide((uint8_t *)f, ROW_PITCH, body, ESK_F11(j), V);
    snova_esk_read_narrow((uint8_t *)f + OIL_BYTE, ROW_PITCH, body, ESK_F12(j), V);
}

#if BY_TOOM_COOK

/* Computes the lines of V^T [F11 F12] for matrix j. */
static NOINLINE void multiply_top_of(uint8_t *lines, workspace *work, const uint8_t *body,
                                     size_t j) {
    read_top(&work->step.first.f, body, j);
    multiply_left(lines, work->vinegar_tables, &work->step.first.f, NULL, work->step.first.scratch,
                  group_shape(V, LEFT_PITCH));
}

#else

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

/* Computes the lines of V^T [F11 F12] for matrix j: in place, unless it crosses the midpoint. */
static NOINLINE void multiply_top_of(uint8_t *lines, workspace *work, const uint8_t *body,
                                     size_t j) {
    uint8_t *scratch = work->step.first.scratch;
    const uint8_t *tables = work->vinegar_tables;

    if (crosses_midpoint(ESK_F11(j), V) || crosses_midpoint(ESK_F12(j), O)) {
        read_top(&work->step.first.f, body, j);
        start_left(tables, &work->step.first.f, scratch, group_shape(V, LEFT_PITCH));
    } else {
        start_in_place(scratch, tables, body, ESK_F11(j), V, ESK_F11(0), ESK_F11(M1));
        start_in_place(scratch + OIL_BYTE, tables, body, ESK_F12(j), O, ESK_F12(0), ESK_F12(M1));
    }
    finish_left(lines, scratch, group_shape(V, LEFT_PITCH));
}

#endif

/* Computes a group's V^T F11 V and V^T F12. */
static NOINLINE void multiply_top(snova_forms *forms, size_t group, workspace *work,
                                  const uint8_t *body) {
    snova_group_columns *y = &work->step.second.y;

    PQV8_NO_UNROLL
    for (size_t member = 0; member < GROUP_SIZE(group); member++) {
        multiply_top_of(member_lines(work->lines.top, member, LEFT_PITCH), work, body,
                        group * GROUP + member);
    }
    lines_to_columns((uint8_t *)y, work->lines.top, SPAN, LANES, LEFT_PITCH);
    multiply_right((uint8_t *)forms->square[group], work->vinegar_tables, (uint8_t *)y,
                   work->step.second.scratch, columns_shape(V, R, LANES));
    memcpy(forms->oil[group], &y->columns[OIL_START], sizeof forms->oil[group]);
}

/* Reads the batch of stacked rows that starts at `first`. */
static void read_stacked_rows(snova_matrix *f, const uint8_t *body, size_t group, size_t first) {
    const size_t end = PQV8_MIN(first + BATCH, GROUP_SIZE(group) * EVEN(O));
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
    multiply_transposed(work->lines.bottom + LINE_NIBBLES(first) / 2, work->vinegar_tables,
                        (uint8_t *)&work->step.first.f, work->step.first.scratch,
                        lines_shape(V, R, count, L * R, R, STACKED_PITCH));
}

/* Computes a group's (F21 V)^T. */
static NOINLINE void multiply_bottom(snova_forms *forms, size_t group, workspace *work,
                                     const uint8_t *body) {
    snova_group_columns *y = &work->step.second.y;
    uint8_t *unstacked = work->step.second.unstacked;

    PQV8_NO_UNROLL
    for (size_t first = 0; first + BATCH <= STACKED_ROWS; first += BATCH) {
        multiply_stacked_rows(work, body, group, first, BATCH);
    }
    if (STACKED_ROWS % BATCH > 0) {
        multiply_stacked_rows(work, body, group, STACKED_ROWS / BATCH * BATCH,
                              STACKED_ROWS % BATCH);
    }
    /* Each stacked line [layer][t][w] is cut into the lines [layer][t][j][w]. */
    PQV8_NO_UNROLL
    for (size_t layer_t = 0; layer_t < LAYERS * L; layer_t++) {
        const size_t first_line = layer_t / L * LANES + layer_t % L * GROUP * R;

        PQV8_NO_UNROLL
        for (size_t member = 0; member < GROUP; member++) {
            for (size_t w = 0; w < R; w++) {
                copy_row(unstacked + (first_line + member * R + w) * LINE_PITCH(O),
                         work->lines.bottom + (layer_t * R + w) * STACKED_PITCH +
                             member * LINE_NIBBLES(EVEN(O)) / 2,
                         BYTES(LINE_NIBBLES(O)));
            }
        }
    }
    lines_to_columns((uint8_t *)y, unstacked, O, LANES, LINE_PITCH(O));
    memcpy(forms->mirrored[group], y, sizeof forms->mirrored[group]);
}

NOINLINE void snova_multiply_key_by_vinegar(snova_forms *forms, const uint8_t *vinegar,
                                            const uint8_t *sk, snova_depth *depth) {
    CACHE_ALIGNED workspace work;

    snova_note_depth(depth, 0);
    make_x_tables(work.vinegar_tables, vinegar, V, R, work.step.tables_scratch);
    for (size_t group = 0; group < GROUPS; group = next_index(group, GROUPS > 1)) {
        multiply_top(forms, group, &work, sk);
        multiply_bottom(forms, group, &work, sk);
    }
}

void snova_fix_vinegar(snova_forms *forms, const snova_signing_key *key, const uint8_t *vinegar,
                       snova_depth *depth) {
    snova_multiply_key_by_vinegar(forms, vinegar, key->body, depth);
}

#endif
