/* Cycles and instructions on macOS without root. They include the kernel's work for the thread. */
#include "counter.h"
#include "protocol.h"

#ifdef __APPLE__
#include <string.h>

#include "selfcounts.h"

static struct selfcounts latest;

static uint64_t read_cycles(void) {
    int error = harness_selfcounts(IN_TOTAL, &latest, 1);
    if (error != 0) {
        harness_give_up("macOS gives no counts (%s); it needs version 12.4 or later on a real Mac, "
                        "not a virtual machine",
                        strerror(error));
    }
    return latest.cycles;
}

static uint64_t instructions(void) {
    return latest.instructions;
}

static void open_counts(void) {
    if (read_cycles() == 0) {
        harness_give_up("the counter reads zero, as it does in a virtual machine; use a real Mac");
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
    harness_give_up("it exists only on macOS");
}

const struct counter harness_thread_selfcounts = {
    .name = "thread_selfcounts", .unit = CYCLES, .open = refuse};
#endif
