#include "stream.h"

_Static_assert(V *BLOCK <= TAKE_MAX_NIBBLES, "a row of P11 must fit the stream's buffer");

/* Copies `count` strides, at most a batch. */
PQV8_FORCE_INLINE void copy_strides(uint8_t *out, const uint8_t *in, size_t count) {
    count = PQV8_MIN(count, BATCH_STRIDES);
    PQV8_NO_UNROLL
    for (size_t i = 0; i < count; i++) {
        copy_row(out + i * STRIDE_BYTES, in + i * STRIDE_BYTES, STRIDE_BYTES);
    }
}

size_t snova_cursor_take(snova_cursor *cursor, uint8_t buffer[TAKE_BUFFER_BYTES], size_t nibbles) {
    const size_t start = cursor->position;
    const size_t first = start / STRIDE_NIBBLES; /* The buffer starts with this stride. */
    const size_t unfinished = (start + nibbles) / STRIDE_NIBBLES;
    const size_t needed = DIVIDE_UP(start + nibbles, STRIDE_NIBBLES);
    const size_t next = cursor->next_stride;
    /* Less than a batch lies ahead of `needed`, so this does not wrap around. */
    const size_t batches = (needed + BATCH_STRIDES - 1 - next) / BATCH_STRIDES;
    const size_t end = PQV8_MIN(next + batches * BATCH_STRIDES, cursor->end_stride);

    copy_strides(buffer, cursor->kept, next - first);
    snova_stream_blocks(buffer + (next - first) * STRIDE_BYTES, (uint32_t)(next * STRIDE_BLOCKS),
                        (end - next) * STRIDE_BLOCKS, cursor->stream);
    copy_strides(cursor->kept, buffer + (unfinished - first) * STRIDE_BYTES, end - unfinished);
    cursor->next_stride = end;
    cursor->position = start + nibbles;
    return start - first * STRIDE_NIBBLES;
}

/* Places a cursor that will read `nibbles` in all, so that its last batch can be cut short. */
PQV8_FORCE_INLINE void start_part(snova_cursor *cursor, const snova_stream *stream, size_t position,
                                  size_t nibbles) {
    cursor_start(cursor, stream, position);
    cursor->end_stride = DIVIDE_UP(position + nibbles, STRIDE_NIBBLES);
}

void snova_expander_start(snova_expander *expander, const snova_stream *stream) {
    start_part(&expander->p11, stream, 0, SNOVA_P11_NIBBLES);
    start_part(&expander->p12, stream, SNOVA_P11_NIBBLES, SNOVA_P12_NIBBLES);
    start_part(&expander->p21, stream, SNOVA_P11_NIBBLES + SNOVA_P12_NIBBLES, SNOVA_P21_NIBBLES);
}

void snova_expand_matrix(snova_matrix *p, snova_expander *expander,
                         uint8_t buffer[TAKE_BUFFER_BYTES]) {
    uint8_t *rows = (uint8_t *)p;

    cursor_read_rows(rows, ROW_PITCH, &expander->p11, V, V * BLOCK, buffer);
    cursor_read_rows(rows + OIL_BYTE, ROW_PITCH, &expander->p12, V, O * BLOCK, buffer);
    cursor_read_rows(rows + OIL_START * ROW_PITCH, ROW_PITCH, &expander->p21, O, V * BLOCK, buffer);
}
