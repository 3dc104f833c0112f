/* What the checks of stream ciphers and of authenticated ciphers share. */
#ifndef HARNESS_CIPHER_H
#define HARNESS_CIPHER_H

#include <inttypes.h>
#include <string.h>

#include "../core/kind.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Makes a buffer of random bytes. */
static inline void draw(struct buffer *buffer, size_t size) {
    harness_buffer_reset(buffer, size);
    if (randombytes(buffer->bytes, size) != 0) {
        harness_fail("randombytes failed");
    }
}

/* Makes a buffer of the bytes 00 01 02 ..., as every input of NIST's lightweight KATs is. */
static inline void count_up(struct buffer *buffer, size_t size) {
    harness_buffer_reset(buffer, size);
    for (size_t i = 0; i < size; i++) {
        buffer->bytes[i] = (uint8_t)i;
    }
}

static inline int are_equal(const struct buffer *a, const struct buffer *b) {
    return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

/* Calls an operation that harness_enter has announced, and returns its status. A simulated core
 * is slow, so each call also gives a sign of life. */
static inline int finish_call(struct operation operation) {
    const int status = harness_call_checking_registers(operation.name, operation.run);
    harness_leave();
    harness_say("tick");
    return status;
}

static inline void expect_success(struct operation operation, int status) {
    if (status != 0) {
        harness_fail("%s returned %d", operation.name, status);
    }
}

/* The check equal-cycles, which runs only where there is a counter of exact cycles. */

#define EXACT_COUNTER "simavr"
#define EQUAL_CYCLES_TRIALS 8

/* Gives a secret its bytes for one trial: first the extremes, and then random ones. */
static inline void fill_secret(struct buffer *buffer, size_t size, size_t trial) {
    draw(buffer, size);
    if (trial < 2) {
        memset(buffer->bytes, trial == 0 ? 0 : 0xFF, size);
    }
}

/* Counts an operation, and returns its status. The first trial sets `*cycles`, and any other
 * fails unless it takes as many. `what` is the thing that differs between trials. */
static inline int expect_equal_cycles(struct operation operation, size_t trial, uint64_t *cycles,
                                      const char *what) {
    const struct counter *counter = harness_find_counter(EXACT_COUNTER);
    const uint64_t start = counter->read();
    const int status = operation.run();
    const uint64_t taken = counter->read() - start;
    harness_say("tick");
    if (trial == 0) {
        *cycles = taken;
    } else if (taken != *cycles) {
        harness_fail("%s takes %" PRIu64 " cycles for one %s, and %" PRIu64 " for another",
                     operation.name, *cycles, what, taken);
    }
    return status;
}

#endif
