/* At rank 2, replaces the loops of ref's trapdoor.c and term.c by ones that make four neighbouring
 * blocks at a time, and then the rest one by one. The other ranks keep ref's loops. */
#include "block_register.h"
#include "term.h"

#if SNOVA_L == 2

/* Adds a row of `inner` blocks times an inner x columns matrix of blocks to the row `sum`. The
 * blocks of a lie a_step apart. */
static void add_row_times_matrix(snova_block *sum, const snova_block *a, size_t a_step,
                                 const snova_block *b, size_t inner, size_t columns) {
    const size_t tiled = columns - columns % TILE;

    for (size_t k = 0; k < tiled; k += TILE) {
        uint8x16_t products = vdupq_n_u8(0);

        for (size_t s = 0; s < inner; s++) {
            products ^= product(load_block(a[s * a_step].e), load_tile(&b[s * columns + k]));
        }
        store_tile(&sum[k], load_tile(&sum[k]) ^ reduce(products));
    }
    for (size_t k = tiled; k < columns; k++) {
        snova_block_dot_add(&sum[k], a, a_step, &b[k], columns, inner);
    }
}

void snova_compute_f12(snova_signing_key *key, const snova_seeded_map *map) {
    memcpy(key->F12, map->P12, sizeof key->F12);
    for (size_t i = 0; i < SNOVA_M1; i++) {
        for (size_t j = 0; j < SNOVA_V; j++) {
            add_row_times_matrix(key->F12[i][j], map->P11[i][j], 1, key->T[0], SNOVA_V, SNOVA_O);
        }
    }
}

void snova_compute_f21(snova_signing_key *key, const snova_seeded_map *map) {
    memcpy(key->F21, map->P21, sizeof key->F21);
    for (size_t i = 0; i < SNOVA_M1; i++) {
        for (size_t j = 0; j < SNOVA_O; j++) {
            add_row_times_matrix(key->F21[i][j], &key->T[0][j], SNOVA_O, map->P11[i][0], SNOVA_V,
                                 SNOVA_V);
        }
    }
}

void snova_compute_p22(snova_stored_map *out, const snova_signing_key *key,
                       const snova_seeded_map *map) {
    memset(out, 0, sizeof *out);
    for (size_t i = 0; i < SNOVA_M1; i++) {
        for (size_t j = 0; j < SNOVA_O; j++) {
            snova_block *row = out->P22[i][j];

            add_row_times_matrix(row, &key->T[0][j], SNOVA_O, key->F12[i][0], SNOVA_V, SNOVA_O);
            add_row_times_matrix(row, map->P21[i][j], 1, key->T[0], SNOVA_V, SNOVA_O);
        }
    }
}

void snova_compute_c(snova_tall C[SNOVA_O], const snova_term *term, const snova_signing_key *key) {
    struct {
        snova_block L[SNOVA_V], sums[SNOVA_O];
    } step;

    /* L has the shape of a block here, but another type. */
    memcpy(step.L, term->L, sizeof step.L);
    memset(step.sums, 0, sizeof step.sums);
    add_row_times_matrix(step.sums, step.L, 1, key->F12[term->mix][0], SNOVA_V, SNOVA_O);

    memset(C, 0, SNOVA_O * sizeof *C);
    for (size_t k = 0; k < SNOVA_O; k++) {
        snova_block_mul_add(C[k].e, step.sums[k].e, term->Q2->e);
    }
    pqv8_wipe(&step, sizeof step);
}

#endif
