/* SUPERCOP's API, over a context on the stack. */
#include <string.h>

#include "api.h"
#include "cham_counter.h"
#include "secret.h"

int crypto_stream_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                      const unsigned char *n, const unsigned char *k) {
    const size_t bytes = (size_t)mlen;
    uint8_t ctx[CRYPTO_CONTEXTBYTES];

    if (bytes != mlen) {
        return -1;
    }
    crypto_stream_set_key(ctx, k);
    crypto_stream_set_nonce(ctx, n);
    const int status = crypto_stream_xor_context(c, m, bytes, ctx);
    pqv8_wipe(ctx, sizeof ctx);
    return status;
}

/* Encrypts zeros. It writes them after it has read n and k, so the keystream may replace those. */
int crypto_stream(unsigned char *c, unsigned long long clen, const unsigned char *n,
                  const unsigned char *k) {
    const size_t bytes = (size_t)clen;
    uint8_t ctx[CRYPTO_CONTEXTBYTES];

    if (bytes != clen || !cham_counter_lasts(n, bytes)) {
        return -1;
    }
    crypto_stream_set_key(ctx, k);
    crypto_stream_set_nonce(ctx, n);
    if (bytes != 0) { /* or c may be NULL */
        memset(c, 0, bytes);
    }
    const int status = crypto_stream_xor_context(c, c, bytes, ctx);
    pqv8_wipe(ctx, sizeof ctx);
    return status;
}
