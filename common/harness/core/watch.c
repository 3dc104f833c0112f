#include "watch.h"

#include <inttypes.h>

#include "../platform/placement.h"
#include "counter.h"
#include "loops.h"
#include "protocol.h"

#define START_TURNS 200000
#define EXACT_TURNS 1000
#define ROUND_TURNS 20000
#define PACE_TURNS 1000000
#define PACE_NANOSECONDS 100000000
#define RISE_NANOSECONDS 250000000
#define ATTEMPTS 8

/* What one turn of the empty loop may cost: room for any core, and for an emulator. */
static const struct {
    double least, most;
} bounds[] = {[CYCLES] = {0.25, 32}, [INSTRUCTIONS] = {2, 2}, [NANOSECONDS] = {0.03, 1000}};

static enum unit unit;
static void (*loop)(uint64_t turns);
static uint64_t loop_turns;
static uint64_t loop_nanoseconds;
static uint64_t paced_at;

static int run_loop(void) {
    loop(loop_turns);
    return 0;
}

static uint64_t cost_of(void (*chosen)(uint64_t), uint64_t turns, int tries) {
    loop = chosen;
    loop_turns = turns;
    return harness_least_count(run_loop, tries);
}

static int is_plausible(uint64_t count, uint64_t turns) {
    double per_turn = (double)count / (double)turns;
    return per_turn >= bounds[unit].least && per_turn <= bounds[unit].most;
}

static void check_at_start(void) {
    uint64_t turns = unit == INSTRUCTIONS ? EXACT_TURNS : START_TURNS;
    int tries = unit == INSTRUCTIONS ? 1 : 5;
    uint64_t once = 0, twice = 0;
    /* A core that is still raising its clock gets a few more chances. */
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        once = cost_of(harness_loop_empty, turns, tries);
        twice = cost_of(harness_loop_empty, 2 * turns, tries);
        if (is_plausible(less(twice, once), turns) && 2 * twice >= 3 * once &&
            2 * twice <= 5 * once) {
            return;
        }
    }
    harness_give_up(NULL,
                    "it counted %" PRIu64 " for a loop of %" PRIu64 " turns and %" PRIu64
                    " for twice as many, which cannot be right",
                    once, turns, twice);
}

void harness_watch_start(const char *choice) {
    unit = harness_counter_open(choice)->unit;
    check_at_start();
    paced_at = harness_clock.read();
}

void harness_watch_raise_clock(void) {
    if (unit == INSTRUCTIONS || !harness_clock_follows_load()) {
        return;
    }
    uint64_t start = harness_clock.read();
    while (harness_clock.read() - start < RISE_NANOSECONDS) {
        harness_loop_empty(PACE_TURNS);
    }
}

static void check_midway(void) {
    uint64_t count = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        count = cost_of(harness_loop_empty, ROUND_TURNS, 1);
        if (is_plausible(count, ROUND_TURNS)) {
            return;
        }
    }
    harness_give_up(NULL,
                    "the counter went wrong midway: it counted %" PRIu64
                    " for a loop of %d turns, which cannot be right",
                    count, ROUND_TURNS);
}

static void timed_loop(uint64_t turns) {
    uint64_t start = harness_clock.read();
    harness_loop_empty(turns);
    loop_nanoseconds = harness_clock.read() - start;
}

/* Cycles a millisecond, or without a cycle counter turns. It is measured, because a throttled
 * Raspberry Pi still shows its nominal clock in sysfs. Other tasks only lower it: take the best. */
static uint64_t pace(void) {
    uint64_t best = 0;
    for (int i = 0; i < 5; i++) {
        uint64_t count = cost_of(timed_loop, PACE_TURNS, 1);
        uint64_t work = unit == CYCLES ? count : PACE_TURNS;
        uint64_t rate = loop_nanoseconds == 0 ? 0 : work * 1000000 / loop_nanoseconds;
        best = rate > best ? rate : best;
    }
    return best;
}

void harness_watch_round(int is_last) {
    if (unit == INSTRUCTIONS) {
        return;
    }
    check_midway();
    if (is_last || harness_clock.read() - paced_at >= PACE_NANOSECONDS) {
        harness_say("frequency %" PRIu64, pace());
        paced_at = harness_clock.read();
    }
}

/* Names would not tell: QEMU copies a real core's identity, and shows the same board under KVM,
 * where the PMU is real. */
void harness_watch_for_emulator(void) {
    if (unit == INSTRUCTIONS) {
        return;
    }
    uint64_t idle = cost_of(harness_loop_idle, ROUND_TURNS, 9);
    uint64_t multiply = cost_of(harness_loop_multiply, ROUND_TURNS, 9);
    uint64_t estimate = cost_of(harness_loop_estimate, ROUND_TURNS, 9);
    /* A real core needs at least 16 cycles a turn for one, and at most 10 for the other. */
    if (less(multiply, idle) + less(idle, multiply) < idle / 50) {
        harness_say("about emulator every instruction takes the same time");
    }
    /* A real core takes about as long over both, and QEMU hundreds of times longer over one. */
    if (estimate / 16 > multiply) {
        harness_say("about emulator vector instructions are as slow as software");
    }
}
