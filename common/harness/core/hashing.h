/* The share of an operation that goes to the symmetric primitives. */
#ifndef HARNESS_HASHING_H
#define HARNESS_HASHING_H

#include <stdint.h>

/* Called by a library that was built with PQV8_PROFILE_HASHING. They may nest. */
void pqv8_hashing_enter(void);
void pqv8_hashing_leave(void);

struct share {
    uint64_t symmetric, total;
};

/* Finds what the two hooks cost. The counter must have been started. */
void harness_hashing_start(void);
/* Counts `run`, and takes the hooks' own cost off both figures. */
struct share harness_hashing_share(int (*run)(void), int *status);

#endif
