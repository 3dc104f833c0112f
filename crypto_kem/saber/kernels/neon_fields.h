/* Strings of 256 fields of one width, from 1 to 13 bits, the lowest bit first. Eight fields, a
 * group, fill `width` bytes and one vector. No byte outside the string is touched. */
#ifndef NEON_FIELDS_H
#define NEON_FIELDS_H

#include <stdint.h>
#include <string.h>

#include "SABER_params.h"
#include "neon_gaps.h"
#include "neon_vector.h"

#define GROUPS (SABER_N / LANES)
#define REGISTER_BYTES 16
#define NO_BYTE 0x80 /* an index for which TBL gives zero */

/* Counts the groups from whose first byte a whole register lies inside the string. */
PQV8_FORCE_INLINE size_t inner_groups(unsigned width) {
    return GROUPS - (REGISTER_BYTES - 1) / width;
}

/* Unpacks the group that starts at byte `skip` of the register. */
PQV8_FORCE_INLINE vector spread_fields(uint8x16_t bytes, unsigned width, size_t skip) {
    const vector lane = {0, 1, 2, 3, 4, 5, 6, 7};
    const vector bit = lane * (uint16_t)width;
    const vector byte = (bit >> 3) + (uint16_t)skip;
    const vector pair = (vector)vqtbl1q_u8(bytes, (uint8x16_t)(byte * 0x0101 + 0x0100));
    vector fields = vshlq_u16(pair, -(int16x8_t)(bit & 7));

    if (width > 10) { /* a field may reach into a third byte */
        const vector third = (vector)vqtbl1q_u8(bytes, (uint8x16_t)(((byte + 2) << 8) + NO_BYTE));
        fields = vmlaq_u16(fields, third, vdupq_n_u16(256) >> (bit & 7));
    }
    return fields & (uint16_t)((1 << width) - 1);
}

/* Unpacks a string, and stores `finish` of each group. */
PQV8_FORCE_INLINE void read_fields(uint16_t out[SABER_N], const uint8_t *in, unsigned width,
                                   vector (*finish)(vector)) {
    const size_t last = GROUPS * width - REGISTER_BYTES;
    const uint8x16_t end = vld1q_u8(in + last);

    PQV8_UNROLL_16
    for (size_t i = 0; i < inner_groups(width); i++) {
        vst1q_u16(out + LANES * i, finish(spread_fields(vld1q_u8(in + width * i), width, 0)));
    }
    for (size_t i = inner_groups(width); i < GROUPS; i++) {
        vst1q_u16(out + LANES * i, finish(spread_fields(end, width, width * i - last)));
    }
}

/* Packs the low `width` bits of each lane into the first `width` bytes. */
PQV8_FORCE_INLINE uint8x16_t gather_fields(vector fields, unsigned width) {
    const uint64x2_t fours = close_gaps(fields, width);
    const uint8x16_t byte = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const uint8_t half = (uint8_t)(width / 2);
    const uint8x16_t in_upper = (uint8x16_t)(byte >= half);
    const uint8x16_t upper = byte + (uint8_t)(8 - half);
    if (width % 2 == 0) {
        return vqtbl1q_u8((uint8x16_t)fours, (upper & in_upper) | (byte & ~in_upper));
    }
    /* The two halves share a byte. */
    const int64x2_t nibble = {0, 4};
    const uint64x2_t exact = fours & vdupq_n_u64((1ULL << 4 * width) - 1);
    const uint8x16_t halves = (uint8x16_t)vshlq_u64(exact, nibble);
    return vqtbl1q_u8(halves, byte | (uint8x16_t)(byte > half)) |
           vqtbl1q_u8(halves, upper | ~in_upper);
}

/* Packs the low `width` bits of each value into a string. */
PQV8_FORCE_INLINE void write_fields(uint8_t *out, const uint16_t in[SABER_N], unsigned width) {
    /* Each store overwrites the surplus of the one before. */
    PQV8_UNROLL_16
    for (size_t i = 0; i < inner_groups(width); i++) {
        vst1q_u8(out + width * i, gather_fields(vld1q_u16(in + LANES * i), width));
    }
    for (size_t i = inner_groups(width); i < GROUPS; i++) {
        const uint8x16_t group = gather_fields(vld1q_u16(in + LANES * i), width);
        memcpy(out + width * i, &group, width);
    }
}

#endif
