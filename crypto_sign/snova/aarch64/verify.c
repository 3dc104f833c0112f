/* Verification: U^T P_j U for every j, then the sum over the terms.
 * Everything here is public. [Spec, Algorithms 13 and 14] */
#include "map_value.h"
#include "public_map.h"
#include "stream.h"

#define U_ROW_BYTES X_ROW_BYTES(R)

NOINLINE void snova_make_signature_tables(uint8_t *tables, const uint8_t *packed_u) {
    uint8_t string[SNOVA_U_BYTES + 2 * SLACK] = {0};
    uint8_t pairs[U_ROWS * U_ROW_BYTES + 2 * SLACK];
    uint8_t scratch[X_SCRATCH_BYTES(U_ROWS, R)];

    memcpy(string, packed_u, SNOVA_U_BYTES);
    load_rows(pairs, U_ROW_BYTES, string, 0, V, L * R);
    /* Zeros keep P's spare row and column out of the sums. */
    memset(pairs + V * U_ROW_BYTES, 0, (OIL_START - V) * U_ROW_BYTES);
    load_rows(pairs + OIL_START * U_ROW_BYTES, U_ROW_BYTES, string, V * L * R, O, L * R);
    make_x_tables(tables, pairs, U_ROWS, R, scratch);
}

NOINLINE void snova_multiply_by_signature(snova_column square[GROUPS][R], const uint8_t *packed_u,
                                          snova_matrices *matrices) {
    CACHE_ALIGNED uint8_t tables[X_TABLES_BYTES(U_ROWS, R)];
    ALIGNED uint8_t lines[LINES_BYTES(LANES, LEFT_PITCH)];
    CACHE_ALIGNED union { /* `left` for each member of a group, and then `right` for the group. */
        struct {
            snova_matrix p;
            uint8_t scratch[PQV8_MAX(TAKE_BUFFER_BYTES, LEFT_SCRATCH_BYTES(U_ROWS, R))];
        } left;
        struct {
            snova_group_columns y;
            uint8_t scratch[RIGHT_SCRATCH_BYTES(U_ROWS, R, LANES)];
        } right;
    } work;

    snova_make_signature_tables(tables, packed_u);
    PQV8_NO_UNROLL
    for (size_t group = 0; group < GROUPS; group = next_index(group, GROUPS > 1)) {
        PQV8_NO_UNROLL
        for (size_t member = 0; member < GROUP_SIZE(group); member++) {
            matrices->read(&work.left.p, matrices, group * GROUP + member, work.left.scratch);
            multiply_left(member_lines(lines, member, LEFT_PITCH), tables, &work.left.p, NULL,
                          work.left.scratch, group_shape(U_ROWS, LEFT_PITCH));
        }
        lines_to_columns((uint8_t *)&work.right.y, lines, SPAN, LANES, LEFT_PITCH);
        multiply_right((uint8_t *)square[group], tables, (uint8_t *)&work.right.y,
                       work.right.scratch, columns_shape(U_ROWS, R, LANES));
    }
}

typedef struct {
    snova_streamed streamed;
    const uint8_t *pk;
} public_matrices;

/* Reads matrix j from the stream, and its P22 from the key. */
static void read_with_p22(snova_matrix *p, snova_matrices *matrices, size_t j, uint8_t *scratch) {
    snova_streamed_read(p, matrices, j, scratch);
    load_p22(p, ((public_matrices *)matrices)->pk, j);
}

/* Computes U^T P_j U for a key's matrices, whose cursors then leave the stack. */
static NOINLINE void multiply_both_sides(snova_column square[GROUPS][R], const uint8_t *packed_u,
                                         const uint8_t *pk, const snova_stream *stream) {
    public_matrices key;

    snova_streamed_start(&key.streamed, stream);
    key.streamed.matrices.read = read_with_p22;
    key.pk = pk;
    snova_multiply_by_signature(square, packed_u, &key.streamed.matrices);
}

NOINLINE bool snova_meets_target(const uint8_t *square, const uint8_t *target,
                                 const snova_stream *stream) {
    uint8_t value[VALUE_BYTES];
    snova_coefficients storage;
    snova_terms terms;

    snova_terms_prepare(&terms, snova_coefficients_from_stream(&storage, stream));
    map_value(value, &terms, square);
    return memcmp(value, target, SNOVA_TARGET_BYTES) == 0;
}

int snova_verify(const uint8_t *packed_u, const uint8_t *pk, const uint8_t *target) {
    ALIGNED snova_column square[GROUPS][R];
    snova_stream stream;

    snova_stream_init(&stream, pk);
    multiply_both_sides(square, packed_u, pk, &stream);
    return snova_meets_target((uint8_t *)square, target, &stream) ? 0 : -1;
}
