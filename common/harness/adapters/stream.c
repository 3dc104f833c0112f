/* The adapter of a stream cipher: a table of its api.h, for ciphers/stream.c. */
#include "api.h"

#include "../ciphers/stream.h"
#include "../nist/crypto_stream.h"

#if defined(PQV8_COUNTER_MODE) && !defined(CRYPTO_COUNTERBYTES)
#error "the claim counter-mode needs CRYPTO_COUNTERBYTES in api.h"
#endif
#if defined(PQV8_PREPARED_KEYS) && !defined(CRYPTO_COUNTERBYTES)
#error "a context holds a counter, so the claim prepared-keys needs CRYPTO_COUNTERBYTES in api.h"
#endif
#if defined(PQV8_FIXED_KEY) && !defined(PQV8_PREPARED_KEYS)
#error "the claim fixed-key needs the claim prepared-keys"
#endif

#ifdef PQV8_FIXED_KEY
#include "fixed_key.h"

static const uint8_t harness_fixed_key[] = {CRYPTO_FIXEDKEY};
_Static_assert(sizeof harness_fixed_key == CRYPTO_KEYBYTES, "CRYPTO_FIXEDKEY is no key");
#endif

static const struct stream_api harness_api = {
    .key_bytes = CRYPTO_KEYBYTES,
    .nonce_bytes = CRYPTO_NONCEBYTES,
    .xor_stream = crypto_stream_xor,
#ifdef crypto_stream /* it is optional, and api.h shows it by giving it a namespace */
    .keystream = crypto_stream,
#endif
#ifdef CRYPTO_COUNTERBYTES
    .counter_bytes = CRYPTO_COUNTERBYTES,
#endif
#ifdef PQV8_PREPARED_KEYS
    .set_key = crypto_stream_set_key,
    .context = {CRYPTO_CONTEXTBYTES, crypto_stream_set_nonce, crypto_stream_xor_context,
                crypto_stream_block},
#endif
#ifdef PQV8_FIXED_KEY
    .fixed_key = harness_fixed_key,
    .fixed = {CRYPTO_FIXEDCONTEXTBYTES, crypto_stream_fixed_set_nonce, crypto_stream_fixed_xor,
              crypto_stream_fixed_block},
#endif
};

const struct scheme harness_scheme = {.kind = &harness_stream_kind, .api = &harness_api};
