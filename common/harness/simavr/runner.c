/* What takes the place of core/call.c, core/loops.c and counters/ when the scheme is in a chip.
 * The variable PQV8_FIRMWARE names the chip's program. */
#include <stdlib.h>
#include <string.h>

#include "../core/call.h"
#include "../core/measure.h"
#include "../core/protocol.h"
#include "chip.h"
#include "ciphers.h"

static void start_heap(void) {}

static size_t stop_heap(void) {
    return harness_chip_memory_use().heap;
}

/* Starts the chip, and calls `run`. The usual stack is large enough, since no scheme runs there. */
int harness_call_on_large_stack(int (*run)(void)) {
    static const struct heap_meter meter = {start_heap, stop_heap};
    const char *firmware = getenv("PQV8_FIRMWARE");
    if (firmware == NULL) {
        harness_fail_machine(NULL, "PQV8_FIRMWARE names no program");
    }
    harness_chip_start(firmware);
    harness_adopt_chips_scheme();
    harness_heap_meter = &meter;
    return run();
}

void harness_stack_prepare(void) {}

size_t harness_stack_use(int (*run)(void), int *status) {
    *status = run();
    return harness_chip_memory_use().stack;
}

int harness_call_aligned(int (*run)(void)) {
    return run();
}

/* Calls `run` with the chip's buffers at a new place, so that code fails which forgets the carry
 * into an address's high byte. The chip checks the registers of every call by itself. */
int harness_call_checking_registers(const char *operation, int (*run)(void)) {
    static uint8_t shift;
    (void)operation;
    shift += 157; /* odd, and near 256 over the golden ratio */
    harness_chip_shift(shift);
    const int status = run();
    harness_chip_shift(0);
    return status;
}

const struct counter *harness_find_counter(const char *name) {
    static const struct counter cycles = {.unit = SIMULATED_CYCLES, .read = harness_chip_cycles};
    if (strcmp(name, "simavr") != 0) {
        harness_fail_machine(NULL, "a simulated AVR has no counter but simavr");
    }
    return &cycles;
}

void harness_loop_empty(uint64_t iterations) {
    (void)harness_chip_call("the harness's loop", harness_chip_about(FIRMWARE_LOOP),
                            (struct argument[MAX_ARGUMENTS]){WORD(iterations)});
}

/* The other loops tell a real core from an emulator, which is never asked of a simulator. */
void harness_loop_idle(uint64_t iterations) {
    harness_loop_empty(iterations);
}

void harness_loop_multiply(uint64_t iterations) {
    harness_loop_empty(iterations);
}

void harness_loop_estimate(uint64_t iterations) {
    harness_loop_empty(iterations);
}
