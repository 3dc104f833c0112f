/* The regions of --kernels: one for each probe. */
#include "../driver.h"
#include "../pqv8_probe.h"

void pqv8_probe_output(const void *memory, size_t size) {
    (void)size;
    pqv8_probe_keep(memory);
}

/* Lets a timed statement run once. */
long pqv8_probe_next_(const void *result, int may_repeat) {
    static long calls = -1;

    (void)may_repeat;
    pqv8_probe_keep(result);
    calls = -calls;
    return calls;
}

void pqv8_ct_run_regions(uint64_t secret) {
    (void)secret;
    for (const struct pqv8_probe *probe = pqv8_probes; probe->run != NULL; probe++) {
        pqv8_ct_begin(probe->name, "");
        probe->run();
        pqv8_ct_end();
    }
}
