#define _XOPEN_SOURCE 700
#include "core.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../../common/harness/core/kind.h"
#include "../../common/harness/core/measure.h"

struct core core;
static long operations_begun;

long setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text == NULL ? otherwise : strtol(text, NULL, 0);
}

int is_set_to(const char *name, const char *value) {
    const char *text = getenv(name);
    return text != NULL && strcmp(text, value) == 0;
}

int has_fault(const char *name) {
    return is_set_to("FAULT", name) && operations_begun >= setting("FROM", 0) &&
           operations_begun <= setting("UNTIL", 1L << 30);
}

static void spend(uint64_t instructions, uint64_t cycles) {
    if (is_set_to("EMULATOR", "icount")) {
        cycles = 2 * instructions;
    }
    if (core.is_slow || has_fault("slow-core")) {
        cycles *= 3;
        core.slow_cycles += cycles;
    }
    int is_rising = core.picoseconds / 1000000000 < (uint64_t)setting("RISE_MILLISECONDS", 0);
    uint64_t picoseconds = cycles * (is_rising || has_fault("throttled") ? 1000 : 500);
    core.picoseconds += picoseconds;
    if (has_fault("multiplexed")) {
        core.uncounted_picoseconds += picoseconds;
    } else if (has_fault("backwards")) {
        core.cycles -= 1;
    } else if (has_fault("creeping")) {
        core.cycles += 1;
        core.instructions += 1;
    } else if (!has_fault("frozen")) {
        core.cycles += has_fault("divided") ? cycles / 64 + 1 : cycles;
        core.instructions += has_fault("no-instructions") ? 0 : instructions;
    }
}

void enter_kernel(void) {
    static int started;
    if (!started) {
        started = 1;
        core.cycles += (uint64_t)setting("START", 1000000);
    }
    spend(40, 50);
    if (!has_fault("frozen") && !has_fault("backwards") && !has_fault("creeping")) {
        core.kernel_cycles += has_fault("divided") ? 14 : 900;
    }
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int clock_gettime(clockid_t clock, struct timespec *now) {
    (void)clock;
    now->tv_sec = (time_t)(core.picoseconds / 1000000000000);
    now->tv_nsec = (long)(core.picoseconds / 1000 % 1000000000);
    if (has_fault("multiplexed") || has_fault("slow-core")) {
        core.picoseconds += 1000000000; /* spares the host most of the harness's timeout */
    }
    return 0;
}

void harness_loop_empty(uint64_t iterations) {
    spend(2 * iterations, iterations);
}

void harness_loop_idle(uint64_t iterations) {
    spend(10 * iterations, 10 * iterations); /* the narrowest core */
}

void harness_loop_multiply(uint64_t iterations) {
    spend(10 * iterations, 16 * iterations); /* with the quickest multiplier */
}

void harness_loop_estimate(uint64_t iterations) {
    spend(10 * iterations, (is_set_to("EMULATOR", "host-time") ? 400 : 32) * iterations);
}

static int overflow(volatile char *previous, long depth) {
    volatile char frame[4096];
    frame[0] = previous[0];
    return depth == 0 ? 0 : overflow(frame, depth - 1) + frame[0];
}

/* It costs WORK cycles and up to 65,535 more that depend on the iteration, at two instructions a
 * cycle. With HASHING, as many cycles again go to the symmetric primitives. */
static int operation(void) {
    operations_begun++;
    uint8_t drawn[2];
    (void)randombytes(drawn, sizeof drawn);
    uint64_t cycles = (uint64_t)setting("WORK", 100000) + drawn[0] + 256 * (uint64_t)drawn[1];
    spend(2 * cycles, cycles);
    if (setting("HASHING", 0)) {
        pqv8_hashing_enter();
        spend(2 * cycles, cycles);
        pqv8_hashing_leave();
    }
    if (has_fault("signal")) {
        int number = (int)setting("SIGNAL", SIGTERM);
        (void)raise(number);
    } else if (has_fault("overflow")) {
        return overflow((volatile char *)drawn, 1L << 20);
    } else if (has_fault("exit")) {
        exit(3);
    }
    return has_fault("error");
}

static void begin_iteration(size_t message_bytes) {
    (void)message_bytes;
}

static void end_iteration(void) {}

static const struct operation operations[] = {
    {"keypair", operation}, {"sign", operation}, {"verify", operation}, {NULL, NULL}};

static const struct kind simulated = {
    .begin_iteration = begin_iteration,
    .operations = operations,
    .end_iteration = end_iteration,
};

/* Weak, so that a test can link another kind. */
__attribute__((weak)) const struct scheme harness_scheme = {.kind = &simulated};
