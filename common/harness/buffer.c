#define _POSIX_C_SOURCE 200809L
#include "buffer.h"

#include <stdlib.h>
#include <string.h>

#include "protocol.h"

#define CANARY_BYTES ((size_t)256)
#define CACHE_LINE ((size_t)64)
/* Not zero, so that a scheme which counts on cleared outputs gives a wrong answer. */
#define FILLER 0x5C

static uint8_t canary(size_t index) {
    return (uint8_t)(0xC3 + 29 * index);
}

void harness_buffer_reset(struct buffer *buffer, size_t size, size_t misalignment) {
    if (buffer->allocation == NULL || buffer->size != size ||
        (uintptr_t)buffer->bytes % CACHE_LINE != misalignment) {
        free(buffer->allocation);
        size_t total = misalignment + size + 2 * CANARY_BYTES;
        if (posix_memalign(&buffer->allocation, CACHE_LINE, total) != 0) {
            harness_fail("no memory for the %zu bytes of the %s", size, buffer->name);
        }
        buffer->bytes = (uint8_t *)buffer->allocation + CANARY_BYTES + misalignment;
        buffer->size = size;
    }
    memset(buffer->bytes, FILLER, size);
    for (size_t i = 0; i < CANARY_BYTES; i++) {
        *(buffer->bytes - 1 - i) = canary(i);
        buffer->bytes[size + i] = canary(i);
    }
}

void harness_buffer_check(const struct buffer *buffer, const char *operation) {
    for (size_t i = 0; i < CANARY_BYTES; i++) {
        if (*(buffer->bytes - 1 - i) != canary(i)) {
            harness_fail("%s wrote before the start of the %s", operation, buffer->name);
        }
        if (buffer->bytes[buffer->size + i] != canary(i)) {
            harness_fail("%s wrote past the %zu bytes of the %s", operation, buffer->size,
                         buffer->name);
        }
    }
}
