/* The two steps of verification [Spec, Algorithm 14], which a prepared key takes at different
 * times. */
#ifndef SNOVA_PUBLIC_MAP_H
#define SNOVA_PUBLIC_MAP_H

#include <string.h>

#include "nibbles.h"
#include "term.h"

typedef struct {
    snova_seeded_map seeded;
    snova_stored_map stored;
} public_map;

static inline void load_public_map(public_map *map, const uint8_t *pk) {
    snova_expand_public(&map->seeded, pk);
    snova_unpack(&map->stored, pk + SNOVA_PUBLIC_SEED_BYTES, 0, sizeof map->stored);
}

/* Evaluates the map at U [Spec, Algorithm 13]. Returns 0 if that gives the target, and -1 if not.
 */
static inline int check_preimage(const public_map *map, const uint8_t *packed_u,
                                 const uint8_t *target) {
    snova_wide U[SNOVA_N];
    snova_tall Y[SNOVA_O];
    snova_term term;
    uint8_t packed_y[SNOVA_TARGET_BYTES];

    snova_unpack(U, packed_u, 0, sizeof U);
    memset(Y, 0, sizeof Y);
    for (size_t i = 0; i < SNOVA_O; i++) {
        for (size_t a = 0; a < SNOVA_TERMS; a++) {
            snova_prepare_term(&term, &map->seeded.coefficients, i, a, U, SNOVA_N);
            snova_add_public_sum(&Y[i], &term, &map->seeded, &map->stored);
        }
    }
    snova_pack(packed_y, Y, sizeof Y);
    return memcmp(packed_y, target, sizeof packed_y) == 0 ? 0 : -1;
}

#endif
