/* The memory that a scheme is given: each buffer has its exact size, between two canaries. */
#ifndef HARNESS_BUFFER_H
#define HARNESS_BUFFER_H

#include <stddef.h>
#include <stdint.h>

struct buffer {
    const char *name;
    uint8_t *bytes;
    size_t size;
    void *allocation;
};

/* Gives the buffer `size` bytes of filler that start `misalignment` bytes into a cache line.
 * Memory that already has this shape is kept, so that it stays in the cache between rounds. */
void harness_buffer_reset(struct buffer *buffer, size_t size, size_t misalignment);
/* Fails, blaming `operation`, if a canary has changed. */
void harness_buffer_check(const struct buffer *buffer, const char *operation);

#endif
