#ifndef HARNESS_COUNTER_H
#define HARNESS_COUNTER_H

#include <stdint.h>

enum unit { CYCLES, INSTRUCTIONS, NANOSECONDS };

/* Both functions end the program with harness_fail and the cause when they cannot do their job. */
struct counter {
    const char *name;
    enum unit unit;
    void (*open)(void);
    uint64_t (*read)(void);
};

extern const struct counter harness_perf_event, harness_qemu, harness_clock;

/* Opens the counter, checks it on a loop of known length and prints its unit; or fails. */
void harness_counter_start(const char *name);
uint64_t harness_counter_read(void);
/* What `run` cost, less the cost of measuring a function that does nothing. */
uint64_t harness_count(int (*run)(void), int *status);

/* A difference of noisy counts, which must not wrap. */
static inline uint64_t less(uint64_t count, uint64_t cost) {
    return count > cost ? count - cost : 0;
}

#endif
