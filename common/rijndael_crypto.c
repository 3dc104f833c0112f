/* AES with the AES instructions. They are inline assembly so that each AESE stays beside its AESMC,
 * which cores fuse. */
#include "pqv8_isa.h"
#include "rijndael.h"

#if PQV8_HAS_AES

#include <arm_neon.h>

enum { BATCH = 8 };

/* AddRoundKey, SubBytes and ShiftRows. */
static inline uint8x16_t short_round(uint8x16_t block, uint8x16_t round_key) {
    __asm__("aese %0.16b, %1.16b" : "+w"(block) : "w"(round_key));
    return block;
}

/* The same, and MixColumns. */
static inline uint8x16_t full_round(uint8x16_t block, uint8x16_t round_key) {
    __asm__("aese %0.16b, %1.16b\n\taesmc %0.16b, %0.16b" : "+w"(block) : "w"(round_key));
    return block;
}

uint32_t PQV8_COMMON(rijndael_sub_word)(uint32_t word) {
    /* With four equal columns, ShiftRows changes nothing. */
    uint8x16_t columns = vreinterpretq_u8_u32(vdupq_n_u32(word));
    return vgetq_lane_u32(vreinterpretq_u32_u8(short_round(columns, vdupq_n_u8(0))), 0);
}

static inline void encrypt_batch(uint8_t *out, const uint8_t *in, const pqv8_rijndael_key *key) {
    uint8x16_t blocks[BATCH];
#pragma GCC unroll 8
    for (size_t i = 0; i < BATCH; i++) {
        blocks[i] = vld1q_u8(in + 16 * i);
    }
    size_t round = 0;
    do {
        const uint8x16_t round_key = vld1q_u8(key->round_keys[round]);
#pragma GCC unroll 8
        for (size_t i = 0; i < BATCH; i++) {
            blocks[i] = full_round(blocks[i], round_key);
        }
    } while (++round < key->rounds - 1);
    const uint8x16_t round_key = vld1q_u8(key->round_keys[round]);
    const uint8x16_t last_key = vld1q_u8(key->round_keys[round + 1]);
#pragma GCC unroll 8
    for (size_t i = 0; i < BATCH; i++) {
        vst1q_u8(out + 16 * i, veorq_u8(short_round(blocks[i], round_key), last_key));
    }
}

static inline void encrypt_block(uint8_t *out, const uint8_t *in, const pqv8_rijndael_key *key) {
    uint8x16_t block = vld1q_u8(in);
    for (size_t round = 0; round < key->rounds - 1; round++) {
        block = full_round(block, vld1q_u8(key->round_keys[round]));
    }
    block = short_round(block, vld1q_u8(key->round_keys[key->rounds - 1]));
    vst1q_u8(out, veorq_u8(block, vld1q_u8(key->round_keys[key->rounds])));
}

void PQV8_COMMON(rijndael_encrypt)(uint8_t *out, const uint8_t *in, size_t blocks,
                                   const pqv8_rijndael_key *key) {
    size_t done = 0;
    for (; done + BATCH <= blocks; done += BATCH) {
        encrypt_batch(out + 16 * done, in + 16 * done, key);
    }
    for (; done < blocks; done++) {
        encrypt_block(out + 16 * done, in + 16 * done, key);
    }
}

#endif
