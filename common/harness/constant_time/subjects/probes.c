/* The regions of --kernels: one for each probe. */
#include "../driver.h"
#include "../pqv8_probe.h"

void pqv8_probe_output(const void *memory, size_t size) {
    (void)size;
    pqv8_probe_keep(memory);
}

/* These two let a timed statement run once. */
long pqv8_probe_begin_(const void *result, int may_repeat) {
    (void)may_repeat;
    pqv8_probe_keep(result);
    return 1;
}

int pqv8_probe_end_(void) {
    return 0;
}

void pqv8_ct_run_regions(uint64_t secret) {
    (void)secret;
    for (const struct pqv8_probe *probe = pqv8_probes; probe->run != NULL; probe++) {
        pqv8_ct_begin(probe->name, "");
        probe->run();
        pqv8_ct_end();
    }
}
