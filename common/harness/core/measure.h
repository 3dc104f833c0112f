#ifndef HARNESS_MEASURE_H
#define HARNESS_MEASURE_H

#include <stddef.h>
#include <stdint.h>

/* Round i has the same key, message and randomness wherever the seed is the same. */
struct rounds {
    uint64_t seed, first, count;
    size_t message_bytes;
    int warm_up;    /* whether a discarded round comes first */
    uint64_t limit; /* unless 0, no round starts once the samples add up to this */
};

/* Each prints a line for every operation of the given rounds. */
void harness_measure_speed(const char *counter, struct rounds rounds);
void harness_measure_hashing(const char *counter, struct rounds rounds);
void harness_measure_stack(struct rounds rounds);

#endif
