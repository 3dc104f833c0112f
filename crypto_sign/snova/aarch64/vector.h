/* NEON vectors of F16 elements. A vector is "packed" (32 elements, low nibble first) or "unpacked"
 * (16 elements, one per byte, each below 16). Nothing here branches on or indexes by its data. */
#ifndef SNOVA_VECTOR_H
#define SNOVA_VECTOR_H

#if !defined(__aarch64__) || defined(__AARCH64EB__)
#error "this implementation of SNOVA needs little-endian AArch64; use ref elsewhere"
#endif

#include <arm_neon.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "pqv8_neon.h"

#define NOINLINE __attribute__((noinline))
#define ALIGNED _Alignas(16)

/* Shows an access in assembly to AddressSanitizer, which cannot see it, by reading its ends. */
#ifdef PQV8_ASAN
#define CHECK_ACCESS(start, bytes)                                                                 \
    ((void)((const volatile uint8_t *)(start))[0],                                                 \
     (void)((const volatile uint8_t *)(start))[(bytes) - 1])
#else
#define CHECK_ACCESS(start, bytes) ((void)0)
#endif

/* Returns index + 1, behind an optimisation barrier if `keep_rolled`. Whatever the pragma says, gcc
 * copies the body of a loop that it knows to run twice. */
PQV8_FORCE_INLINE size_t next_index(size_t index, bool keep_rolled) {
    if (keep_rolled) {
        PQV8_OPT_BARRIER(index);
    }
    return index + 1;
}

#define DIVIDE_UP(x, y) (((x) + (y) - 1) / (y))
#define ROUND_UP(x, y) (DIVIDE_UP(x, y) * (y))

#define BYTES(nibbles) DIVIDE_UP(nibbles, 2)
#define VECTORS(bytes) DIVIDE_UP(bytes, 16)
/* The bytes of the whole vectors that hold so many nibbles. */
#define PITCH(nibbles) (16 * DIVIDE_UP(nibbles, 32))
/* A row shorter than a vector is read and written as a whole one, so its buffer ends in slack. */
#define SLACK 16

typedef uint8x16_t vector;

/* Returns the byte at which a row's vector starts. The last one ends with the row, overlapping the
 * one before. */
PQV8_FORCE_INLINE size_t vector_offset(size_t index, size_t row_bytes) {
    return row_bytes < 16 ? 0 : PQV8_MIN(16 * index, row_bytes - 16);
}

/* Returns the distance from a vector to the next, which after the last is the first of the next
 * row. */
PQV8_FORCE_INLINE size_t vector_step(size_t index, size_t row_bytes, size_t stride) {
    const size_t next =
        index + 1 < VECTORS(row_bytes) ? vector_offset(index + 1, row_bytes) : stride;
    return next - vector_offset(index, row_bytes);
}

PQV8_FORCE_INLINE vector low_nibbles(vector packed) {
    return vandq_u8(packed, vdupq_n_u8(0x0f));
}

PQV8_FORCE_INLINE vector high_nibbles(vector packed) {
    return vshrq_n_u8(packed, 4);
}

/* Packs the low nibbles of `first` and `second` into the low and the high nibble of each byte. */
PQV8_FORCE_INLINE vector join_low(vector first, vector second) {
    return vsliq_n_u8(first, second, 4);
}

/* Packs their high nibbles in the same way. */
PQV8_FORCE_INLINE vector join_high(vector first, vector second) {
    return vsriq_n_u8(second, first, 4);
}

/* Multiplies unpacked vectors without reduction. A product is below 128, and so is any sum of
 * such. */
PQV8_FORCE_INLINE vector multiply_wide(vector a, vector b) {
    return vreinterpretq_u8_p8(vmulq_p8(vreinterpretq_p8_u8(a), vreinterpretq_p8_u8(b)));
}

/* Reduces wide products by x^4 = x + 1, to unpacked elements. */
PQV8_FORCE_INLINE vector reduce(vector wide) {
    const vector reductions = {0x00, 0x13, 0x26, 0x35, 0x4c, 0x5f, 0x6a, 0x79};
    return wide ^ vqtbl1q_u8(reductions, high_nibbles(wide));
}

/* Reduces two vectors of wide products into the low and the high nibbles of one. */
PQV8_FORCE_INLINE vector reduce_and_join(vector first, vector second) {
    return join_low(first, second) ^ multiply_wide(join_high(first, second), vdupq_n_u8(3));
}

/* COMPATIBILITY: second names for the macros of pqv8_neon.h. Variants and probes get them with the
 * headers of the replaceable kernels, so they must stay. Our own code does not use them. */
#define KERNEL PQV8_FORCE_INLINE
#define UNROLL PQV8_UNROLL
#define KEEP_ROLLED PQV8_NO_UNROLL
#define ANCHOR(pointer) PQV8_OPT_BARRIER(pointer)
#define SMALLER(x, y) PQV8_MIN(x, y)
#define LARGER(x, y) PQV8_MAX(x, y)
#ifdef PQV8_ASAN
#define UNDER_ADDRESS_SANITIZER
#endif

#endif
