/* The two steps of sign.c, which a prepared key takes at different times. The caller burns the
 * stack. */
#ifndef SNOVA_PREIMAGE_H
#define SNOVA_PREIMAGE_H

#include "keys.h"

/* Unpacks an expanded key, or derives one from the seeds. */
#define snova_load_key SNOVA_NAMESPACE(load_key)
void snova_load_key(snova_signing_key *key, const uint8_t *sk, snova_depth *depth);

/* Does the rest of snova_sign. */
#define snova_find_preimage SNOVA_NAMESPACE(find_preimage)
int snova_find_preimage(uint8_t *packed_u, const snova_signing_key *key, const uint8_t *secret_seed,
                        const uint8_t *target, const uint8_t *digest, const uint8_t *salt,
                        snova_depth *depth);

#endif
