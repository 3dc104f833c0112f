#include "public_map.h"

#include <string.h>

#include "terms.h"

#define U_ROW_BYTES X_ROW_BYTES(R)
#define SEGMENT SEGMENT_BYTES(0, R)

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

NOINLINE bool snova_meets_target(const uint8_t *square, const uint8_t *target,
                                 const snova_stream *stream) {
    const terms_shape shape = {.square_columns = R};
    ALIGNED uint8_t sums[SUMS_BYTES(SEGMENT, false)];
    ALIGNED uint8_t scratch[TERMS_SCRATCH_BYTES(SEGMENT)];
    snova_coefficients storage;
    snova_terms terms;
    unsigned residuals = 0;

    snova_terms_prepare(&terms, snova_coefficients_from_stream(&storage, stream));
    sum_terms(sums, &terms, square, square, scratch, shape);
    PQV8_NO_UNROLL
    for (size_t i = 0; i < O; i++) {
        PQV8_NO_UNROLL
        for (size_t s = 0; s < R; s++) {
            for (size_t y = 0; y < L; y++) {
                residuals |= residual(sums, target, i, s, y, shape);
            }
        }
    }
    return residuals == 0;
}
