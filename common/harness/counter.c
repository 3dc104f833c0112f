#include "counter.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

#include "cpu.h"
#include "protocol.h"

#define LOOP_LENGTH ((uint64_t)200000)

static const struct counter *const counters[] = {&harness_perf_event, &harness_qemu, &harness_clock,
                                                 NULL};

/* What one turn of the loop may cost. The bounds leave room for any core, and for an emulator. */
static const struct {
    const char *name;
    double least, most;
} units[] = {
    [CYCLES] = {"cycles", 0.25, 16},
    [INSTRUCTIONS] = {"instructions", 2, 2},
    [NANOSECONDS] = {"nanoseconds", 0.03, 1000},
};

static const struct counter *counter;
static uint64_t empty_interval;
static uint64_t loop_turns;

uint64_t harness_counter_read(void) {
    return counter->read();
}

/* One copy, with an opaque call, so that every interval holds the same instructions around `run`.
 */
__attribute__((noinline)) static uint64_t interval(int (*volatile run)(void), int *status) {
    uint64_t start = counter->read();
    *status = run();
    uint64_t end = counter->read();
    /* Only a clock can be too coarse to see its own reading. */
    if (end < start || (end == start && counter->unit != NANOSECONDS)) {
        harness_fail("the counter %s", end < start ? "ran backwards" : "stands still");
    }
    return end - start;
}

uint64_t harness_count(int (*run)(void), int *status) {
    return less(interval(run, status), empty_interval);
}

static int nothing(void) {
    return 0;
}

static int loop(void) {
    uint64_t turns = loop_turns;
#ifdef __aarch64__
    __asm__ volatile("1: subs %0, %0, #1\n b.ne 1b" : "+r"(turns) : : "cc");
#else
    for (; turns > 0; turns--) {
        __asm__ volatile("" : "+r"(turns));
    }
#endif
    return 0;
}

/* Disturbances only add, so the least of several tries is the true cost. */
static uint64_t least_interval(int (*run)(void), int tries) {
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < tries; i++) {
        int status = 0;
        uint64_t count = interval(run, &status);
        least = count < least ? count : least;
    }
    return least;
}

static void check_on_loop(void) {
    uint64_t once = 0, twice = 0;
    /* A core that is still raising its clock gets a few more chances. */
    for (int attempt = 0; attempt < 8; attempt++) {
        loop_turns = LOOP_LENGTH;
        once = least_interval(loop, 5);
        loop_turns = 2 * LOOP_LENGTH;
        twice = least_interval(loop, 5);
        double per_turn = (double)less(twice, once) / (double)LOOP_LENGTH;
        if (per_turn >= units[counter->unit].least && per_turn <= units[counter->unit].most &&
            2 * twice >= 3 * once && 2 * twice <= 5 * once) {
            return;
        }
    }
    harness_fail("it counted %" PRIu64 " %s for a loop of %" PRIu64 " turns and %" PRIu64
                 " for twice as many, which cannot be right",
                 once, units[counter->unit].name, LOOP_LENGTH, twice);
}

void harness_counter_start(const char *name) {
    size_t index = 0;
    while (counters[index] != NULL && strcmp(counters[index]->name, name) != 0) {
        index++;
    }
    counter = counters[index];
    if (counter == NULL) {
        harness_fail("there is no counter named %s", name);
    }
    /* QEMU's count is the same on every core, and several such programs run at once. */
    int core = counter == &harness_qemu ? -1 : harness_pin();
    counter->open();
    check_on_loop();
    empty_interval = least_interval(nothing, 101);
    harness_say("unit %s", units[counter->unit].name);
    if (core >= 0) {
        harness_say("core %d", core);
    }
}
