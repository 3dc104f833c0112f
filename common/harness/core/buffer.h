/* The memory that a scheme is given. Each buffer has its exact size. */
#ifndef HARNESS_BUFFER_H
#define HARNESS_BUFFER_H

#include <stddef.h>
#include <stdint.h>

/* A canary shows a stray write. An inaccessible page also shows a read, even one by assembly. */
enum layout { ALIGNED, UNALIGNED, GUARD_AT_END, GUARD_AT_START };

struct buffer {
    const char *name;
    uint8_t *bytes;
    size_t size;
    enum layout layout;
    uint8_t *room; /* the accessible memory that holds the bytes */
    size_t room_size;
};

/* For the buffers that are reset from here on. The first two layouts have canaries. */
void harness_use_layout(enum layout layout);
/* Gives the buffer `size` bytes of filler.
 * Memory that already has this shape is kept, so that it stays in the cache between rounds. */
void harness_buffer_reset(struct buffer *buffer, size_t size);
/* Fails, blaming `operation`, if a canary has changed. */
void harness_buffer_check(const struct buffer *buffer, const char *operation);

#endif
