/* The kernel that turns lanes into rows. */
#ifndef SNOVA_TRANSPOSE_H
#define SNOVA_TRANSPOSE_H

#include "params.h"
#include "vector.h"

/* The rows that the transpose of so many columns may write. */
#define TRANSPOSED_ROWS(columns) ROUND_UP(columns, 16)

/* Transposes a matrix of packed nibbles; strides are in bytes, and `rows` is even.
 *
 * It reads whole vectors, and 16 rows if there are fewer. It writes TRANSPOSED_ROWS(columns) rows
 * of exactly rows / 2 bytes, or of 8 bytes, in rising order, if that is more. */
#define snova_transpose SNOVA_NAMESPACE(transpose)
void snova_transpose(uint8_t *out, size_t out_stride, const uint8_t *in, size_t in_stride,
                     size_t rows, size_t columns);

/* Does one ZIP stage of a byte transpose: the top bit of the lane index becomes the low bit of the
 * register index, and the top bit of that becomes the low bit of the lane index. */
PQV8_FORCE_INLINE void interleave(vector *registers, size_t count) {
    vector zipped[16];

    PQV8_UNROLL
    for (size_t i = 0; i < count / 2; i++) {
        zipped[2 * i] = vzip1q_u8(registers[i], registers[i + count / 2]);
        zipped[2 * i + 1] = vzip2q_u8(registers[i], registers[i + count / 2]);
    }
    PQV8_UNROLL
    for (size_t i = 0; i < count; i++) {
        registers[i] = zipped[i];
    }
}

#endif
