/* The large products of key generation, signing and verification, each as one replaceable kernel.
 *
 * A kernel takes its factors as they are and gives finished sums. So the method, the tables and the
 * memory in between are its own.
 *
 * P_j, for j below m1, is an n x n matrix of blocks [P11 P12; P21 P22]. The other factor X, which
 * is T, the vinegar V or the signature's U, is a matrix over F16[S]. An element of that field is a
 * symmetric block, and is stored as its first column: l "coordinates". So each of the r columns of
 * an l x r block of V or U is one element. */
#ifndef SNOVA_LARGE_PRODUCTS_H
#define SNOVA_LARGE_PRODUCTS_H

#include "burn.h"
#include "layout.h"

/* Returns entry (t, u) of the element whose coordinate c is 1, and whose others are 0. Any element
 * is the sum of these blocks, each times its coordinate. The arguments must be public. */
#define snova_basis SNOVA_NAMESPACE(basis)
uint8_t snova_basis(size_t c, size_t t, size_t u);

/* The secret T. Coordinate c of its element (i, w) is nibble i of planes[w][c]. */
typedef struct {
    ALIGNED uint8_t planes[O][L][PITCH(V)];
} snova_oil_space;

/* Where a kernel gets the public matrices from, one at a time, as all of them would not fit a
 * stack.
 *
 * Call `read` for j = 0, 1, ... m1 - 1 in turn. It writes P11, P12 and P21, in verification P22
 * too, and leaves the rest of *p alone. Entry (t, u) of block (i, k) is nibble k*l*l + t*l + u of
 * p->rows[i], where the vinegar's i and k count from 0 and the oil's from OIL_START. `scratch` has
 * SNOVA_READ_BYTES. */
typedef struct snova_matrices {
    void (*read)(snova_matrix *p, struct snova_matrices *matrices, size_t j, uint8_t *scratch);
} snova_matrices;

#define SNOVA_READ_BYTES ((size_t)6 << 10)

/* A result has one row of blocks for each column w of X, and is an array of snova_column for each
 * GROUP of matrices. Entry (t, u) of block (w, k) for P_j is this nibble of
 * result[j / GROUP][k][u]. The other nibbles may hold anything. */
PQV8_FORCE_INLINE size_t snova_lane(size_t j, size_t w, size_t t) {
    return (t * GROUP + j % GROUP) * R + w;
}

/* What the central map becomes once the vinegar V is fixed. All secret. */
typedef struct {
    ALIGNED snova_column square[GROUPS][R]; /* V^T F11 V */
    snova_column oil[GROUPS][O];            /* V^T F12 */
    snova_column mirrored[GROUPS][O];       /* (F21 V)^T, whose blocks are transposed too */
} snova_forms;

/* The kernels below that take `depth` meet secrets. If they begin with snova_note_depth(depth, 0),
 * their frame is wiped after the operation, with 2 KiB below it.
 *
 * Coordinate c of V's element (i, w) is nibble c*r + w of row i of `vinegar`, whose rows take
 * BYTES(l*r) each. The 16 bytes after them may be read. */

/* Computes, for every j,
 *
 *     F11 = P11      F12 = P11 T + P12      F21 = T^T P11 + P21      P22 = F21 T + T^T P12
 *
 * It writes P22 into pk, and with an expanded key F11, F12 and F21 into sk, in the specification's
 * formats. A spare nibble after P22 must be zero. It keeps the rest of both keys, and reads nothing
 * past them. */
#define snova_multiply_by_t SNOVA_NAMESPACE(multiply_by_t)
void snova_multiply_by_t(uint8_t *pk, uint8_t *sk, const snova_oil_space *t,
                         snova_matrices *matrices, snova_depth *depth);

#if SNOVA_EXPANDED_KEY
/* Computes the forms from the F11, F12 and F21 of an expanded key. */
#define snova_multiply_key_by_vinegar SNOVA_NAMESPACE(multiply_key_by_vinegar)
void snova_multiply_key_by_vinegar(snova_forms *forms, const uint8_t *vinegar, const uint8_t *sk,
                                   snova_depth *depth);
#else
/* Computes the forms from T and the matrices. */
#define snova_multiply_by_vinegar SNOVA_NAMESPACE(multiply_by_vinegar)
void snova_multiply_by_vinegar(snova_forms *forms, const uint8_t *vinegar, const snova_oil_space *t,
                               snova_matrices *matrices, snova_depth *depth);
#endif

/* Computes U^T P_j U for every j. Coordinate c of U's element (i, w) is nibble (i*l + c)*r + w of
 * `packed_u`, which has exactly SNOVA_U_BYTES. Everything here is public. */
#define snova_multiply_by_signature SNOVA_NAMESPACE(multiply_by_signature)
void snova_multiply_by_signature(snova_column square[GROUPS][R], const uint8_t *packed_u,
                                 snova_matrices *matrices);

#endif
