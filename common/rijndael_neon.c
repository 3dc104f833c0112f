/* AES for cores without the AES instructions, bitsliced over eight blocks in NEON. Bit b of a
 * plane's byte belongs to block b. Between the first and the last ShiftRows the bytes stand row by
 * row, so that MixColumns needs only EXT, which is cheaper than TBL on a Cortex-A72. */
#include "pqv8_isa.h"
#include "rijndael.h"
#include "secret.h"

#if PQV8_AARCH64 && !PQV8_HAS_AES

/* GCC's early scheduling spreads the S-box over more registers than there are. */
#ifndef __clang__
#pragma GCC optimize("no-schedule-insns")
#endif

#include <arm_neon.h>

enum { BATCH = 8 };

typedef uint8x16_t plane;

static inline plane rows_up_1(plane bits) {
    return vextq_u8(bits, bits, 4);
}

static inline plane rows_up_2(plane bits) {
    return vextq_u8(bits, bits, 8);
}

#include "rijndael_sliced.h"

static const uint8_t columns_to_rows[16] = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};

/* ShiftRows from columns to rows, from rows to rows, and from rows to columns. */
static const uint8_t first_shift[16] = {0, 4, 8, 12, 5, 9, 13, 1, 10, 14, 2, 6, 15, 3, 7, 11};
static const uint8_t middle_shift[16] = {0, 1, 2, 3, 5, 6, 7, 4, 10, 11, 8, 9, 15, 12, 13, 14};
static const uint8_t last_shift[16] = {0, 5, 10, 15, 1, 6, 11, 12, 2, 7, 8, 13, 3, 4, 9, 14};

/* Swaps the bits of `high` under `mask` with the bits of `low` that stand `distance` above. */
SLICED_STEP swap_bits(plane *low, plane *high, int distance, uint8_t mask) {
    const plane down = *low >> distance;
    const plane up = *high << distance;
    *low = vbslq_u8(vdupq_n_u8(mask), *low, up);
    *high = vbslq_u8(vdupq_n_u8(mask), down, *high);
}

/* Turns eight blocks into eight planes, and back. */
SLICED_STEP transpose(plane state[8]) {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        swap_bits(&state[2 * i], &state[2 * i + 1], 1, 0x55);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        swap_bits(&state[i + (i & 2)], &state[i + (i & 2) + 2], 2, 0x33);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        swap_bits(&state[i], &state[i + 4], 4, 0x0f);
    }
}

/* Makes the planes of eight copies of one block. */
SLICED_STEP slice_copies(plane state[8], uint8x16_t block) {
#pragma GCC unroll 8
    for (unsigned bit = 0; bit < 8; bit++) {
        state[bit] = vtstq_u8(block, vdupq_n_u8((uint8_t)(1U << bit)));
    }
}

uint32_t PQV8_COMMON(rijndael_sub_word)(uint32_t word) {
    plane state[8];
    slice_copies(state, vreinterpretq_u8_u32(vdupq_n_u32(word)));
    sub_bytes(state);
    uint8x16_t bytes = vdupq_n_u8(SBOX_CONSTANT);
#pragma GCC unroll 8
    for (unsigned bit = 0; bit < 8; bit++) {
        bytes ^= state[bit] & vdupq_n_u8((uint8_t)(1U << bit));
    }
    return vgetq_lane_u32(vreinterpretq_u32_u8(bytes), 0);
}

void PQV8_COMMON(rijndael_slice_keys)(pqv8_rijndael_key *key) {
    for (size_t round = 1; round < key->rounds; round++) {
        uint8x16_t rows = vqtbl1q_u8(vld1q_u8(key->round_keys[round]), vld1q_u8(columns_to_rows));
        plane planes[8];
        slice_copies(planes, rows ^ vdupq_n_u8(SBOX_CONSTANT));
#pragma GCC unroll 8
        for (size_t bit = 0; bit < 8; bit++) {
            vst1q_u64(&key->sliced[round - 1][2 * bit], vreinterpretq_u64_u8(planes[bit]));
        }
    }
}

SLICED_STEP shift_rows(plane state[8], const uint8_t shift[16]) {
    const uint8x16_t order = vld1q_u8(shift);
#pragma GCC unroll 8
    for (size_t bit = 0; bit < 8; bit++) {
        state[bit] = vqtbl1q_u8(state[bit], order);
    }
}

static void encrypt_batch(uint8_t *out, const uint8_t *in, const pqv8_rijndael_key *key) {
    plane state[8];
    const uint8x16_t first_key = vld1q_u8(key->round_keys[0]);
#pragma GCC unroll 8
    for (size_t i = 0; i < BATCH; i++) {
        state[i] = vld1q_u8(in + 16 * i) ^ first_key;
    }
    transpose(state);

    const uint8_t *shift = first_shift;
    for (size_t round = 1; round < key->rounds; round++) {
        sub_bytes(state);
        shift_rows(state, shift);
        mix_columns(state);
#pragma GCC unroll 8
        for (size_t bit = 0; bit < 8; bit++) {
            state[bit] ^= vreinterpretq_u8_u64(vld1q_u64(&key->sliced[round - 1][2 * bit]));
        }
        shift = middle_shift;
    }
    sub_bytes(state);
    shift_rows(state, last_shift);

    transpose(state);
    const uint8x16_t last_key = vld1q_u8(key->round_keys[key->rounds]) ^ vdupq_n_u8(SBOX_CONSTANT);
#pragma GCC unroll 8
    for (size_t i = 0; i < BATCH; i++) {
        vst1q_u8(out + 16 * i, state[i] ^ last_key);
    }
}

void PQV8_COMMON(rijndael_encrypt)(uint8_t *out, const uint8_t *in, size_t blocks,
                                   const pqv8_rijndael_key *key) {
    size_t done = 0;
    for (; done + BATCH <= blocks; done += BATCH) {
        encrypt_batch(out + 16 * done, in + 16 * done, key);
    }
    if (done < blocks) {
        uint8_t batch[16 * BATCH] = {0};
        memcpy(batch, in + 16 * done, 16 * (blocks - done));
        encrypt_batch(batch, batch, key);
        memcpy(out + 16 * done, batch, 16 * (blocks - done));
        pqv8_wipe(batch, sizeof batch);
    }
}

#endif
