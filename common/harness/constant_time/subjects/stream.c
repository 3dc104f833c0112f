/* The regions of a stream cipher: encryption from the key, and from each kind of context.
 *
 * The key and the message are secret, and so is all of a context that follows from the key. The
 * nonce and the lengths are public. A fixed key is part of the code, and so cannot vary: that form
 * is checked for its message alone. */
#include <stdlib.h>

#include "../../ciphers/stream.h"
#include "../driver.h"
#include "../pqv8_probe.h"

#define API ((const struct stream_api *)harness_scheme.api)

/* Runs a call as a region. It must return 0. */
#define REGION(name, input, call)                                                                  \
    do {                                                                                           \
        pqv8_ct_begin(name, input);                                                                \
        const int status = (call);                                                                 \
        pqv8_ct_end();                                                                             \
        pqv8_ct_expect_success(name, status);                                                      \
    } while (0)

/* The adapter points to this in place of the harness's kind. Nothing here reads it. */
const struct kind {
    char unused;
} harness_stream_kind = {0};

enum { LONG_BYTES = 515 };

static uint8_t *key, *nonce, *message, *out, *context;

static void run_with_context(size_t bytes, const char *input) {
    REGION("set-key", input, API->set_key(context, key));
    REGION("set-nonce", input, API->context.set_nonce(context, nonce));
    REGION("block", input, API->context.block(out, context));
    REGION("xor-context", input, API->context.xor_stream(out, message, bytes, context));
}

static void run_with_fixed_key(size_t bytes, const char *input) {
    pqv8_ct_expect_success("fixed-set-nonce", API->fixed.set_nonce(context, nonce));
    REGION("fixed-xor", input, API->fixed.xor_stream(out, message, bytes, context));
}

static void run_length(size_t bytes, const char *input) {
    pqv8_probe_secret(key, API->key_bytes);
    pqv8_probe_secret(message, bytes);
    pqv8_probe_public(nonce, API->nonce_bytes);
    if (API->counter_bytes != 0) { /* so that it is far from wrapping */
        nonce[API->counter_bytes - 1] = 0;
    }
    REGION("xor", input, API->xor_stream(out, message, bytes, nonce, key));
    if (API->keystream != NULL) {
        REGION("keystream", input, API->keystream(out, bytes, nonce, key));
    }
    if (API->context.bytes != 0) {
        run_with_context(bytes, input);
    }
    if (API->fixed.bytes != 0) {
        run_with_fixed_key(bytes, input);
    }
}

void pqv8_ct_run_regions(uint64_t secret) {
    uint8_t **const buffers[] = {&key, &nonce, &message, &out, &context};
    const size_t size = LONG_BYTES + API->key_bytes + API->nonce_bytes + API->context.bytes +
                        API->fixed.bytes; /* enough for any */

    (void)secret;
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++) {
        *buffers[i] = pqv8_ct_allocate(size);
    }
    run_length(67, "");
    run_length(0, "empty message");
    run_length(LONG_BYTES, "long message");
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++) {
        free(*buffers[i]);
    }
}
