/* The adapter of an authenticated cipher: a table of its api.h, for ciphers/aead.c. The table holds
 * the functions themselves, since on an 8-bit core a wrapper would cost over a hundred cycles. */
#include "api.h"

#include "../ciphers/aead.h"
#include "../nist/crypto_aead.h"

_Static_assert(CRYPTO_NSECBYTES == 0, "the harness passes no secret message number");

static const struct aead_api harness_api = {
    .key_bytes = CRYPTO_KEYBYTES,
    .nonce_bytes = CRYPTO_NPUBBYTES,
    .tag_bytes = CRYPTO_ABYTES,
    .encrypt = crypto_aead_encrypt,
    .decrypt = crypto_aead_decrypt,
#ifdef PQV8_PREPARED_KEYS
    .key_cache_bytes = CRYPTO_KEYCACHEBYTES,
    .cache_key = crypto_aead_cache_key,
    .encrypt_key_cache = crypto_aead_encrypt_key_cache,
    .decrypt_key_cache = crypto_aead_decrypt_key_cache,
    .prefix_bytes = CRYPTO_PREFIXBYTES,
    .prefix_cache_bytes = CRYPTO_PREFIXCACHEBYTES,
    .cache_prefix = crypto_aead_cache_prefix,
    .encrypt_prefix_cache = crypto_aead_encrypt_prefix_cache,
    .decrypt_prefix_cache = crypto_aead_decrypt_prefix_cache,
#ifdef CRYPTO_STATEBYTES
    .state_bytes = CRYPTO_STATEBYTES,
    .permute_short = crypto_aead_permute_short,
    .permute_long = crypto_aead_permute_long,
#endif
#endif
};

const struct scheme harness_scheme = {.kind = &harness_aead_kind, .api = &harness_api};
