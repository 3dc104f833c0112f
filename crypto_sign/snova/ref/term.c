#include "term.h"

#include <string.h>

void snova_prepare_term(snova_term *term, const snova_coefficients *coefficients, size_t i,
                        size_t a, const snova_wide *U, size_t count) {
    struct {
        snova_tall Ut, AUt;
        snova_block UB;
    } step;

    term->mix = SNOVA_MIX(i, a);
    term->A = &coefficients->A[SNOVA_FAMILY(i)][a];
    term->B = &coefficients->B[SNOVA_FAMILY(i)][a];
    term->Q1 = &coefficients->Q1[SNOVA_FAMILY(i)][a];
    term->Q2 = &coefficients->Q2[SNOVA_FAMILY(i)][a];
    memset(term->L, 0, sizeof term->L);
    memset(term->W, 0, sizeof term->W);

    for (size_t j = 0; j < count; j++) {
        memset(&step, 0, sizeof step);
        snova_transpose(&step.Ut, &U[j]);
        snova_matrix_mul_add(step.AUt.e, term->A->e, step.Ut.e, SNOVA_R, SNOVA_R, SNOVA_L);
        snova_tall_mul_add(&term->L[j], &step.AUt, term->Q1);
        snova_matrix_mul_add(step.UB.e, U[j].e, term->B->e, SNOVA_L, SNOVA_R, SNOVA_L);
        snova_block_mul_add(term->W[j].e, term->Q2->e, step.UB.e);
    }
    pqv8_wipe(&step, sizeof step);
}

void snova_add_vinegar_sum(snova_tall *R, const snova_term *term, const snova_signing_key *key) {
    snova_block sum;

    for (size_t j = 0; j < SNOVA_V; j++) {
        memset(&sum, 0, sizeof sum);
        snova_block_dot_add(&sum, key->F11[term->mix][j], 1, term->W, 1, SNOVA_V);
        snova_tall_mul_add(R, &term->L[j], &sum);
    }
    pqv8_wipe(&sum, sizeof sum);
}

void snova_compute_c(snova_tall C[SNOVA_O], const snova_term *term, const snova_signing_key *key) {
    snova_tall sum;

    memset(C, 0, SNOVA_O * sizeof *C);
    for (size_t k = 0; k < SNOVA_O; k++) {
        memset(&sum, 0, sizeof sum);
        for (size_t j = 0; j < SNOVA_V; j++) {
            snova_tall_mul_add(&sum, &term->L[j], &key->F12[term->mix][j][k]);
        }
        snova_tall_mul_add(&C[k], &sum, term->Q2);
    }
    pqv8_wipe(&sum, sizeof sum);
}

void snova_compute_d(snova_block D[SNOVA_O], const snova_term *term, const snova_signing_key *key) {
    snova_block sum;

    memset(D, 0, SNOVA_O * sizeof *D);
    for (size_t k = 0; k < SNOVA_O; k++) {
        memset(&sum, 0, sizeof sum);
        snova_block_dot_add(&sum, key->F21[term->mix][k], 1, term->W, 1, SNOVA_V);
        snova_block_mul_add(D[k].e, term->Q1->e, sum.e);
    }
    pqv8_wipe(&sum, sizeof sum);
}

void snova_add_public_sum(snova_tall *Y, const snova_term *term, const snova_seeded_map *map,
                          const snova_stored_map *stored) {
    const size_t m = term->mix;

    for (size_t j = 0; j < SNOVA_N; j++) {
        /* Row j of P is a row of (P11 P12) or one of (P21 P22). */
        const snova_block *left = j < SNOVA_V ? map->P11[m][j] : map->P21[m][j - SNOVA_V];
        const snova_block *right = j < SNOVA_V ? map->P12[m][j] : stored->P22[m][j - SNOVA_V];
        snova_block sum = {{0}};

        snova_block_dot_add(&sum, left, 1, term->W, 1, SNOVA_V);
        snova_block_dot_add(&sum, right, 1, term->W + SNOVA_V, 1, SNOVA_O);
        snova_tall_mul_add(Y, &term->L[j], &sum);
    }
}
