/* The source of randomness. It is not namespaced, so that a program can bring its own. */
#ifndef PQV8_RANDOMBYTES_H
#define PQV8_RANDOMBYTES_H

#include <stddef.h>
#include <stdint.h>

#define PQCLEAN_randombytes randombytes

/* Fills `out` with random bytes. Returns 0 once all are written. After any other result they must
 * not be used. */
int randombytes(uint8_t *out, size_t size);

#endif
