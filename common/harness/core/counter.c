#include "counter.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "../platform/placement.h"
#include "protocol.h"

/* Repeating is given up after this many tries in a row, once they have also taken this long. */
#define FEWEST_REPEATS 10
#define PATIENCE_NANOSECONDS 2000000000
/* No core retires this many instructions a cycle. */
#define IMPOSSIBLE_WIDTH 32

static const struct counter *const counters[] = {
    &harness_perf_event,
    &harness_kperf,
    &harness_thread_selfcounts,
    &harness_pmccntr,
    &harness_qemu,
    &harness_clock,
    NULL,
};

static const char *const unit_names[] = {
    [CYCLES] = "cycles", [INSTRUCTIONS] = "instructions", [NANOSECONDS] = "nanoseconds"};

static const struct counter *counter;
static struct cost empty;
/* Why a recent count is of no use, or NULL; and what the user can do about it. */
static const char *spoiled, *remedy;

uint64_t harness_counter_read(void) {
    static uint64_t latest;
    uint64_t now = counter->read();
    if (now < latest) {
        harness_give_up(NULL, "the counter ran backwards");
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

/* One copy, with an opaque call, so that every interval holds the same code around `run`. */
__attribute__((noinline)) static struct cost interval(int (*volatile run)(void), int *status) {
    uint64_t strayed = harness_strayed();
    uint64_t missed = gaps();
    uint64_t start = harness_counter_read();
    uint64_t retired = instructions();
    *status = run();
    uint64_t end = harness_counter_read();
    struct cost cost = {end - start, less(instructions(), retired)};

    if (harness_strayed() != strayed) {
        spoiled = "the program does not stay on the fastest type of core";
        remedy = "close other programs, and leave Low Power Mode and background priority";
    } else if (gaps() != missed) {
        spoiled = "the counter does not run all the time, because it is multiplexed";
        remedy = "stop the other users of the PMU, such as perf";
    } else if (cost.count == 0 && counter->unit != NANOSECONDS) {
        /* Only a clock can be too coarse to see its own reading. */
        harness_give_up(NULL, "the counter %s", end == 0 ? "reads zero" : "stands still");
    } else if (cost.instructions == 0 && retired != 0) {
        harness_give_up(NULL, "the count of instructions stands still or ran backwards");
    } else if (cost.instructions / IMPOSSIBLE_WIDTH > cost.count) {
        harness_give_up(NULL, "the counter creeps: it shows far fewer cycles than instructions");
    }
    return cost;
}

struct cost harness_count(int (*run)(void), int *status) {
    struct cost cost = interval(run, status);
    return (struct cost){less(cost.count, empty.count),
                         less(cost.instructions, empty.instructions)};
}

void harness_forget_gaps(void) {
    spoiled = NULL;
}

int harness_must_repeat(void) {
    static uint64_t repeats, since;
    if (spoiled == NULL) {
        repeats = 0;
        return 0;
    }
    if (repeats++ == 0) {
        since = harness_clock.read();
    }
    if (repeats <= FEWEST_REPEATS) {
        harness_say("tick");
    } else if (harness_clock.read() - since > PATIENCE_NANOSECONDS) {
        harness_give_up(remedy, "%s", spoiled);
    }
    spoiled = NULL;
    return 1;
}

static struct cost least_cost(int (*run)(void), int tries) {
    struct cost least = {UINT64_MAX, UINT64_MAX};
    harness_forget_gaps();
    for (int i = 0; i < tries; i++) {
        int status = 0;
        struct cost cost;
        do {
            cost = harness_count(run, &status);
        } while (harness_must_repeat());
        least.count = cost.count < least.count ? cost.count : least.count;
        if (cost.instructions < least.instructions) {
            least.instructions = cost.instructions;
        }
    }
    return least;
}

uint64_t harness_least_count(int (*run)(void), int tries) {
    return least_cost(run, tries).count;
}

static int nothing(void) {
    return 0;
}

static const struct counter *named(const char *name, size_t length) {
    for (const struct counter *const *each = counters; *each != NULL; each++) {
        if (strlen((*each)->name) == length && strncmp((*each)->name, name, length) == 0) {
            return *each;
        }
    }
    harness_give_up(NULL, "there is no counter named %.*s", (int)length, name);
}

static int core_in(const char *suffix) {
    if (*suffix == '\0') {
        return NO_CORE;
    }
    char *end = NULL;
    long core = strtol(suffix + 1, &end, 10);
    if (end == suffix + 1 || *end != '\0' || core < 0 || core > INT16_MAX) {
        harness_give_up(NULL, "%s is not the number of a core", suffix + 1);
    }
    return (int)core;
}

const struct counter *harness_counter_open(const char *choice) {
    size_t length = strcspn(choice, "@");
    counter = named(choice, length);
    /* An exact count is the same on every core, and several such programs run at once. */
    int exact = counter->unit == INSTRUCTIONS;
    if (!exact) {
        harness_take_core(core_in(choice + length));
    }
    counter->open();
    empty = least_cost(nothing, exact ? 2 : 101);
    harness_say("unit %s", unit_names[counter->unit]);
    return counter;
}
