#include "stream.h"

_Static_assert(V *BLOCK <= TAKE_MAX_NIBBLES, "a row of P11 must fit the stream's buffer");

size_t snova_cursor_take(snova_cursor *cursor, uint8_t buffer[TAKE_BUFFER_BYTES], size_t nibbles) {
    const size_t start = cursor->position;
    const size_t first = start / (2 * STRIDE_BYTES);
    const size_t next = cursor->next_stride;
    const size_t end = DIVIDE_UP(start + nibbles, 2 * STRIDE_BYTES);

    if (next > first) {
        copy_row(buffer, cursor->last_stride, STRIDE_BYTES);
    }
    snova_stream_blocks(buffer + (next - first) * STRIDE_BYTES, (uint32_t)(next * STRIDE_BLOCKS),
                        (end - next) * STRIDE_BLOCKS, cursor->stream);
    copy_row(cursor->last_stride, buffer + (end - 1 - first) * STRIDE_BYTES, STRIDE_BYTES);
    cursor->next_stride = end;
    cursor->position = start + nibbles;
    return start - first * 2 * STRIDE_BYTES;
}

void snova_expander_start(snova_expander *expander, const snova_stream *stream) {
    cursor_start(&expander->p11, stream, 0);
    cursor_start(&expander->p12, stream, SNOVA_P11_NIBBLES);
    cursor_start(&expander->p21, stream, SNOVA_P11_NIBBLES + SNOVA_P12_NIBBLES);
}

void snova_expand_matrix(snova_matrix *p, snova_expander *expander) {
    ALIGNED uint8_t buffer[TAKE_BUFFER_BYTES];
    uint8_t *rows = (uint8_t *)p;

    cursor_read_rows(rows, ROW_PITCH, &expander->p11, V, V * BLOCK, buffer);
    cursor_read_rows(rows + OIL_BYTE, ROW_PITCH, &expander->p12, V, O * BLOCK, buffer);
    cursor_read_rows(rows + OIL_START * ROW_PITCH, ROW_PITCH, &expander->p21, O, V * BLOCK, buffer);
}
