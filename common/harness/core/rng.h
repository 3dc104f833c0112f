/* The harness's randombytes, and the RNGs behind it. All are predictable: none makes keys for real
 * use. Each harness_use_ function selects the RNG for the calls that follow. */
#ifndef HARNESS_RNG_H
#define HARNESS_RNG_H

#include <stddef.h>
#include <stdint.h>

#define NIST_SEED_BYTES 48

/* Draws from the selected RNG. */
int randombytes(uint8_t *out, size_t size);

/* Selects SplitMix64, which takes about two instructions a byte, so that timings show the scheme
 * and not its RNG. */
void harness_use_seeded(uint64_t seed, uint64_t iteration, uint64_t step);
/* Selects SURF, as in mupq's test vectors: one stream, from its start. */
void harness_use_surf(void);
/* Selects the AES-256 CTR_DRBG that gives the seed and message of each of NIST's KATs. It goes on
 * where it stopped. */
void harness_use_nist_outer(void);
/* Selects a second such DRBG, started afresh from a KAT's seed. */
void harness_use_nist(const uint8_t seed[NIST_SEED_BYTES]);
/* Returns the number of bytes drawn since the last harness_use_nist. */
size_t harness_nist_drawn(void);

/* Notes where SplitMix64 and the second DRBG stand. */
void harness_rng_mark(void);
/* Takes both back there, so that they give the same bytes again. */
void harness_rng_rewind(void);

/* Selects an RNG that always fails. */
void harness_use_failing(void);
/* Fails if `operation` met that RNG and still returned 0. */
void harness_expect_rng_failure_reported(const char *operation, int status);

#endif
