/* The regions of a signature scheme: keypair, and sign with that key. */
#include <stdlib.h>

#include "../../kinds/sign.h"
#include "../driver.h"
#include "../pqv8_probe.h"

#define MESSAGE_BYTES 59

/* The adapter points to this in place of the harness's kind. Nothing here reads it. */
const struct kind {
    char unused;
} harness_sign_kind = {0};

static uint8_t *allocate(size_t size) {
    uint8_t *memory = calloc(size, 1);

    if (memory == NULL) {
        pqv8_ct_fail("out of memory");
    }
    return memory;
}

static void expect_success(int status, const char *message) {
    /* The caller is told whether an operation failed. */
    pqv8_ct_declassify(&status, sizeof status);
    if (status != 0) {
        pqv8_ct_fail(message);
    }
}

void pqv8_ct_run_regions(size_t keypair_public, size_t sign_public) {
    const struct sign_api *api = harness_scheme.api;
    uint8_t *pk = allocate(api->public_key_bytes);
    uint8_t *sk = allocate(api->secret_key_bytes);
    uint8_t *sm = allocate(api->signature_bytes + MESSAGE_BYTES);
    uint8_t message[MESSAGE_BYTES];
    size_t smlen = 0;

    pqv8_probe_public(message, sizeof message);

    pqv8_ct_set_public_randomness(keypair_public);
    pqv8_ct_begin("keypair");
    int status = api->keypair(pk, sk);
    pqv8_ct_end();
    expect_success(status, "keypair returned an error");

    pqv8_ct_set_public_randomness(sign_public);
    pqv8_ct_begin("sign");
    status = api->sign(sm, &smlen, message, sizeof message, sk);
    pqv8_ct_end();
    expect_success(status, "sign returned an error");

    free(pk);
    free(sk);
    free(sm);
}
