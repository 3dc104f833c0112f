/* Checks the counter on loops of known length, and measures the core's frequency. */
#include <inttypes.h>

#include "../platform/hal.h"
#include "measure.h"
#include "protocol.h"

#define START_ITERATIONS 200000
#define EXACT_ITERATIONS 1000
#define CHECK_ITERATIONS 20000
#define FREQUENCY_ITERATIONS 1000000
#define FREQUENCY_PERIOD_NANOSECONDS 100000000
#define RISE_NANOSECONDS 250000000
#define ATTEMPTS 8

/* What one iteration of the empty loop may cost: room for any core, and for an emulator. */
static const struct {
    double min, max;
} bounds[] = {[CYCLES] = {0.25, 32},
              [INSTRUCTIONS] = {2, 2},
              [NANOSECONDS] = {0.03, 1000},
              [MODELLED_CYCLES] = {0.25, 32},
              [SIMULATED_CYCLES] = {4, 4}};

static enum unit unit;
static struct placement placement = {.core = NO_CORE};
static void (*loop)(uint64_t iterations);
static uint64_t loop_iterations;
static uint64_t loop_nanoseconds;
static uint64_t frequency_measured_at;

/* Returns whether the counts are the same on every core, at every frequency. */
static int is_deterministic(void) {
    return unit != CYCLES && unit != NANOSECONDS;
}

static int run_loop(void) {
    loop(loop_iterations);
    return 0;
}

static uint64_t cost_of(void (*chosen)(uint64_t), uint64_t iterations, int tries) {
    loop = chosen;
    loop_iterations = iterations;
    return harness_min_count(run_loop, tries);
}

static int is_plausible(uint64_t count, uint64_t iterations) {
    double each = (double)count / (double)iterations;
    return each >= bounds[unit].min && each <= bounds[unit].max;
}

/* Fails unless twice the iterations cost about twice as much, and each a plausible amount. */
static void check_at_start(void) {
    uint64_t iterations = is_deterministic() ? EXACT_ITERATIONS : START_ITERATIONS;
    int tries = unit == INSTRUCTIONS ? 1 : 5;
    uint64_t once = 0, twice = 0;
    /* A core that is still raising its frequency gets a few more chances. */
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        once = cost_of(harness_loop_empty, iterations, tries);
        twice = cost_of(harness_loop_empty, 2 * iterations, tries);
        if (is_plausible(saturating_sub(twice, once), iterations) && 2 * twice >= 3 * once &&
            2 * twice <= 5 * once) {
            return;
        }
    }
    harness_fail_machine(NULL,
                         "it counted %" PRIu64 " for a loop of %" PRIu64 " iterations and %" PRIu64
                         " for twice as many, which cannot be right",
                         once, iterations, twice);
}

void harness_monitor_start(struct counter_choice choice) {
    const struct counter *counter = harness_find_counter(choice.name);
    unit = counter->unit;
    if (!is_deterministic()) { /* or several programs run at once */
        placement = harness_hal_take_core(choice.core);
    }
    harness_counter_open(counter, placement.core);
    check_at_start();
    frequency_measured_at = harness_hal_nanoseconds();
}

void harness_monitor_raise_frequency(void) {
    if (!placement.frequency_scaling) {
        return;
    }
    uint64_t start = harness_hal_nanoseconds();
    while (harness_hal_nanoseconds() - start < RISE_NANOSECONDS) {
        harness_loop_empty(FREQUENCY_ITERATIONS);
    }
}

static void check_midway(void) {
    uint64_t count = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        count = cost_of(harness_loop_empty, CHECK_ITERATIONS, 1);
        if (is_plausible(count, CHECK_ITERATIONS)) {
            return;
        }
    }
    harness_fail_machine(NULL,
                         "the counter went wrong midway: it counted %" PRIu64
                         " for a loop of %d iterations, which cannot be right",
                         count, CHECK_ITERATIONS);
}

static void timed_loop(uint64_t iterations) {
    uint64_t start = harness_hal_nanoseconds();
    harness_loop_empty(iterations);
    loop_nanoseconds = harness_hal_nanoseconds() - start;
}

/* Returns cycles a millisecond, or without a cycle counter loop iterations. It is measured, because
 * a throttled Raspberry Pi still shows its nominal frequency in sysfs. Other tasks only lower it,
 * so this takes the maximum. */
static uint64_t frequency(void) {
    uint64_t best = 0;
    for (int i = 0; i < 5; i++) {
        uint64_t count = cost_of(timed_loop, FREQUENCY_ITERATIONS, 1);
        uint64_t work = unit == CYCLES ? count : FREQUENCY_ITERATIONS;
        uint64_t rate = loop_nanoseconds == 0 ? 0 : work * 1000000 / loop_nanoseconds;
        best = rate > best ? rate : best;
    }
    return best;
}

void harness_monitor_after_iteration(int is_last) {
    if (is_deterministic()) {
        return;
    }
    check_midway();
    if (is_last ||
        harness_hal_nanoseconds() - frequency_measured_at >= FREQUENCY_PERIOD_NANOSECONDS) {
        harness_say("frequency %" PRIu64, frequency());
        frequency_measured_at = harness_hal_nanoseconds();
    }
}

/* Detects an emulator by timing, since names would not tell: QEMU copies a real core's identity,
 * and shows the same board under KVM, where the PMU is real. */
void harness_monitor_detect_emulator(void) {
    if (is_deterministic()) {
        return;
    }
    uint64_t idle = cost_of(harness_loop_idle, CHECK_ITERATIONS, 9);
    uint64_t multiply = cost_of(harness_loop_multiply, CHECK_ITERATIONS, 9);
    uint64_t estimate = cost_of(harness_loop_estimate, CHECK_ITERATIONS, 9);
    /* A real core needs at least 16 cycles an iteration for one, and at most 10 for the other. */
    if (saturating_sub(multiply, idle) + saturating_sub(idle, multiply) < idle / 50) {
        harness_say("about emulator every instruction takes the same time");
    }
    /* A real core takes about as long over both, and QEMU hundreds of times longer over one. */
    if (estimate / 16 > multiply) {
        harness_say("about emulator vector instructions are as slow as software");
    }
}
