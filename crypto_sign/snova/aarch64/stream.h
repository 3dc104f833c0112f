/* Reads the public stream one matrix P_j at a time, so that no more than one is ever in memory. */
#ifndef SNOVA_STREAM_H
#define SNOVA_STREAM_H

#include "large_products.h"
#include "public_stream.h"
#include "rows.h"

/* A cursor counts in strides: the fewest blocks at whose multiples the stream is entered at full
 * speed. It generates a batch of strides at a time. */
#define STRIDE_BLOCKS (SNOVA_SHAKE_STREAM ? 1 : SNOVA_STREAM_BATCH)
#define STRIDE_BYTES ((size_t)STRIDE_BLOCKS * SNOVA_STREAM_BLOCK_BYTES)
#define STRIDE_NIBBLES (2 * STRIDE_BYTES)
#define BATCH_STRIDES ((size_t)(SNOVA_SHAKE_STREAM ? SNOVA_STREAM_BATCH : 1))

/* A place in the stream. It keeps the strides that it has generated and not read to their end, so
 * that it generates none twice. */
typedef struct {
    const snova_stream *stream;
    size_t position;    /* in nibbles */
    size_t next_stride; /* the first that is not generated yet */
    size_t end_stride;  /* the first that will never be read */
    uint8_t kept[BATCH_STRIDES * STRIDE_BYTES];
} snova_cursor;

/* Places a cursor at a nibble of the stream. */
PQV8_FORCE_INLINE void cursor_start(snova_cursor *cursor, const snova_stream *stream,
                                    size_t position) {
    cursor->stream = stream;
    cursor->position = position;
    cursor->next_stride = position / STRIDE_NIBBLES;
    cursor->end_stride = SIZE_MAX;
}

#define TAKE_MAX_NIBBLES ((size_t)8192)
#define TAKE_BUFFER_BYTES (TAKE_MAX_NIBBLES / 2 + (BATCH_STRIDES + 1) * STRIDE_BYTES + 2 * SLACK)

/* Generates the next nibbles into `buffer`, and returns the position there of the first. */
#define snova_cursor_take SNOVA_NAMESPACE(cursor_take)
size_t snova_cursor_take(snova_cursor *cursor, uint8_t buffer[TAKE_BUFFER_BYTES], size_t nibbles);

/* Reads the next `count` rows of `length` nibbles. */
PQV8_FORCE_INLINE void cursor_read_rows(uint8_t *rows, size_t pitch, snova_cursor *cursor,
                                        size_t count, size_t length,
                                        uint8_t buffer[TAKE_BUFFER_BYTES]) {
    PQV8_NO_UNROLL
    while (count > 0) {
        const size_t now = PQV8_MIN(count, TAKE_MAX_NIBBLES / length);
        const size_t position = snova_cursor_take(cursor, buffer, now * length);

        load_rows(rows, pitch, buffer, position, now, length);
        rows += now * pitch;
        count -= now;
    }
}

typedef struct {
    snova_cursor p11, p12, p21;
} snova_expander;

/* Places the three cursors at the first matrix. */
#define snova_expander_start SNOVA_NAMESPACE(expander_start)
void snova_expander_start(snova_expander *expander, const snova_stream *stream);

/* Fills in P11, P12 and P21 of the next matrix, from j = 0 on. The buffer is scratch. */
#define snova_expand_matrix SNOVA_NAMESPACE(expand_matrix)
void snova_expand_matrix(snova_matrix *p, snova_expander *expander,
                         uint8_t buffer[TAKE_BUFFER_BYTES]);

/* The stream as the matrices of a large product. Its `read` needs only TAKE_BUFFER_BYTES. */
typedef struct {
    snova_matrices matrices;
    snova_expander expander;
} snova_streamed;

_Static_assert(TAKE_BUFFER_BYTES <= SNOVA_READ_BYTES, "a kernel's scratch must hold the buffer");

/* Reads the stream's next matrix, which is matrix j as long as the calls come in turn. */
static inline void snova_streamed_read(snova_matrix *p, snova_matrices *matrices, size_t j,
                                       uint8_t *scratch) {
    (void)j;
    snova_expand_matrix(p, &((snova_streamed *)matrices)->expander, scratch);
}

PQV8_FORCE_INLINE void snova_streamed_start(snova_streamed *streamed, const snova_stream *stream) {
    streamed->matrices.read = snova_streamed_read;
    snova_expander_start(&streamed->expander, stream);
}

#endif
