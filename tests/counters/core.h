/* A simulated core, on which the harness's own code measures a simulated scheme. Every figure is
 * known in advance, so no test depends on the host's speed. Settings come from the environment. */
#ifndef TEST_CORE_H
#define TEST_CORE_H

#include <stdint.h>

struct core {
    uint64_t cycles, instructions; /* as a counter of user mode shows them */
    uint64_t kernel_cycles;
    uint64_t slow_cycles; /* those of the above that ran on a slower type of core */
    uint64_t picoseconds, uncounted_picoseconds;
    int is_slow;
};

extern struct core core;

void enter_kernel(void);
/* Whether FAULT names this, and the scheme is between its operations number FROM and UNTIL. */
int has_fault(const char *name);
long setting(const char *name, long otherwise);
int is_set_to(const char *name, const char *value);

#endif
