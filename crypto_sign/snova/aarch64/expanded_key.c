#include "snova.h"

#if SNOVA_EXPANDED_KEY

#include "expanded_key.h"

#include "rows.h"
#include "secret.h"

#define UNPACKED_BYTES (ROUND_UP(PQV8_MAX(V, O) * BLOCK, 16) + 2 * SLACK)

/* Counts the rows from `position` on that lie wholly before the midpoint. */
PQV8_FORCE_INLINE size_t rows_before_midpoint(size_t position, size_t count, size_t length) {
    return position < ESK_MIDPOINT ? PQV8_MIN(count, (ESK_MIDPOINT - position) / length) : 0;
}

/* Reads the one row that starts before the midpoint and ends after it. */
static NOINLINE void read_across_midpoint(uint8_t *row, const uint8_t *body, size_t position,
                                          size_t length) {
    const size_t before = ESK_MIDPOINT - position;
    uint8_t unpacked[UNPACKED_BYTES] = {0};

    for (size_t at = 0; at < before; at += 16) {
        vst1q_u8(unpacked + at, vld1q_u8(body + position + at));
    }
    for (size_t at = 0; before + at < length; at += 16) {
        vst1q_u8(unpacked + before + at, high_nibbles(vld1q_u8(body + at)));
    }
    for (size_t x = 0; x < VECTORS(BYTES(length)); x++) {
        const size_t at = vector_offset(x, BYTES(length));
        gather_rows(row + at, 0, unpacked + 2 * at, 1, 32, LOW_HALF);
    }
    pqv8_wipe(unpacked, sizeof unpacked);
}

/* Writes unpacked elements into one half of as many bytes. */
static NOINLINE void insert_elements(uint8_t *bytes, const uint8_t *elements, size_t count,
                                     byte_half half) {
    const unsigned shift = half == LOW_HALF ? 0 : 4;
    const uint8_t mask = (uint8_t)(0x0f << shift);
    size_t at = 0;

    PQV8_NO_UNROLL
    for (; at + 16 <= count; at += 16) {
        const vector moved = vshlq_u8(vld1q_u8(elements + at), vdupq_n_s8((int8_t)shift));
        vst1q_u8(bytes + at, vbslq_u8(vdupq_n_u8(mask), moved, vld1q_u8(bytes + at)));
    }
    for (; at < count; at = next_index(at, true)) {
        bytes[at] = (uint8_t)((bytes[at] & ~mask) | elements[at] << shift);
    }
}

/* Writes the one row that starts before the midpoint and ends after it. */
static NOINLINE void write_across_midpoint(uint8_t *body, size_t position, const uint8_t *row,
                                           size_t length) {
    const size_t before = ESK_MIDPOINT - position;
    uint8_t unpacked[UNPACKED_BYTES] = {0};

    for (size_t x = 0; x < VECTORS(BYTES(length)); x++) {
        const size_t at = vector_offset(x, BYTES(length));
        scatter_rows(unpacked + 2 * at, row + at, 0, 1, 32, LOW_HALF);
    }
    insert_elements(body + position, unpacked, before, LOW_HALF);
    insert_elements(body, unpacked + before, length - before, HIGH_HALF);
    pqv8_wipe(unpacked, sizeof unpacked);
}

/* Reads `count` rows of `length` nibbles, from either half. It may read past the body, where the
 * seeds lie. */
PQV8_FORCE_INLINE void read_rows(uint8_t *rows, size_t pitch, const uint8_t *body, size_t position,
                                 size_t count, size_t length) {
    size_t done = rows_before_midpoint(position, count, length);

    if (done > 0) {
        gather_rows(rows, pitch, body + position, done, length, LOW_HALF);
    }
    if (done < count && position + done * length < ESK_MIDPOINT) {
        read_across_midpoint(rows + done * pitch, body, position + done * length, length);
        done++;
    }
    if (done < count) {
        gather_rows(rows + done * pitch, pitch, body + (position + done * length - ESK_MIDPOINT),
                    count - done, length, HIGH_HALF);
    }
}

/* Writes `count` rows of `length` nibbles, into either half. */
PQV8_FORCE_INLINE void write_rows(uint8_t *body, size_t position, const uint8_t *rows, size_t pitch,
                                  size_t count, size_t length) {
    size_t done = rows_before_midpoint(position, count, length);

    if (done > 0) {
        scatter_rows(body + position, rows, pitch, done, length, LOW_HALF);
    }
    if (done < count && position + done * length < ESK_MIDPOINT) {
        write_across_midpoint(body, position + done * length, rows + done * pitch, length);
        done++;
    }
    if (done < count) {
        scatter_rows(body + (position + done * length - ESK_MIDPOINT), rows + done * pitch, pitch,
                     count - done, length, HIGH_HALF);
    }
}

void snova_esk_read_wide(uint8_t *rows, size_t pitch, const uint8_t *body, size_t position,
                         size_t count) {
    read_rows(rows, pitch, body, position, count, V * BLOCK);
}

void snova_esk_write_wide(uint8_t *body, size_t position, const uint8_t *rows, size_t pitch,
                          size_t count) {
    write_rows(body, position, rows, pitch, count, V * BLOCK);
}

void snova_esk_read_narrow(uint8_t *rows, size_t pitch, const uint8_t *body, size_t position,
                           size_t count) {
    read_rows(rows, pitch, body, position, count, O * BLOCK);
}

void snova_esk_write_narrow(uint8_t *body, size_t position, const uint8_t *rows, size_t pitch,
                            size_t count) {
    write_rows(body, position, rows, pitch, count, O * BLOCK);
}

#endif
