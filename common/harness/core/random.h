/* The harness's randombytes, and the generators behind it. All are predictable: none makes keys
 * for real use. */
#ifndef HARNESS_RANDOM_H
#define HARNESS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

#define NIST_SEED_BYTES 48

int randombytes(uint8_t *out, size_t size);
/* Its name in PQClean's own randombytes.h. */
int PQCLEAN_randombytes(uint8_t *out, size_t size);
/* NIST's call to seed the generator. It does nothing: the harness chooses the seeds. */
void randombytes_init(unsigned char *entropy, unsigned char *personalization, int strength);

/* Each harness_use_ function selects the generator for the calls that follow. */
void harness_use_generator(int (*generator)(uint8_t *out, size_t size));
/* About two instructions a byte, so that timings show the scheme and not its generator. */
void harness_use_seeded(uint64_t seed, uint64_t round, uint64_t step);
/* SURF, as in mupq's test vectors: one stream, from its start. */
void harness_use_surf(void);
/* NIST's AES-256 CTR_DRBG. The outer one gives the seed and message of each known-answer record,
 * and goes on where it stopped; the other starts afresh from a record's seed. */
void harness_use_nist_outer(void);
void harness_use_nist(const uint8_t seed[NIST_SEED_BYTES]);
/* The bytes drawn since the last harness_use_nist. */
size_t harness_nist_drawn(void);

/* A generator that always fails; and the check that an operation which met it failed too. */
void harness_use_failing(void);
void harness_expect_failure_passed_on(const char *operation, int status);

#endif
