/* The regions of a KEM: two key pairs, two encapsulations, and decapsulations of valid and invalid
 * ciphertexts.
 *
 * Public inputs must be the same in every trace. So all ciphertexts are made for one key pair, the
 * recipient's, whose secret key only one of the secrets gets. That one accepts a valid ciphertext
 * and all others reject it, which shows any dependence on the rejection. */
#include <stdlib.h>
#include <string.h>

#include "../../kinds/kem.h"
#include "../driver.h"
#include "../pqv8_probe.h"

/* The adapter points to this in place of the harness's kind. Nothing here reads it. */
const struct kind {
    char unused;
} harness_kem_kind = {0};

enum ciphertext { VALID, FIRST_BYTE_CHANGED, LAST_BYTE_CHANGED, RANDOM };

struct exchange {
    const struct kem_api *api;
    struct pqv8_ct_keys own, recipient;
    bool is_recipient;
    uint8_t *ct, *sent, *received;
};

static struct pqv8_ct_keys allocate_keys(const struct kem_api *api) {
    return (struct pqv8_ct_keys){api->keypair, api->public_key_bytes, api->secret_key_bytes,
                                 pqv8_ct_allocate(api->public_key_bytes),
                                 pqv8_ct_allocate(api->secret_key_bytes)};
}

/* Makes a key pair whose public seed is that of all the others. */
static void make_keys(const struct pqv8_ct_keys *keys, const char *input) {
    pqv8_ct_rewind_public();
    pqv8_ct_make_keys(keys, input);
}

/* Encapsulates to the recipient. It is a region unless `input` is NULL. */
static void encapsulate(const struct exchange *x, const char *input) {
    pqv8_ct_set_public_randomness(pqv8_ct_reveals.other_public);
    if (input != NULL) {
        pqv8_ct_begin("encaps", input);
    }
    const int status = x->api->encaps(x->ct, x->sent, x->recipient.pk);
    if (input != NULL) {
        pqv8_ct_end();
    }
    pqv8_ct_expect_success("encaps", status);
    pqv8_ct_declassify(x->ct, x->api->ciphertext_bytes);
}

/* Gives the recipient's secret key to the one secret that gets it. This and the next function are
 * not inlined: the compiler might copy a region into both arms, and its traces would then
 * differ. */
static __attribute__((noinline)) void give_recipient_its_key(const struct exchange *x) {
    if (x->is_recipient) {
        memcpy(x->own.sk, x->recipient.sk, x->own.sk_bytes);
    }
}

static __attribute__((noinline)) void expect_recipient_to_accept(const struct exchange *x,
                                                                 int status) {
    if (x->is_recipient) {
        pqv8_ct_expect_success("decaps", status);
        if (!pqv8_ct_equal(x->sent, x->received, x->api->shared_secret_bytes)) {
            pqv8_ct_fail("decaps gives another shared secret than encaps");
        }
    }
}

static void decapsulate(const struct exchange *x, enum ciphertext kind, const char *input) {
    pqv8_ct_share_secrets(true);
    encapsulate(x, NULL);
    pqv8_ct_share_secrets(false);
    x->ct[0] ^= kind == FIRST_BYTE_CHANGED;
    x->ct[x->api->ciphertext_bytes - 1] ^= kind == LAST_BYTE_CHANGED;
    if (kind == RANDOM) {
        pqv8_probe_public(x->ct, x->api->ciphertext_bytes);
    }
    give_recipient_its_key(x);

    pqv8_ct_set_public_randomness(0);
    pqv8_ct_begin("decaps", input);
    const int status = x->api->decaps(x->received, x->ct, x->own.sk);
    pqv8_ct_end();
    if (kind == VALID) {
        expect_recipient_to_accept(x, status);
    }
}

void pqv8_ct_run_regions(uint64_t secret) {
    const struct kem_api *api = harness_scheme.api;
    const struct exchange x = {.api = api,
                               .own = allocate_keys(api),
                               .recipient = allocate_keys(api),
                               .is_recipient = secret == PQV8_CT_FIRST_RANDOM_SECRET,
                               .ct = pqv8_ct_allocate(api->ciphertext_bytes),
                               .sent = pqv8_ct_allocate(api->shared_secret_bytes),
                               .received = pqv8_ct_allocate(api->shared_secret_bytes)};

    make_keys(&x.own, "");
    pqv8_ct_share_secrets(true);
    make_keys(&x.recipient, NULL);
    pqv8_ct_share_secrets(false);

    encapsulate(&x, "");
    encapsulate(&x, "second call");
    decapsulate(&x, VALID, "");
    decapsulate(&x, FIRST_BYTE_CHANGED, "first byte changed");
    decapsulate(&x, LAST_BYTE_CHANGED, "last byte changed");
    make_keys(&x.own, "second key");
    decapsulate(&x, RANDOM, "random ciphertext");
    decapsulate(&x, VALID, "second valid ciphertext");

    uint8_t *blocks[] = {x.own.pk, x.own.sk, x.recipient.pk, x.recipient.sk,
                         x.ct,     x.sent,   x.received};
    for (size_t i = 0; i < sizeof blocks / sizeof blocks[0]; i++) {
        free(blocks[i]);
    }
}
