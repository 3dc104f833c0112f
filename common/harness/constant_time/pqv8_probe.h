/* What a file of probes for `pqv8 test --ct --kernels` includes. A probe makes inputs and calls a
 * kernel. All of it is checked, so it must itself be constant-time. */
#ifndef PQV8_PROBE_H
#define PQV8_PROBE_H

#include <stddef.h>

struct pqv8_probe {
    const char *name;
    void (*run)(void);
};

/* Fills memory with bytes that differ between runs: all zeros, all ones, mostly zeros, random. */
void pqv8_probe_secret(void *memory, size_t size);
/* Fills memory with random bytes that are the same in every run. */
void pqv8_probe_public(void *memory, size_t size);
/* Makes a result count as used, so that the compiler keeps the work. */
void pqv8_probe_keep(const void *memory);

/* Once in a file: PQV8_PROBES(PQV8_PROBE(first), PQV8_PROBE(second)); */
#define PQV8_PROBE(function) {#function, function}
#define PQV8_PROBES(...) const struct pqv8_probe pqv8_probes[] = {__VA_ARGS__, {NULL, NULL}}

extern const struct pqv8_probe pqv8_probes[];

#endif
