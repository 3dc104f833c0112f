/* The regions of --kernels: one for each probe. */
#include "../driver.h"
#include "../pqv8_probe.h"

void pqv8_ct_run_regions(size_t keypair_public, size_t sign_public) {
    (void)keypair_public, (void)sign_public;
    for (const struct pqv8_probe *probe = pqv8_probes; probe->run != NULL; probe++) {
        pqv8_ct_begin(probe->name);
        probe->run();
        pqv8_ct_end();
    }
}
