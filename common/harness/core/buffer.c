#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include "buffer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "protocol.h"
#include "sanitizer.h"

#define CANARY_BYTES ((size_t)256)
#define CACHE_LINE ((size_t)64)
/* Not zero, so that a scheme which counts on cleared outputs gives a wrong answer. */
#define FILLER 0x5C

static enum layout current = ALIGNED;

void harness_use_layout(enum layout layout) {
    current = layout;
}

static int has_canaries(const struct buffer *buffer) {
    return buffer->layout == ALIGNED || buffer->layout == UNALIGNED;
}

static size_t page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void release(const struct buffer *buffer) {
    if (has_canaries(buffer)) {
        free(buffer->room);
    } else {
        (void)munmap(buffer->room - page_size(), buffer->room_size + 2 * page_size());
    }
}

static uint8_t *from_heap(size_t size) {
    void *room = NULL;
    return posix_memalign(&room, CACHE_LINE, size) == 0 ? room : NULL;
}

static uint8_t *between_guards(size_t size) {
    const size_t page = page_size();
    uint8_t *guard = mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guard == MAP_FAILED || mprotect(guard + page, size, PROT_READ | PROT_WRITE) != 0) {
        return NULL;
    }
    return guard + page;
}

static void make_room(struct buffer *buffer, size_t size) {
    const int guarded = current == GUARD_AT_END || current == GUARD_AT_START;
    size_t before = CANARY_BYTES + (current == UNALIGNED);
    size_t room_size = before + size + CANARY_BYTES;
    if (guarded) {
        /* A page more than is needed. Else an empty buffer would have nowhere to start. */
        room_size = (size / page_size() + 1) * page_size();
        before = current == GUARD_AT_END ? room_size - size : 0;
    }
    ALLOW_ACCESS(buffer->room, buffer->room_size);
    if (buffer->layout != current || buffer->room_size != room_size) {
        release(buffer);
        buffer->room = guarded ? between_guards(room_size) : from_heap(room_size);
        if (buffer->room == NULL) {
            harness_fail("no memory for the %zu bytes of the %s", size, buffer->name);
        }
    }
    buffer->layout = current;
    buffer->room_size = room_size;
    buffer->bytes = buffer->room + before;
    buffer->size = size;
    FORBID_ACCESS(buffer->room, before);
    FORBID_ACCESS(buffer->bytes + size, room_size - before - size);
}

UNSANITIZED static uint8_t canary(size_t index) {
    return (uint8_t)(0xC3 + 29 * index);
}

UNSANITIZED void harness_buffer_reset(struct buffer *buffer, size_t size) {
    make_room(buffer, size);
    memset(buffer->bytes, FILLER, size);
    for (size_t i = 0; has_canaries(buffer) && i < CANARY_BYTES; i++) {
        *(buffer->bytes - 1 - i) = canary(i);
        buffer->bytes[size + i] = canary(i);
    }
}

UNSANITIZED void harness_buffer_check(const struct buffer *buffer, const char *operation) {
    for (size_t i = 0; has_canaries(buffer) && i < CANARY_BYTES; i++) {
        if (*(buffer->bytes - 1 - i) != canary(i)) {
            harness_fail("%s wrote before the start of the %s", operation, buffer->name);
        }
        if (buffer->bytes[buffer->size + i] != canary(i)) {
            harness_fail("%s wrote past the %zu bytes of the %s", operation, buffer->size,
                         buffer->name);
        }
    }
}
