/* An AES-128 counter stream that can be entered at any block, made with the tree's own AES. */
#ifndef PQV8_AES_STREAM_H
#define PQV8_AES_STREAM_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "aes.h"

#define AES128_STREAM_BLOCK_BYTES 16

/* Only the key is kept: the tree's context must be released, and a stream never is. */
typedef struct {
    uint8_t key[16];
} aes128_stream;

static inline void aes128_stream_init(aes128_stream *stream, const uint8_t key[16]) {
    memcpy(stream->key, key, sizeof stream->key);
}

/* Writes the encryptions of the counters `first` to `first + count - 1`, each as 16 big-endian
 * bytes. */
static inline void aes128_stream_blocks(uint8_t *out, uint32_t first, size_t count,
                                        const aes128_stream *stream) {
    enum { BATCH = 16 };
    uint8_t counters[BATCH][AES128_STREAM_BLOCK_BYTES] = {{0}};
    aes128ctx context;

    aes128_ecb_keyexp(&context, stream->key);
    for (size_t done = 0; done < count; done += BATCH) {
        const size_t blocks = count - done < BATCH ? count - done : BATCH;

        for (size_t i = 0; i < blocks; i++) {
            const uint64_t counter = (uint64_t)first + done + i;

            for (size_t byte = 0; byte < sizeof counter; byte++) {
                counters[i][15 - byte] = (uint8_t)(counter >> (8 * byte));
            }
        }
        aes128_ecb(out + done * AES128_STREAM_BLOCK_BYTES, (uint8_t *)counters, blocks, &context);
    }
    aes128_ctx_release(&context);
}

#endif
