/* Compiled with ref's params.h, and linked with ref in the place of its sign.c. */
#include "ref_bridge.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): ref builds its system in static functions. */
#include "../../crypto_sign/snova/ref/sign.c"

static snova_signing_key signing_key;

/* Puts three parts of each matrix into their places. The fourth is left to the caller. */
static void join_parts(ref_map *map, snova_block m11[][SNOVA_V][SNOVA_V],
                       snova_block m12[][SNOVA_V][SNOVA_O], snova_block m21[][SNOVA_O][SNOVA_V]) {
    memset(map, 0, sizeof *map);
    for (size_t j = 0; j < SNOVA_M1; j++) {
        for (size_t i = 0; i < SNOVA_V; i++) {
            memcpy(map->blocks[j][i], m11[j][i], sizeof m11[j][i]);
            memcpy(&map->blocks[j][i][SNOVA_V], m12[j][i], sizeof m12[j][i]);
        }
        for (size_t i = 0; i < SNOVA_O; i++) {
            memcpy(map->blocks[j][SNOVA_V + i], m21[j][i], sizeof m21[j][i]);
        }
    }
}

void ref_draw_elements(ref_block *elements, const uint8_t seed[SNOVA_SECRET_SEED_BYTES]) {
    snova_expand_secret(&signing_key, seed);
    memcpy(elements, signing_key.T, sizeof signing_key.T);
}

void ref_dot_add(ref_block *sum, const ref_block *a, size_t a_step, const ref_block *b,
                 size_t b_step, size_t count) {
    snova_block_dot_add((snova_block *)sum, (const snova_block *)a, a_step, (const snova_block *)b,
                        b_step, count);
}

void ref_evaluate(uint8_t value[SNOVA_O][SNOVA_R][SNOVA_L], ref_map *p, const uint8_t *pk,
                  const ref_variables *u) {
    static snova_seeded_map map;
    static snova_stored_map stored;
    static snova_term term;
    snova_tall sums[SNOVA_O] = {0};

    snova_expand_public(&map, pk);
    snova_unpack(&stored, pk + SNOVA_PUBLIC_SEED_BYTES, 0, sizeof stored);
    for (size_t i = 0; i < SNOVA_O; i++) {
        for (size_t a = 0; a < SNOVA_TERMS; a++) {
            snova_prepare_term(&term, &map.coefficients, i, a, (const snova_wide *)u, SNOVA_N);
            snova_add_public_sum(&sums[i], &term, &map, &stored);
        }
    }
    memcpy(value, sums, sizeof sums);

    join_parts(p, map.P11, map.P12, map.P21);
    for (size_t j = 0; j < SNOVA_M1; j++) {
        for (size_t i = 0; i < SNOVA_O; i++) {
            memcpy(&p->blocks[j][SNOVA_V + i][SNOVA_V], stored.P22[j][i], sizeof stored.P22[j][i]);
        }
    }
}

void ref_build_system(ref_system *system, ref_map *f, const uint8_t *sk,
                      const ref_variables *vinegar, const uint8_t *target) {
    static workspace work;
    snova_depth depth = SNOVA_NO_DEPTH;

    snova_load_key(&signing_key, sk, &depth);
    memcpy(work.U, vinegar, sizeof work.U);
    for (size_t i = 0; i < SNOVA_O; i++) {
        build_equation(&work, &signing_key, target, i);
    }
    memcpy(system, work.system, sizeof work.system);
    join_parts(f, signing_key.F11, signing_key.F12, signing_key.F21);
}
