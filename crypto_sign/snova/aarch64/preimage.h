/* The part of sign.c that a prepared key shares. */
#ifndef SNOVA_PREIMAGE_H
#define SNOVA_PREIMAGE_H

#include "signing_key.h"

/* snova_fix_vinegar, or its like for another form of the key. */
typedef void snova_vinegar_fixer(snova_forms *forms, const snova_signing_key *key,
                                 const uint8_t *vinegar, snova_depth *depth);

/* Does snova_sign with a key that is open, and the `fix_vinegar` for its form. The caller burns the
 * stack. */
#define snova_find_preimage SNOVA_NAMESPACE(find_preimage)
int snova_find_preimage(uint8_t *packed_u, const snova_signing_key *key,
                        snova_vinegar_fixer *fix_vinegar, const uint8_t *secret_seed,
                        const uint8_t *target, const uint8_t *digest, const uint8_t *salt,
                        snova_depth *depth);

#endif
