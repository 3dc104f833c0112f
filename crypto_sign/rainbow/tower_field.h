/* Rainbow's field in NEON registers. It is a tower:
 *
 *     GF(4)   = GF(2)[x]  / (x^2 + x + 1)
 *     GF(16)  = GF(4)[y]  / (y^2 + y + x)     level I: two elements a byte, the low nibble first
 *     GF(256) = GF(16)[X] / (X^2 + X + xy)    levels III and V: low nibble + high nibble * X
 *
 * Every value may be secret. The only look-ups are TBLs, within registers. */
#ifndef RAINBOW_TOWER_FIELD_H
#define RAINBOW_TOWER_FIELD_H

#include <arm_neon.h>
#include <stddef.h>
#include <stdint.h>

#include "pqv8_neon.h"
#include "rainbow_config.h"

#define VECTOR_BYTES ((size_t)16)
#define VECTORS_FOR(bytes) (((bytes) + VECTOR_BYTES - 1) / VECTOR_BYTES)
#define ELEMENTS_PER_BYTE (_GFSIZE == 16 ? 2 : 1)

#define LANE_NUMBERS ((uint8x16_t){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})

PQV8_FORCE_INLINE uint8x16_t low_nibbles(uint8x16_t bytes) {
    return vandq_u8(bytes, vdupq_n_u8(15));
}

PQV8_FORCE_INLINE uint8x16_t high_nibbles(uint8x16_t bytes) {
    return vshrq_n_u8(bytes, 4);
}

/* Makes the table whose lane n is n * b in GF(16), for a nibble b that fills all lanes. It adds
 * logarithms to base y. That of 0 is written 64, which takes any sum past the powers, where TBL
 * gives 0. */
PQV8_FORCE_INLINE uint8x16_t nibble_table(uint8x16_t b) {
    const uint8x16_t logarithms = {64, 0, 5, 10, 1, 4, 2, 8, 6, 13, 9, 7, 11, 12, 3, 14};
    const uint8x16x2_t powers = {{{1, 4, 6, 14, 5, 2, 8, 11, 7, 10, 3, 12, 13, 9, 15, 1},
                                  {4, 6, 14, 5, 2, 8, 11, 7, 10, 3, 12, 13, 9, 15, 1, 4}}};
    return vqtbl2q_u8(powers, vaddq_u8(logarithms, vqtbl1q_u8(logarithms, b)));
}

/* Makes the tables of two nibbles in one register, so that one TBL makes two products. */
PQV8_FORCE_INLINE uint8x16_t pair_table(uint8x16_t low, uint8x16_t high) {
    return vsliq_n_u8(nibble_table(low), nibble_table(high), 4);
}

/* Makes the table whose lane n is the nibble n times a field element b that fills all lanes. */
PQV8_FORCE_INLINE uint8x16_t product_table(uint8x16_t b) {
#if _GFSIZE == 16
    return nibble_table(b);
#else
    return pair_table(low_nibbles(b), high_nibbles(b));
#endif
}

/* Turns products with a low nibble into products with the same nibble in the high place. This is
 * linear, so it can be applied to a table, or once to a whole sum. */
PQV8_FORCE_INLINE uint8x16_t times_high_nibble(uint8x16_t products) {
#if _GFSIZE == 16
    return vshlq_n_u8(products, 4);
#else
    const uint8x16_t times_x_squared = {0x00, 0x18, 0x2c, 0x34, 0x4b, 0x53, 0x67, 0x7f,
                                        0x8d, 0x95, 0xa1, 0xb9, 0xc6, 0xde, 0xea, 0xf2};
    return vshlq_n_u8(products, 4) ^ vqtbl1q_u8(times_x_squared, high_nibbles(products));
#endif
}

/* Multiplies a vector of packed elements by the scalar whose product_table this is. */
PQV8_FORCE_INLINE uint8x16_t scaled(uint8x16_t vector, uint8x16_t table) {
    return vqtbl1q_u8(table, low_nibbles(vector)) ^
           vqtbl1q_u8(times_high_nibble(table), high_nibbles(vector));
}

/* A sum of vectors times scalars, with the products of low and of high nibbles kept apart. */
typedef struct {
    uint8x16_t low, high;
} split_sum;

PQV8_FORCE_INLINE split_sum empty_sum(void) {
    return (split_sum){vdupq_n_u8(0), vdupq_n_u8(0)};
}

/* Adds a vector times the scalar whose product_table this is. */
PQV8_FORCE_INLINE split_sum plus_product(split_sum sum, uint8x16_t vector, uint8x16_t table) {
    return (split_sum){sum.low ^ vqtbl1q_u8(table, low_nibbles(vector)),
                       sum.high ^ vqtbl1q_u8(table, high_nibbles(vector))};
}

/* Reduces a sum to packed elements. */
PQV8_FORCE_INLINE uint8x16_t reduce_sum(split_sum sum) {
    return sum.low ^ times_high_nibble(sum.high);
}

/* Takes a byte in all lanes, and picks the element that has this public index in its vector. */
PQV8_FORCE_INLINE uint8x16_t element_of_byte(uint8x16_t byte, size_t index) {
#if _GFSIZE == 16
    return low_nibbles(vshlq_u8(byte, vdupq_n_s8(index % 2 ? -4 : 0)));
#else
    (void)index;
    return byte;
#endif
}

/* Loads one of the packed elements into all lanes. */
PQV8_FORCE_INLINE uint8x16_t load_element(const uint8_t *elements, size_t index) {
    return element_of_byte(vld1q_dup_u8(&elements[index / ELEMENTS_PER_BYTE]), index);
}

/* Inverts an element that fills all lanes. It gives 0 for 0. */
PQV8_FORCE_INLINE uint8x16_t gf_inverse(uint8x16_t a) {
    const uint8x16_t inverses = {0, 1, 3, 2, 15, 12, 9, 11, 10, 6, 8, 7, 5, 14, 13, 4};
#if _GFSIZE == 16
    return vqtbl1q_u8(inverses, a);
#else
    /* The conjugate has X + 1 for X. Its product with `a`, the norm, lies in GF(16). */
    const uint8x16_t conjugate = product_table(a ^ high_nibbles(a));
    return vqtbl1q_u8(conjugate, vqtbl1q_u8(inverses, scaled(a, conjugate)));
#endif
}

/* Runs STEP(n) with `width`, from 1 to MAX_WIDTH, as the constant n. Loops over n vectors then
 * unroll, and their arrays stay in registers. */
#define MAX_WIDTH ((size_t)8)
/* clang-format off */
#define WITH_CONSTANT_WIDTH(width, STEP) \
    switch (width) { \
    case 1: STEP(1); break; \
    case 2: STEP(2); break; \
    case 3: STEP(3); break; \
    case 4: STEP(4); break; \
    case 5: STEP(5); break; \
    case 6: STEP(6); break; \
    case 7: STEP(7); break; \
    default: STEP(8); break; \
    }
/* clang-format on */

#endif
