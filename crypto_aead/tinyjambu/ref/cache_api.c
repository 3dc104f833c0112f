/* The key cache and the prefix cache: a context, saved between the stages of the initialisation. */
#include <string.h>

#include "mode.h"

int crypto_aead_cache_key(uint8_t *cache, const uint8_t *k) {
    tinyjambu_context context;

    tinyjambu_absorb_key(&context, k);
    memcpy(cache, &context, sizeof context);
    tinyjambu_wipe(&context);
    return 0;
}

int crypto_aead_encrypt_key_cache(uint8_t *out, const uint8_t *in, size_t in_bytes,
                                  const uint8_t *ad, size_t ad_bytes, const uint8_t *npub,
                                  const uint8_t *cache) {
    tinyjambu_context context;

    memcpy(&context, cache, sizeof context);
    tinyjambu_absorb_prefix(&context, npub);
    const int status =
        tinyjambu_encrypt(&context, out, in, in_bytes, ad, ad_bytes, npub + CRYPTO_PREFIXBYTES);
    tinyjambu_wipe(&context);
    return status;
}

int crypto_aead_decrypt_key_cache(uint8_t *out, const uint8_t *in, size_t in_bytes,
                                  const uint8_t *ad, size_t ad_bytes, const uint8_t *npub,
                                  const uint8_t *cache) {
    tinyjambu_context context;

    memcpy(&context, cache, sizeof context);
    tinyjambu_absorb_prefix(&context, npub);
    const int status =
        tinyjambu_decrypt(&context, out, in, in_bytes, ad, ad_bytes, npub + CRYPTO_PREFIXBYTES);
    tinyjambu_wipe(&context);
    return status;
}

int crypto_aead_cache_prefix(uint8_t *cache, const uint8_t *prefix, const uint8_t *key_cache) {
    tinyjambu_context context;

    memcpy(&context, key_cache, sizeof context);
    tinyjambu_absorb_prefix(&context, prefix);
    memcpy(cache, &context, sizeof context);
    tinyjambu_wipe(&context);
    return 0;
}

int crypto_aead_encrypt_prefix_cache(uint8_t *out, const uint8_t *in, size_t in_bytes,
                                     const uint8_t *ad, size_t ad_bytes, const uint8_t *suffix,
                                     const uint8_t *cache) {
    tinyjambu_context context;

    memcpy(&context, cache, sizeof context);
    const int status = tinyjambu_encrypt(&context, out, in, in_bytes, ad, ad_bytes, suffix);
    tinyjambu_wipe(&context);
    return status;
}

int crypto_aead_decrypt_prefix_cache(uint8_t *out, const uint8_t *in, size_t in_bytes,
                                     const uint8_t *ad, size_t ad_bytes, const uint8_t *suffix,
                                     const uint8_t *cache) {
    tinyjambu_context context;

    memcpy(&context, cache, sizeof context);
    const int status = tinyjambu_decrypt(&context, out, in, in_bytes, ad, ad_bytes, suffix);
    tinyjambu_wipe(&context);
    return status;
}
