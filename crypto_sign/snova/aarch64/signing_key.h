/* A secret key as the signer uses it. signing_key_seed.c and signing_key_expanded.c each give these
 * functions for one format. */
#ifndef SNOVA_SIGNING_KEY_H
#define SNOVA_SIGNING_KEY_H

#include "coefficients.h"
#include "oil_space.h"

typedef struct {
    snova_oil_space t;   /* Secret. */
    const uint8_t *body; /* of an expanded or a prepared key */
#if !SNOVA_EXPANDED_KEY
    snova_stream stream;
#endif
} snova_signing_key;

/* Reads or derives T, and keeps what gives the matrices later. */
#define snova_signing_key_open SNOVA_NAMESPACE(signing_key_open)
void snova_signing_key_open(snova_signing_key *key, const uint8_t *sk);

/* Returns the key's public coefficients: constants, or `storage` filled in. */
#define snova_signing_key_coefficients SNOVA_NAMESPACE(signing_key_coefficients)
const snova_coefficients *snova_signing_key_coefficients(snova_coefficients *storage,
                                                         const snova_signing_key *key,
                                                         snova_depth *depth);

/* Substitutes the vinegar into the central map. `vinegar` is v rows of X_ROW_BYTES(r) bytes, and
 * SLACK. */
#define snova_fix_vinegar SNOVA_NAMESPACE(fix_vinegar)
void snova_fix_vinegar(snova_forms *forms, const snova_signing_key *key, const uint8_t *vinegar,
                       snova_depth *depth);

#endif
