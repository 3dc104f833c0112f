/* Between sixteen values of d bits and their 2d bytes, lowest bit first. d is a constant: 4, 5, or
 * from 10 to 12. No byte outside the 2d is touched. */
#ifndef PQV8_KYBER_NEON_BITS_H
#define PQV8_KYBER_NEON_BITS_H

#include <string.h>

#include "neon_field.h"
#include "neon_gaps.h"

/* Extracts eight values that start at byte `first` of `bytes`, each moved up to bit `place` of its
 * lane. */
PQV8_FORCE_INLINE uint16x8_t spread(uint8x16_t bytes, uint16_t first, uint16_t d, int16_t place) {
    const uint16x8_t starts = (uint16x8_t){0, 1, 2, 3, 4, 5, 6, 7} * d;
    const uint16x8_t two_bytes = ((starts >> 3) + first) * 0x0101 + 0x0100;
    const int16x8_t shifts = place - (int16x8_t)(starts & 7);
    uint16x8_t values = vshlq_u16((uint16x8_t)vqtbl1q_u8(bytes, (uint8x16_t)two_bytes), shifts);

    if (d == 11) { /* Only these can lie across three bytes. */
        const uint8x16_t next = vqtbl1q_u8(bytes, (uint8x16_t)(two_bytes + 0x0101));
        values |= vshlq_u16((uint16x8_t)next, shifts + 8);
    }
    return values & (uint16_t)(((1 << d) - 1) << place);
}

/* Unpacks sixteen values, each moved up to bit `place` of its lane. */
PQV8_FORCE_INLINE uint16x8x2_t unpack(const uint8_t *in, uint16_t d, int16_t place) {
    if (d < 8) {
        const uint8x16_t bytes = vcombine_u8(vld1_u8(in), vld1_u8(in + 2 * d - 8));
        return (uint16x8x2_t){{spread(bytes, 0, d, place), spread(bytes, 16 - d, d, place)}};
    }
    return (uint16x8x2_t){
        {spread(vld1q_u8(in), 0, d, place), spread(vld1q_u8(in + 2 * d - 16), 16 - d, d, place)}};
}

/* Stores d bytes. `head` begins with the first of them, and `tail` ends with the last. */
PQV8_FORCE_INLINE void store_bytes(uint8_t *out, uint64_t head, uint64_t tail, unsigned d) {
    if (d > 8) {
        memcpy(out + d - 8, &tail, 8);
    }
    memcpy(out, &head, d > 8 ? 8 : d);
}

/* Packs sixteen values, each modulo 2^d. */
PQV8_FORCE_INLINE void pack(uint8_t *out, uint16x8_t first, uint16x8_t second, unsigned d) {
    const uint64x2_t a = close_gaps(first, d);
    const uint64x2_t b = close_gaps(second, d);
    const uint64x2_t low = vzip1q_u64(a, b);
    const uint64x2_t high = vzip2q_u64(a, b);
    const uint64x2_t heads = vbslq_u64(vdupq_n_u64((1ULL << 4 * d) - 1), low, high << 4 * d);
    const uint64x2_t tails = high << (64 - 4 * d);

    store_bytes(out, heads[0], tails[0], d);
    store_bytes(out + d, heads[1], tails[1], d);
}

#endif
