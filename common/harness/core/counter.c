#include "counter.h"

#include "../platform/hal.h"
#include "call.h"
#include "protocol.h"

/* Repeating fails after this many tries in a row, once they have also taken this long. */
#define MIN_REPEATS 10
#define TIMEOUT_NANOSECONDS 2000000000
/* No core retires this many instructions a cycle. */
#define IMPOSSIBLE_WIDTH 32
/* No core has more instructions than this in flight. */
#define LARGEST_WINDOW 1024

static const char *const unit_names[] = {[CYCLES] = "cycles",
                                         [INSTRUCTIONS] = "instructions",
                                         [NANOSECONDS] = "nanoseconds",
                                         [MODELLED_CYCLES] = "modelled cycles",
                                         [SIMULATED_CYCLES] = "simulated cycles"};

static const struct counter *counter;
static struct cost overhead;
/* Why a recent count is invalid, or NULL; and what the user can do about it. */
static const char *why_invalid, *remedy;

uint64_t harness_counter_read(void) {
    static uint64_t latest;
    uint64_t now = counter->read();
    if (now < latest) {
        harness_fail_machine(NULL, "the counter ran backwards");
    }
    latest = now;
    return now;
}

static uint64_t instructions(void) {
    return counter->instructions == NULL ? 0 : counter->instructions();
}

int harness_counts_instructions(void) {
    return instructions() != 0;
}

static uint64_t gaps(void) {
    return counter->gaps == NULL ? 0 : counter->gaps();
}

/* The readings at the start of an interval. */
struct start {
    uint64_t slow_cycles, missed, count, retired;
};

__attribute__((always_inline)) static inline struct start begin_interval(void) {
    struct start start;
    start.slow_cycles = harness_hal_slow_core_cycles();
    start.missed = gaps();
    if (counter->begin != NULL) {
        counter->begin();
    }
    start.count = harness_counter_read();
    start.retired = instructions();
    return start;
}

/* Reads the counter again, and checks the readings. */
__attribute__((always_inline)) static inline struct cost end_interval(struct start start) {
    uint64_t end = harness_counter_read();
    struct cost cost = {.count = end - start.count,
                        .instructions = saturating_sub(instructions(), start.retired)};
    if (counter->end != NULL) {
        cost.doubts = counter->end();
    }

    if (harness_hal_slow_core_cycles() != start.slow_cycles) {
        why_invalid = "the program does not stay on the fastest type of core";
        remedy = "close other programs, and leave Low Power Mode and background priority";
    } else if (gaps() != start.missed) {
        why_invalid = "the counter does not run all the time, because it is multiplexed";
        remedy = "stop the other users of the PMU, such as perf";
    } else if (counter->unit == MODELLED_CYCLES && cost.instructions != 0 &&
               cost.instructions < LARGEST_WINDOW) {
        /* Reading the model drains no pipeline, so these may all have finished while an earlier
         * instruction waited for memory. */
        return cost;
    } else if (cost.count == 0 && counter->unit != NANOSECONDS &&
               counter->unit != SIMULATED_CYCLES) {
        /* A clock can be too coarse to see its own reading, and a simulator is read from outside.
         */
        harness_fail_machine(NULL, "the counter %s", end == 0 ? "reads zero" : "stands still");
    } else if (cost.instructions == 0 && start.retired != 0) {
        harness_fail_machine(NULL, "the count of instructions stands still or ran backwards");
    } else if (cost.instructions / IMPOSSIBLE_WIDTH > cost.count) {
        harness_fail_machine(NULL,
                             "the counter creeps: it shows far fewer cycles than instructions");
    }
    return cost;
}

/* Returns the cost of `run`, with the overhead. There is one copy, with a call that the compiler
 * cannot see through, so that every interval holds the same code around `run`. */
__attribute__((noinline)) static struct cost interval(int (*volatile run)(void), int *status) {
    const struct start start = begin_interval();
    *status = harness_call_aligned(run);
    return end_interval(start);
}

static struct start open_interval;

void harness_interval_begin(void) {
    open_interval = begin_interval();
}

struct cost harness_interval_end(void) {
    return end_interval(open_interval);
}

enum unit harness_counter_unit(void) {
    return counter->unit;
}

struct cost harness_count(int (*run)(void), int *status) {
    struct cost cost = interval(run, status);
    return (struct cost){saturating_sub(cost.count, overhead.count),
                         saturating_sub(cost.instructions, overhead.instructions), cost.doubts};
}

void harness_forget_invalid_counts(void) {
    why_invalid = NULL;
}

int harness_must_repeat(void) {
    static uint64_t repeats, since;
    if (why_invalid == NULL) {
        repeats = 0;
        return 0;
    }
    if (repeats++ == 0) {
        since = harness_hal_nanoseconds();
    }
    if (repeats <= MIN_REPEATS) {
        harness_say("tick");
    } else if (harness_hal_nanoseconds() - since > TIMEOUT_NANOSECONDS) {
        harness_fail_machine(remedy, "%s", why_invalid);
    }
    why_invalid = NULL;
    return 1;
}

static struct cost min_cost(int (*run)(void), int tries) {
    struct cost min = {.count = UINT64_MAX, .instructions = UINT64_MAX};
    harness_forget_invalid_counts();
    for (int i = 0; i < tries; i++) {
        int status = 0;
        struct cost cost;
        do {
            cost = harness_count(run, &status);
        } while (harness_must_repeat());
        min.count = cost.count < min.count ? cost.count : min.count;
        if (cost.instructions < min.instructions) {
            min.instructions = cost.instructions;
        }
    }
    return min;
}

uint64_t harness_min_count(int (*run)(void), int tries) {
    return min_cost(run, tries).count;
}

static int nothing(void) {
    return 0;
}

void harness_counter_open(const struct counter *chosen, int core) {
    counter = chosen;
    if (counter->open != NULL) {
        counter->open(core);
    }
    overhead = min_cost(nothing, counter->unit == INSTRUCTIONS ? 2 : 101);
    harness_say("unit %s", unit_names[counter->unit]);
}
