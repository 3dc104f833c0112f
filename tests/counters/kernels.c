/* Probes for the simulated core, on which a multiplying loop costs 16 cycles an iteration. */
#include "../../common/harness/constant_time/pqv8_probe.h"
#include "../../common/harness/core/measure.h"

static char memory[8];

static void brief(void) {
    harness_loop_multiply(1000); /* set-up */
    PQV8_PROBE_TIME(memory, harness_loop_multiply(3));
}

static void once(void) {
    PQV8_PROBE_TIME_ONCE(memory, harness_loop_multiply(3));
}

static void unmarked(void) {
    harness_loop_multiply(1);
    pqv8_probe_secret(memory, sizeof memory);
    harness_loop_multiply(2);
}

PQV8_PROBES(PQV8_PROBE(brief), PQV8_PROBE(once), PQV8_PROBE(unmarked));
