/* The core's cycle register itself, where a kernel module has opened it to programs. */
#define _POSIX_C_SOURCE 200809L
#include "../core/counter.h"
#include "../core/protocol.h"
#include "../platform/hal.h"

#if defined(__linux__) && defined(__aarch64__)
#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t reading, has_worked;

/* Turns a trapped read into a failure. It stays installed, since Linux takes the access back when a
 * core sleeps or perf starts the PMU. */
static void on_trap(int number) {
    if (reading) { /* so no call of the C library was interrupted */
        harness_fail_machine(
            NULL, has_worked ? "the kernel took back the access to PMCCNTR_EL0 midway, as it "
                               "does when a core sleeps or perf runs"
                             : "reading PMCCNTR_EL0 traps: no kernel module has opened it");
    }
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static uint64_t read_register(void) {
    uint64_t cycles = 0;
    reading = 1;
    __asm__ volatile("isb\n mrs %0, pmccntr_el0" : "=r"(cycles) : : "memory");
    reading = 0;
    return cycles;
}

static void open_register(int core) {
    if (core == NO_CORE) {
        harness_fail_machine(
            NULL, "each core has its own count, and the program cannot pin itself to one");
    }
    struct sigaction action = {.sa_handler = on_trap};
    (void)sigaction(SIGILL, &action, NULL);
    (void)read_register();
    has_worked = 1;
    harness_say("about scope the whole core, other tasks included");
}

const struct counter harness_pmccntr = {
    .unit = CYCLES, .open = open_register, .read = read_register};
#endif
