/* macOS's private thread_selfcounts: what this thread has cost so far, the kernel included. */
#ifndef HARNESS_SELFCOUNTS_H
#define HARNESS_SELFCOUNTS_H

#include <stddef.h>
#include <stdint.h>

enum selfcounts_kind { IN_TOTAL = 1, PER_LEVEL = 2 };

struct selfcounts {
    uint64_t instructions, cycles;
};

/* Returns 0, or an errno value. */
int harness_selfcounts(enum selfcounts_kind kind, struct selfcounts *counts, size_t count);

#endif
