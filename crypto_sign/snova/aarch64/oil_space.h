/* The secret matrix T, whose v x o entries are elements of F16[S]. */
#ifndef SNOVA_OIL_SPACE_H
#define SNOVA_OIL_SPACE_H

#include "large_products.h"
#include "rows.h"

/* Expands T from the secret seed. [Spec, Algorithm 3] */
#define snova_oil_space_from_seed SNOVA_NAMESPACE(oil_space_from_seed)
void snova_oil_space_from_seed(snova_oil_space *t, const uint8_t *secret_seed);

/* Reads T from the body of an expanded key. */
#define snova_oil_space_from_esk SNOVA_NAMESPACE(oil_space_from_esk)
void snova_oil_space_from_esk(snova_oil_space *t, const uint8_t *body);

/* Writes T into the body of an expanded key, as full blocks. */
#define snova_oil_space_to_esk SNOVA_NAMESPACE(oil_space_to_esk)
void snova_oil_space_to_esk(uint8_t *body, const snova_oil_space *t);

#define T_ROWS_BYTES (TRANSPOSED_ROWS(V) * X_ROW_BYTES(O) + SLACK)

/* Writes T as the X of a product: v rows of X_ROW_BYTES(o). */
#define snova_oil_space_to_rows SNOVA_NAMESPACE(oil_space_to_rows)
void snova_oil_space_to_rows(uint8_t rows[T_ROWS_BYTES], const snova_oil_space *t,
                             snova_depth *depth);

#endif
