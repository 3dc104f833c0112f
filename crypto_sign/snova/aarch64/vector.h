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

/* Kernels take their shapes as arguments, and inlining makes those compile-time constants. */
#define KERNEL static inline __attribute__((always_inline, unused))
#define NOINLINE __attribute__((noinline))
#define ALIGNED _Alignas(16)

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* Debug builds unroll nothing. */
#define UNROLL _Pragma("clang loop unroll(full)")
#define KEEP_ROLLED _Pragma("clang loop unroll(disable)")
#else
#define UNROLL _Pragma("GCC unroll 64")
#define KEEP_ROLLED _Pragma("GCC unroll 1")
#endif

/* AddressSanitizer cannot see into assembly, so there each access is announced by reading its ends.
 * Unrolling its checks would only slow the build. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define UNDER_ADDRESS_SANITIZER
#endif
#endif
#if defined(UNDER_ADDRESS_SANITIZER) || defined(__SANITIZE_ADDRESS__)
#undef UNROLL
#define UNROLL
#define CHECK_ACCESS(start, bytes)                                                                 \
    ((void)((const volatile uint8_t *)(start))[0],                                                 \
     (void)((const volatile uint8_t *)(start))[(bytes) - 1])
#else
#define CHECK_ACCESS(start, bytes) ((void)0)
#endif

/* Hides where a value came from. The compiler then addresses from such a pointer, and not from a
 * far base that needs more additions. */
#define ANCHOR(pointer) __asm__("" : "+r"(pointer))

/* index + 1. Whatever the pragma says, gcc copies the body of a loop that it knows to run twice. */
KERNEL size_t next_index(size_t index, bool keep_rolled) {
    if (keep_rolled) {
        ANCHOR(index);
    }
    return index + 1;
}

#define DIVIDE_UP(x, y) (((x) + (y) - 1) / (y))
#define ROUND_UP(x, y) (DIVIDE_UP(x, y) * (y))
#define SMALLER(x, y) ((x) < (y) ? (x) : (y))
#define LARGER(x, y) ((x) > (y) ? (x) : (y))

#define BYTES(nibbles) DIVIDE_UP(nibbles, 2)
#define VECTORS(bytes) DIVIDE_UP(bytes, 16)
/* The bytes of the whole vectors that hold so many nibbles. */
#define PITCH(nibbles) (16 * DIVIDE_UP(nibbles, 32))
/* A row shorter than a vector is read and written as a whole one, so its buffer ends in slack. */
#define SLACK 16

typedef uint8x16_t vector;

/* Where a row's vector starts. The last one ends with the row, overlapping the one before. */
KERNEL size_t vector_offset(size_t index, size_t row_bytes) {
    return row_bytes < 16 ? 0 : SMALLER(16 * index, row_bytes - 16);
}

/* The distance from a vector to the next, which after the last is the first of the next row. */
KERNEL size_t vector_step(size_t index, size_t row_bytes, size_t stride) {
    const size_t next =
        index + 1 < VECTORS(row_bytes) ? vector_offset(index + 1, row_bytes) : stride;
    return next - vector_offset(index, row_bytes);
}

KERNEL vector low_nibbles(vector packed) {
    return vandq_u8(packed, vdupq_n_u8(0x0f));
}

KERNEL vector high_nibbles(vector packed) {
    return vshrq_n_u8(packed, 4);
}

/* The low nibbles of `first` and `second`, as the low and the high nibble of each byte. */
KERNEL vector join_low(vector first, vector second) {
    return vsliq_n_u8(first, second, 4);
}

/* The same with their high nibbles. */
KERNEL vector join_high(vector first, vector second) {
    return vsriq_n_u8(second, first, 4);
}

/* The product of unpacked vectors, not yet reduced: below 128, and so is any sum of such. */
KERNEL vector multiply_wide(vector a, vector b) {
    return vreinterpretq_u8_p8(vmulq_p8(vreinterpretq_p8_u8(a), vreinterpretq_p8_u8(b)));
}

/* Reduces wide products by x^4 = x + 1, to unpacked elements. */
KERNEL vector reduce(vector wide) {
    const vector fold_back = {0x00, 0x13, 0x26, 0x35, 0x4c, 0x5f, 0x6a, 0x79};
    return wide ^ vqtbl1q_u8(fold_back, high_nibbles(wide));
}

/* Reduces two vectors of wide products into the low and the high nibbles of one. */
KERNEL vector reduce_and_join(vector first, vector second) {
    return join_low(first, second) ^ multiply_wide(join_high(first, second), vdupq_n_u8(3));
}

#endif
