/* A matrix of polynomials times the secret vector: Toom-Cook from 256 coefficients to 64, Karatsuba
 * to 16, the leaves, and once more in registers to 8. The secret is evaluated once for all rows,
 * and a row is summed before it is interpolated.
 *
 * Any coefficients may go in, and the low 13 bits of those that come out are right. The output may
 * be an input. */
#include "clean_names.h"
#include "neon_karatsuba.h"
#include "neon_toom.h"
#include "poly.h"

#define LEAVES 9

typedef struct {
    vector vectors[LEAVES * 4];
} secret_leaves;

typedef struct {
    vector vectors[LEAVES * 2];
} leaves;

/* Turns one value of the secret into a Toeplitz matrix, and splits that by two levels of
 * Karatsuba. */
static void split_secret(secret_leaves *out, const vector s[LIMB_VECTORS]) {
    vector diagonals[2 * LIMB_VECTORS], thirds[3 * LIMB_VECTORS];

    PQV8_UNROLL
    for (size_t i = 0; i < LIMB_VECTORS; i++) {
        diagonals[i] = -s[i];
        diagonals[LIMB_VECTORS + i] = s[i];
    }
    karatsuba_split_matrix(thirds, diagonals, 4);
    PQV8_UNROLL
    for (size_t i = 0; i < 3; i++) {
        karatsuba_split_matrix(out->vectors + 12 * i, thirds + 8 * i, 2);
    }
}

/* Splits one value of a public polynomial, as a column, by the same two levels. */
PQV8_FORCE_INLINE void split_public(leaves *out, const vector a[LIMB_VECTORS]) {
    vector thirds[3 * 4];

    karatsuba_split_column(thirds, a, 4);
    PQV8_UNROLL
    for (size_t i = 0; i < 3; i++) {
        karatsuba_split_column(out->vectors + 6 * i, thirds + 4 * i, 2);
    }
}

/* Combines the products of the leaves, back up the two levels. */
PQV8_FORCE_INLINE void combine_leaves(vector out[LIMB_VECTORS], const leaves *in) {
    vector thirds[3 * 4];

    PQV8_UNROLL
    for (size_t i = 0; i < 3; i++) {
        karatsuba_combine(thirds + 4 * i, in->vectors + 6 * i, 2);
    }
    karatsuba_combine(out, thirds, 4);
}

/* Computes one leaf of every row's sum. */
PQV8_FORCE_INLINE void multiply_leaf(leaves *out, const leaves *a, const secret_leaves s[SABER_L],
                                     size_t rows, size_t leaf) {
    vector sums[SABER_L][3] = {0};

    PQV8_UNROLL
    for (size_t j = 0; j < SABER_L; j++) {
        vector matrices[3 * 2], columns[SABER_L][3];

        karatsuba_split_matrix(matrices, s[j].vectors + 4 * leaf, 1);
        PQV8_UNROLL
        for (size_t i = 0; i < rows; i++) {
            karatsuba_split_column(columns[i], a[i * SABER_L + j].vectors + 2 * leaf, 1);
        }
        PQV8_UNROLL
        for (size_t third = 0; third < 3; third++) {
            vector matrix[LANES];

            toeplitz_columns(matrix, matrices + 2 * third);
            PQV8_UNROLL
            for (size_t i = 0; i < rows; i++) {
                sums[i][third] = add_schoolbook(sums[i][third], matrix, columns[i][third]);
            }
        }
    }
    PQV8_UNROLL
    for (size_t i = 0; i < rows; i++) {
        karatsuba_combine(out[i].vectors + 2 * leaf, sums[i], 1);
    }
}

/* Computes c = a s. `a` holds the rows one after another, and `work` has room for as many. Row i's
 * sum takes the place of a[i], at each point once that has been read. */
PQV8_FORCE_INLINE void multiply(poly *c, evaluated *a, const poly s[SABER_L], size_t rows,
                                leaves *work) {
    evaluated secret[SABER_L];

    for (size_t j = 0; j < SABER_L; j++) {
        evaluate(&secret[j], &s[j]);
    }
    for (size_t point = 0; point < POINTS; point++) {
        secret_leaves matrices[SABER_L];
        leaves sums[SABER_L];

        for (size_t j = 0; j < SABER_L; j++) {
            split_secret(&matrices[j], secret[j].at[point]);
        }
        for (size_t i = 0; i < rows * SABER_L; i++) {
            split_public(&work[i], a[i].at[point]);
        }
        for (size_t leaf = 0; leaf < LEAVES; leaf++) {
            multiply_leaf(sums, work, matrices, rows, leaf);
        }
        for (size_t i = 0; i < rows; i++) {
            combine_leaves(a[i].at[point], &sums[i]);
        }
    }
    for (size_t i = 0; i < rows; i++) {
        interpolate(&c[i], &a[i]);
    }
}

void CLEAN(MatrixVectorMul)(poly c[SABER_L], const poly A[SABER_L][SABER_L], const poly s[SABER_L],
                            int16_t transpose) {
    evaluated a[SABER_L * SABER_L];
    leaves work[SABER_L * SABER_L];

    for (size_t i = 0; i < SABER_L; i++) {
        for (size_t j = 0; j < SABER_L; j++) {
            evaluate(&a[i * SABER_L + j], transpose ? &A[j][i] : &A[i][j]);
        }
    }
    multiply(c, a, s, SABER_L, work);
}

void CLEAN(InnerProd)(poly *c, const poly b[SABER_L], const poly s[SABER_L]) {
    evaluated a[SABER_L];
    leaves work[SABER_L];

    for (size_t j = 0; j < SABER_L; j++) {
        evaluate(&a[j], &b[j]);
    }
    multiply(c, a, s, 1, work);
}
