/* Cycles and instructions on macOS without root. They include the thread's kernel mode. */
#include "../core/counter.h"
#include "../core/protocol.h"
#include "../platform/os.h"

#ifdef __APPLE__
#include <string.h>

static struct selfcounts latest;

static uint64_t read_cycles(void) {
    int error = harness_selfcounts(IN_TOTAL, &latest, 1);
    if (error != 0) {
        harness_fail_machine("it needs version 12.4 or later on a real Mac, not a virtual machine",
                             "macOS gives no counts (%s)", strerror(error));
    }
    return latest.cycles;
}

static uint64_t instructions(void) {
    return latest.instructions;
}

static void open_counts(int core) {
    (void)core;
    if (read_cycles() == 0) {
        harness_fail_machine("use a real Mac",
                             "the counter reads zero, as it does in a virtual machine");
    }
    harness_say("about scope user and kernel mode");
}

const struct counter harness_thread_selfcounts = {
    .unit = CYCLES, .open = open_counts, .read = read_cycles, .instructions = instructions};
#endif
