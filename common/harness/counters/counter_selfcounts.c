/* Cycles and instructions on macOS without root. They include the kernel's work for the thread. */
#include "../core/counter.h"
#include "../core/protocol.h"

#ifdef __APPLE__
#include <string.h>

#include "../platform/selfcounts.h"

static struct selfcounts latest;

static uint64_t read_cycles(void) {
    int error = harness_selfcounts(IN_TOTAL, &latest, 1);
    if (error != 0) {
        harness_give_up("it needs version 12.4 or later on a real Mac, not a virtual machine",
                        "macOS gives no counts (%s)", strerror(error));
    }
    return latest.cycles;
}

static uint64_t instructions(void) {
    return latest.instructions;
}

static void open_counts(void) {
    if (read_cycles() == 0) {
        harness_give_up("use a real Mac",
                        "the counter reads zero, as it does in a virtual machine");
    }
    harness_say("about scope user and kernel mode");
}

const struct counter harness_thread_selfcounts = {.name = "thread_selfcounts",
                                                  .unit = CYCLES,
                                                  .open = open_counts,
                                                  .read = read_cycles,
                                                  .instructions = instructions};
#else
static void refuse(void) {
    harness_fail_as(FAULT_UNSUPPORTED, NULL, "it exists only on macOS");
}

const struct counter harness_thread_selfcounts = {
    .name = "thread_selfcounts", .unit = CYCLES, .open = refuse};
#endif
