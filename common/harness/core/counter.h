/* The sources of counts, and the intervals that are measured with the one in use. */
#ifndef HARNESS_COUNTER_H
#define HARNESS_COUNTER_H

#include <stdint.h>

enum unit { CYCLES, INSTRUCTIONS, NANOSECONDS, MODELLED_CYCLES, SIMULATED_CYCLES };

/* What makes a model's count unreliable. */
struct doubts {
    uint64_t cache_stalls; /* in cycles */
    uint64_t unknown;      /* the encoding of an instruction that it has no timing for, or 0 */
};

/* A function that cannot do its job ends the program with harness_fail_machine and a remedy. */
struct counter {
    enum unit unit;
    /* Optional: starts counting, once the thread is pinned to `core`, which may be NO_CORE. */
    void (*open)(int core);
    uint64_t (*read)(void);
    /* Optional: the instructions retired up to the latest read, or 0 if they are not counted. */
    uint64_t (*instructions)(void);
    /* Optional: a figure that grows whenever the program runs and the counter does not. */
    uint64_t (*gaps)(void);
    /* Optional, for a model: it runs only between these two, which enclose each interval. */
    void (*begin)(void);
    struct doubts (*end)(void);
};

/* Returns the counter of that name, or fails. The table is in counters/table.c. */
const struct counter *harness_find_counter(const char *name);

struct cost {
    uint64_t count;        /* in the counter's unit */
    uint64_t instructions; /* 0 unless the counter has them as a second figure */
    struct doubts doubts;
};

/* Opens the counter, measures its overhead and prints its unit. The functions below use it. */
void harness_counter_open(const struct counter *chosen, int core);
/* Reads the counter, and fails if it ran backwards. */
uint64_t harness_counter_read(void);
/* Returns whether a cost has its second figure. */
int harness_counts_instructions(void);
/* Returns the cost of `run`, less that of a function that does nothing. */
struct cost harness_count(int (*run)(void), int *status);
/* These enclose an interval that is no whole function. Its cost includes their own. */
void harness_interval_begin(void);
struct cost harness_interval_end(void);
enum unit harness_counter_unit(void);
/* Returns the minimum of several valid counts. Disturbances only add, so that is the true cost. */
uint64_t harness_min_count(int (*run)(void), int tries);

/* Returns whether a count since the last call of this or the next function is invalid: it has a
 * gap, or came from the wrong type of core. Such work is done again, never scaled. Fails when
 * repeating has not helped for some time. */
int harness_must_repeat(void);
void harness_forget_invalid_counts(void);

/* Subtracts noisy counts, whose difference must not wrap. */
static inline uint64_t saturating_sub(uint64_t a, uint64_t b) {
    return a > b ? a - b : 0;
}

#endif
