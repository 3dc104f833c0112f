/* Blocks in NEON registers, one element per byte. A register holds one block of rank 3 or 4, or
 * four of rank 2. All of it is constant-time: TBL reads registers, never memory. */
#ifndef SNOVA_BLOCK_REGISTER_H
#define SNOVA_BLOCK_REGISTER_H

#include <arm_neon.h>
#include <string.h>

#include "matrix.h"

#if SNOVA_ROUND != 1
#error "aarch64-blockwise is for round 1 only"
#endif

#if SNOVA_L == 4

static inline uint8x16_t load_block(const gf16 *block) {
    return vld1q_u8(block);
}

static inline void store_block(gf16 *block, uint8x16_t value) {
    vst1q_u8(block, value);
}

#elif SNOVA_L == 3

/* Loads a block. Eight elements move as a D register and the ninth as a scalar, so no access leaves
 * the block. */
static inline uint8x16_t load_block(const gf16 *block) {
    return vcombine_u8(vld1_u8(block), vld1_dup_u8(block + 8));
}

static inline void store_block(gf16 *block, uint8x16_t value) {
    vst1_u8(block, vget_low_u8(value));
    block[8] = vgetq_lane_u8(value, 8);
}

#elif SNOVA_L == 2

/* The blocks in one register. */
#define TILE 4

/* Fills the register with copies of the block, ready to multiply a tile. */
static inline uint8x16_t load_block(const gf16 *block) {
    uint32_t word;

    memcpy(&word, block, sizeof word);
    return vreinterpretq_u8_u32(vdupq_n_u32(word));
}

static inline void store_block(gf16 *block, uint8x16_t value) {
    const uint32_t word = vgetq_lane_u32(vreinterpretq_u32_u8(value), 0);

    memcpy(block, &word, sizeof word);
}

static inline uint8x16_t load_tile(const snova_block *blocks) {
    return vld1q_u8((const gf16 *)blocks);
}

static inline void store_tile(snova_block *blocks, uint8x16_t value) {
    vst1q_u8((gf16 *)blocks, value);
}

#endif

/* Where the element in a lane belongs. At rank 3, lanes 9 to 15 hold nothing of use. */
#define LANE_BLOCK(lane) ((lane) / SNOVA_BLOCK_NIBBLES * SNOVA_BLOCK_NIBBLES)
#define LANE_ROW(lane) ((lane) % SNOVA_BLOCK_NIBBLES / SNOVA_L)
#define LANE_COLUMN(lane) ((lane) % SNOVA_L)

#define FIRST_OF_ROW(lane) (LANE_BLOCK(lane) + SNOVA_L * LANE_ROW(lane))
#define FIRST_OF_COLUMN(lane) (LANE_BLOCK(lane) + LANE_COLUMN(lane))
#define MIRRORED(lane) (LANE_BLOCK(lane) + SNOVA_L * LANE_COLUMN(lane) + LANE_ROW(lane))

#define EACH_LANE(f)                                                                               \
    ((uint8x16_t){f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), \
                  f(13), f(14), f(15)})

/* Computes a[i][s] * b[s][j] in lane (i, j), as a polynomial of degree 6 at most. */
static inline uint8x16_t outer_product(uint8x16_t a, uint8x16_t b, uint8_t s) {
    const uint8x16_t column = vqtbl1q_u8(a, EACH_LANE(FIRST_OF_ROW) + vdupq_n_u8(s));
    const uint8x16_t row = vqtbl1q_u8(b, EACH_LANE(FIRST_OF_COLUMN) + vdupq_n_u8(SNOVA_L * s));

    return vreinterpretq_u8_p8(vmulq_p8(vreinterpretq_p8_u8(column), vreinterpretq_p8_u8(row)));
}

/* Multiplies blocks without reduction. Such products add up with XOR, so a whole sum is reduced
 * once. */
static inline uint8x16_t product(uint8x16_t a, uint8x16_t b) {
    uint8x16_t sum = outer_product(a, b, 0) ^ outer_product(a, b, 1);

    if (SNOVA_L > 2) {
        sum ^= outer_product(a, b, 2);
    }
    if (SNOVA_L > 3) {
        sum ^= outer_product(a, b, 3);
    }
    return sum;
}

/* Reduces products to elements. A high nibble h stands for h x^4. Adding h (x^4 + x + 1) clears it,
 * since h has degree 2 at most. */
static inline uint8x16_t reduce(uint8x16_t polynomials) {
    const poly8x16_t high = vreinterpretq_p8_u8(vshrq_n_u8(polynomials, 4));

    return polynomials ^ vreinterpretq_u8_p8(vmulq_p8(high, vdupq_n_p8(0x13)));
}

static inline uint8x16_t transposed(uint8x16_t blocks) {
    return vqtbl1q_u8(blocks, EACH_LANE(MIRRORED));
}

#endif
