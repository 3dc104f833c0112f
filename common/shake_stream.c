/* A block's input fits in the rate, so each is one permutation of a state written down directly. */
#include "shake_stream.h"

#include <string.h>

#include "hashing_hooks.h"
#include "keccak.h"
#include "pqv8_isa.h"

#if PQV8_HAS_SHA3
#include <arm_neon.h>
#endif

enum { BLOCK_BYTES = SHAKE128_STREAM_BLOCK_BYTES, LAST_LANE = BLOCK_BYTES / 8 - 1 };

#define PAD_END_LANE ((uint64_t)PQV8_KECCAK_PAD_END << 56)

static inline void one_block(uint8_t *out, uint64_t block, const uint64_t seed[2]) {
    uint64_t lanes[PQV8_KECCAK_LANES] = {seed[0], seed[1], block, PQV8_SHAKE_SUFFIX,
                                         [LAST_LANE] = PAD_END_LANE};
    PQV8_COMMON(keccak_permute)(lanes);
    memcpy(out, lanes, BLOCK_BYTES);
}

#if PQV8_HAS_SHA3
static inline void two_blocks(uint8_t *out, uint64_t block, const uint64_t seed[2]) {
    uint64_t lanes[PQV8_KECCAK_LANES][2];
#pragma GCC unroll 25
    for (size_t i = 4; i < PQV8_KECCAK_LANES; i++) {
        vst1q_u64(lanes[i], vdupq_n_u64(i == LAST_LANE ? PAD_END_LANE : 0));
    }
    vst1q_u64(lanes[0], vdupq_n_u64(seed[0]));
    vst1q_u64(lanes[1], vdupq_n_u64(seed[1]));
    lanes[2][0] = block;
    lanes[2][1] = block + 1;
    vst1q_u64(lanes[3], vdupq_n_u64(PQV8_SHAKE_SUFFIX));

    PQV8_COMMON(keccak_permute_pair)(lanes);

#pragma GCC unroll 10
    for (size_t i = 0; i < LAST_LANE; i += 2) {
        uint64x2x2_t apart = vld2q_u64(lanes[i]);
        vst1q_u8(out + 8 * i, vreinterpretq_u8_u64(apart.val[0]));
        vst1q_u8(out + BLOCK_BYTES + 8 * i, vreinterpretq_u8_u64(apart.val[1]));
    }
    memcpy(out + BLOCK_BYTES - 8, &lanes[LAST_LANE][0], 8);
    memcpy(out + BLOCK_BYTES + BLOCK_BYTES - 8, &lanes[LAST_LANE][1], 8);
}
#endif

void shake128_stream_blocks(uint8_t *out, uint32_t first, size_t count, const uint8_t seed[16]) {
    PQV8_HASHING_ENTER();
    uint64_t seed_lanes[2];
    memcpy(seed_lanes, seed, sizeof seed_lanes);
    size_t done = 0;
#if PQV8_HAS_SHA3
    for (; done + 2 <= count; done += 2) {
        two_blocks(out + done * BLOCK_BYTES, (uint64_t)first + done, seed_lanes);
    }
#endif
    for (; done < count; done++) {
        one_block(out + done * BLOCK_BYTES, (uint64_t)first + done, seed_lanes);
    }
    PQV8_HASHING_LEAVE();
}
