/* The regions of a signature scheme: two key pairs, and each way to sign with each length of
 * message. */
#include <stdlib.h>

#include "../../kinds/sign.h"
#include "../driver.h"
#include "../pqv8_probe.h"

#define SHORT_BYTES 59
#define LONG_BYTES 66000 /* more than a 16-bit length holds */

/* The adapter points to this in place of the harness's kind. Nothing here reads it. */
const struct kind {
    char unused;
} harness_sign_kind = {0};

struct signer {
    const char *operation;
    int (*sign)(uint8_t *out, size_t *outlen, const uint8_t *m, size_t mlen, const uint8_t *sk);
    uint8_t *out;
    const uint8_t *message, *sk;
};

/* Signs the start of the message, if the implementation has this entry point. */
static void sign(const struct signer *signer, size_t length, const char *input) {
    size_t written = 0;

    if (signer->sign == NULL) {
        return;
    }
    pqv8_ct_set_public_randomness(pqv8_ct_reveals.other_public);
    pqv8_ct_begin(signer->operation, input);
    const int status = signer->sign(signer->out, &written, signer->message, length, signer->sk);
    pqv8_ct_end();
    pqv8_ct_expect_success(signer->operation, status);
}

/* Prepares the secret key, if the implementation can. Whatever that draws is secret, and so is all
 * that it derives from a secret: nothing of the result is declassified here. */
static void prepare(const struct prepared_api *api, uint8_t *psk, const uint8_t *sk,
                    const char *input) {
    if (api == NULL) {
        return;
    }
    pqv8_ct_set_public_randomness(0);
    pqv8_ct_begin("prepare-sk", input);
    const int status = api->prepare_sk(psk, sk);
    pqv8_ct_end();
    pqv8_ct_expect_success("prepare-sk", status);
}

void pqv8_ct_run_regions(uint64_t secret) {
    const struct sign_api *api = harness_scheme.api;
    const struct pqv8_ct_keys keys = {api->keypair, api->public_key_bytes, api->secret_key_bytes,
                                      pqv8_ct_allocate(api->public_key_bytes),
                                      pqv8_ct_allocate(api->secret_key_bytes)};
    uint8_t *message = pqv8_ct_allocate(LONG_BYTES);
    uint8_t *out = pqv8_ct_allocate(api->signature_bytes + LONG_BYTES);
    const struct signer attached = {"sign", api->sign, out, message, keys.sk};
    const struct signer detached = {"detached-sign", api->signature, out, message, keys.sk};
    uint8_t *psk = api->prepared ? pqv8_ct_allocate(api->prepared->secret_key_bytes) : NULL;
    const struct signer prepared = {
        "sign-prepared", api->prepared ? api->prepared->signature : NULL, out, message, psk};

    (void)secret;
    /* The `retrying-secrets` of META.yml files hold for these two calls with these very inputs. */
    pqv8_probe_public(message, SHORT_BYTES);
    pqv8_ct_make_keys(&keys, "");
    pqv8_ct_mark_inputs();
    sign(&attached, SHORT_BYTES, "");
    if (api->prepared != NULL) { /* with the same inputs, so that the same secrets retry */
        prepare(api->prepared, psk, keys.sk, "");
        pqv8_ct_return_to_mark();
        sign(&prepared, SHORT_BYTES, "");
    }

    pqv8_probe_public(message, LONG_BYTES);
    sign(&detached, SHORT_BYTES, "");
    sign(&attached, 0, "empty message");
    sign(&detached, LONG_BYTES, "long message");
    pqv8_ct_make_keys(&keys, "second key");
    prepare(api->prepared, psk, keys.sk, "second key"); /* before a signer declassifies any of it */
    sign(&attached, LONG_BYTES, "long message");
    sign(&detached, 0, "empty message");
    sign(&prepared, 0, "empty message");
    sign(&prepared, LONG_BYTES, "long message");

    free(keys.pk);
    free(keys.sk);
    free(psk);
    free(message);
    free(out);
}
