/* The steps of verify.c that a prepared key shares. Everything here is public. */
#ifndef SNOVA_PUBLIC_MAP_H
#define SNOVA_PUBLIC_MAP_H

#include "product.h"
#include "public_stream.h"

#define U_ROWS (OIL_START + O)

/* Completes matrix j with its P22, which is in pk. */
PQV8_FORCE_INLINE void load_p22(snova_matrix *p, const uint8_t *pk, size_t j) {
    load_rows((uint8_t *)p + OIL_START * ROW_PITCH + OIL_BYTE, ROW_PITCH,
              pk + SNOVA_PUBLIC_SEED_BYTES, j * O * O * BLOCK, O, O * BLOCK);
}

/* Makes the X_TABLES_BYTES(U_ROWS, r) with which U is the X of a product. */
#define snova_make_signature_tables SNOVA_NAMESPACE(make_signature_tables)
void snova_make_signature_tables(uint8_t *tables, const uint8_t *packed_u);

/* Sums the terms over U^T P_j U, which is [GROUPS][r] of snova_column, and tells whether the result
 * is the target. Fixed coefficients need no stream. */
#define snova_meets_target SNOVA_NAMESPACE(meets_target)
bool snova_meets_target(const uint8_t *square, const uint8_t *target, const snova_stream *stream);

#endif
