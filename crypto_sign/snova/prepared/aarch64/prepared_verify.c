/* Verification with a prepared key. Everything here is public. */
#include "evaluated.h"
#include "public_map.h"

/* Computes U^T P_j U for every j. */
static NOINLINE void multiply_both_sides(snova_column square[GROUPS][R], const uint8_t *packed_u,
                                         const uint8_t *ppk) {
    CACHE_ALIGNED uint8_t tables[X_TABLES_BYTES(U_ROWS, R)];
    CACHE_ALIGNED uint8_t y[EVALUATED_WORK_BYTES(P_LENGTH)];
    CACHE_ALIGNED uint8_t
        scratch[PQV8_MAX(EVALUATED_LINES_BYTES(P_LENGTH), RIGHT_SCRATCH_BYTES(U_ROWS, R, LANES))];

    snova_make_signature_tables(tables, packed_u);
    PQV8_NO_UNROLL
    for (size_t group = 0; group < GROUPS; group = next_index(group, GROUPS > 1)) {
        multiply_evaluated(y, scratch, tables, ppk, group, U_ROWS, P_LENGTH);
        multiply_right((uint8_t *)square[group], tables, y, scratch,
                       columns_shape(U_ROWS, R, LANES));
    }
}

int snova_verify_prepared(const uint8_t *packed_u, const uint8_t *ppk, const uint8_t *target) {
    ALIGNED snova_column square[GROUPS][R];

    multiply_both_sides(square, packed_u, ppk);
    return snova_meets_target((uint8_t *)square, target, NULL) ? 0 : -1;
}
