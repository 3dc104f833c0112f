/* The sources of counts, and the intervals that are measured with the one in use. */
#ifndef HARNESS_COUNTER_H
#define HARNESS_COUNTER_H

#include <stdint.h>

enum unit { CYCLES, INSTRUCTIONS, NANOSECONDS };

/* A function that cannot do its job ends the program with harness_give_up and a remedy. */
struct counter {
    const char *name;
    enum unit unit;
    void (*open)(void); /* called once the thread is on its core */
    uint64_t (*read)(void);
    /* Optional: the instructions retired up to the latest read, or 0 if they are not counted. */
    uint64_t (*instructions)(void);
    /* Optional: a figure that grows whenever the program runs and the counter does not. */
    uint64_t (*gaps)(void);
};

extern const struct counter harness_perf_event, harness_kperf, harness_thread_selfcounts,
    harness_pmccntr, harness_qemu, harness_clock;

struct cost {
    uint64_t count;        /* in the counter's unit */
    uint64_t instructions; /* 0 unless the counter has them as a second figure */
};

/* `choice` is NAME or NAME@CORE. Takes a core, opens the counter and prints its unit; or fails. */
const struct counter *harness_counter_open(const char *choice);
uint64_t harness_counter_read(void);
int harness_counts_instructions(void);
/* What `run` cost, less the cost of measuring a function that does nothing. */
struct cost harness_count(int (*run)(void), int *status);

/* Whether a count since the last call of either function has a gap, or came from the wrong type of
 * core. Such work is done again, never scaled. Fails when that has not helped for some time. */
int harness_must_repeat(void);
void harness_forget_gaps(void);
/* The least of several whole counts. Disturbances only add, so that is the true cost. */
uint64_t harness_least_count(int (*run)(void), int tries);

/* A difference of noisy counts, which must not wrap. */
static inline uint64_t less(uint64_t count, uint64_t cost) {
    return count > cost ? count - cost : 0;
}

#endif
