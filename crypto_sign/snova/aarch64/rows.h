/* Moves rows of nibbles between SNOVA's gapless strings and arrays whose rows start on a byte.
 *
 * Lengths are compile-time constants. A row of 16 bytes or more is read and written exactly, except
 * that a row that starts in mid-byte may read the byte after it. A shorter row needs SLACK on both
 * sides. After an odd length the spare nibble holds anything. */
#ifndef SNOVA_ROWS_H
#define SNOVA_ROWS_H

#include "layout.h"

KERNEL void copy_row(uint8_t *restrict out, const uint8_t *restrict in, size_t bytes) {
    UNROLL
    for (size_t x = 0; x < VECTORS(bytes); x += 2) {
        const size_t first = vector_offset(x, bytes);
        const size_t second = vector_offset(x + 1, bytes);
        const vector loaded[2] = {vld1q_u8(in + first), vld1q_u8(in + second)};

        vst1q_u8(out + first, loaded[0]);
        if (second != first) {
            vst1q_u8(out + second, loaded[1]);
        }
    }
}

/* Copies the row that starts with the high nibble of in[0]. */
KERNEL void copy_shifted_row(uint8_t *restrict out, const uint8_t *restrict in, size_t bytes) {
    UNROLL
    for (size_t x = 0; x < VECTORS(bytes); x++) {
        const size_t at = vector_offset(x, bytes);
        vst1q_u8(out + at, join_low(high_nibbles(vld1q_u8(in + at)), vld1q_u8(in + at + 1)));
    }
}

/* out += in, for 16 bytes or more. */
KERNEL void add_row(uint8_t *restrict out, const uint8_t *restrict in, size_t bytes) {
    const vector last = vld1q_u8(out + bytes - 16) ^ vld1q_u8(in + bytes - 16);

    for (size_t at = 0; at + 16 < bytes; at += 16) {
        vst1q_u8(out + at, vld1q_u8(out + at) ^ vld1q_u8(in + at));
    }
    vst1q_u8(out + bytes - 16, last);
}

/* Only at an odd rank can anything start in mid-byte. */
KERNEL bool is_mid_byte(size_t position) {
    return L % 2 == 1 && position % 2 == 1;
}

/* Cuts rows of `length` nibbles out of a string, from the nibble at `position` on. */
KERNEL void load_rows(uint8_t *rows, size_t pitch, const uint8_t *string, size_t position,
                      size_t count, size_t length) {
    const uint8_t *in = string + position / 2;
    bool mid_byte = is_mid_byte(position);

    KEEP_ROLLED
    for (const uint8_t *end = rows + count * pitch; rows != end; rows += pitch) {
        if (mid_byte) {
            copy_shifted_row(rows, in, BYTES(length));
            in += BYTES(length);
        } else {
            copy_row(rows, in, BYTES(length));
            in += length / 2;
        }
        mid_byte ^= length % 2 == 1;
    }
}

/* The reverse. `position` is a multiple of `length`, and the string is complete up to there. A
 * spare nibble after the last row is written as zero. */
KERNEL void store_rows(uint8_t *string, size_t position, const uint8_t *rows, size_t pitch,
                       size_t count, size_t length) {
    KEEP_ROLLED
    for (const uint8_t *end = rows + count * pitch; rows != end; rows += pitch) {
        uint8_t *out = string + position / 2;

        if (length % 2 == 0) {
            copy_row(out, rows, length / 2);
        } else if (position % 2 == 0) {
            copy_row(out, rows, length / 2);
            out[length / 2] = rows[length / 2] & 0x0f;
        } else {
            out[0] |= (uint8_t)(rows[0] << 4);
            copy_shifted_row(out + 1, rows, length / 2);
        }
        position += length;
    }
}

typedef enum { LOW_HALF, HIGH_HALF } byte_half;

/* Packs one half of each of `length` bytes into a row. An odd length reads one byte more. */
KERNEL void gather_row(uint8_t *restrict row, const uint8_t *restrict bytes, size_t length,
                       byte_half half) {
    UNROLL
    for (size_t x = 0; x < VECTORS(BYTES(length)); x++) {
        const size_t at = vector_offset(x, BYTES(length));
        const uint8x16x2_t both = vld2q_u8(bytes + 2 * at);

        vst1q_u8(row + at, half == LOW_HALF ? join_low(both.val[0], both.val[1])
                                            : join_high(both.val[0], both.val[1]));
    }
}

KERNEL void scatter_nibble(uint8_t *bytes, const uint8_t *row, size_t index, byte_half half) {
    const unsigned nibble = (row[index / 2] >> (4 * (index % 2))) & 0x0f;
    *bytes = (uint8_t)(half == LOW_HALF ? (*bytes & 0xf0) | nibble : (*bytes & 0x0f) | nibble << 4);
}

/* The reverse, for 32 nibbles or more. It keeps the other half of each byte. */
KERNEL void scatter_row(uint8_t *restrict bytes, const uint8_t *restrict row, size_t length,
                        byte_half half) {
    UNROLL
    for (size_t x = 0; x < VECTORS(length / 2); x++) {
        const size_t at = vector_offset(x, length / 2);
        const vector packed = vld1q_u8(row + at);
        uint8x16x2_t both = vld2q_u8(bytes + 2 * at);

        if (half == LOW_HALF) {
            both.val[0] = vbslq_u8(vdupq_n_u8(0x0f), packed, both.val[0]);
            both.val[1] = vsriq_n_u8(both.val[1], packed, 4);
        } else {
            both.val[0] = vsliq_n_u8(both.val[0], packed, 4);
            both.val[1] = vbslq_u8(vdupq_n_u8(0xf0), packed, both.val[1]);
        }
        vst2q_u8(bytes + 2 * at, both);
    }
    if (length % 2 == 1) {
        scatter_nibble(bytes + length - 1, row, length - 1, half);
    }
}

#endif
