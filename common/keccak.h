/* Private: the Keccak-f[1600] permutation and the sponge over it (FIPS 202). */
#ifndef PQV8_KECCAK_H
#define PQV8_KECCAK_H

#include <stddef.h>
#include <stdint.h>

#include "pqv8_config.h"

#define PQV8_KECCAK_LANES 25
#define PQV8_KECCAK_ROUNDS 24

/* The domain bits with the first bit of the padding, and the padding's last bit. */
#define PQV8_SHAKE_SUFFIX 0x1f
#define PQV8_SHA3_SUFFIX 0x06
#define PQV8_KECCAK_PAD_END 0x80

typedef struct {
    uint64_t lanes[PQV8_KECCAK_LANES];
    /* Bytes of the current block absorbed (below the rate) or squeezed (at most the rate). */
    size_t position;
} pqv8_sponge;

/* Hidden, so that assembly can address it directly in a shared library too. */
extern const uint64_t PQV8_COMMON(keccak_round_constants)[PQV8_KECCAK_ROUNDS]
    __attribute__((visibility("hidden")));

/* Applies Keccak-f[1600]. Lane (x, y) is lanes[x + 5 * y]. */
void PQV8_COMMON(keccak_permute)(uint64_t lanes[PQV8_KECCAK_LANES]);

/* Permutes two interleaved states at once. It exists only where PQV8_HAS_SHA3 is 1. */
void PQV8_COMMON(keccak_permute_pair)(uint64_t lanes[PQV8_KECCAK_LANES][2]);

/* These absorb and squeeze any number of bytes. A sponge starts as all zeros. Rates are in
 * bytes. */
void PQV8_COMMON(sponge_absorb)(pqv8_sponge *sponge, const uint8_t *in, size_t size, size_t rate);
void PQV8_COMMON(sponge_squeeze)(uint8_t *out, size_t size, pqv8_sponge *sponge, size_t rate);

/* Pads. The permutation is left to the first squeeze. */
static inline void pqv8_sponge_finish(pqv8_sponge *sponge, size_t rate, uint8_t suffix) {
    uint8_t *bytes = (uint8_t *)sponge->lanes;
    bytes[sponge->position] ^= suffix;
    bytes[rate - 1] ^= PQV8_KECCAK_PAD_END;
    sponge->position = rate;
}

#endif
