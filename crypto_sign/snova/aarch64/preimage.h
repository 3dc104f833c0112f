/* Signing, whatever form the key has. */
#ifndef SNOVA_PREIMAGE_H
#define SNOVA_PREIMAGE_H

#include "signing_key.h"

/* Does snova_sign with a key that is open, and the `fix_vinegar` for its form. The caller burns the
 * stack. */
#define snova_find_preimage SNOVA_NAMESPACE(find_preimage)
int snova_find_preimage(uint8_t *packed_u, const snova_signing_key *key,
                        snova_vinegar_fixer *fix_vinegar, const uint8_t *secret_seed,
                        const uint8_t *target, const uint8_t *digest, const uint8_t *salt,
                        snova_depth *depth);

#endif
