/* An authenticated cipher, as its adapter gives it to aead.c. */
#ifndef HARNESS_AEAD_H
#define HARNESS_AEAD_H

#include <stddef.h>
#include <stdint.h>

#include "../core/scheme.h"

/* Encrypts or decrypts with a cache. With the prefix cache, `nonce` is what follows the prefix. */
typedef int harness_cached_call(uint8_t *out, const uint8_t *in, size_t in_bytes, const uint8_t *ad,
                                size_t ad_bytes, const uint8_t *nonce, const uint8_t *cache);

/* Every member is as wide as a pointer, so that simavr/ can read a chip's table word by word. */
struct aead_api {
    size_t key_bytes, nonce_bytes, tag_bytes;
    int (*encrypt)(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                   unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                   const unsigned char *nsec, const unsigned char *npub, const unsigned char *k);
    int (*decrypt)(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                   const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                   unsigned long long adlen, const unsigned char *npub, const unsigned char *k);

    /* The rest is zero without the claim prepared-keys. */
    size_t key_cache_bytes, prefix_bytes, prefix_cache_bytes;
    int (*cache_key)(uint8_t *cache, const uint8_t *k);
    int (*cache_prefix)(uint8_t *cache, const uint8_t *prefix, const uint8_t *key_cache);
    harness_cached_call *encrypt_key_cache, *decrypt_key_cache;
    harness_cached_call *encrypt_prefix_cache, *decrypt_prefix_cache;

    /* Optional besides: the keyed permutations alone, for papers that time those. */
    size_t state_bytes;
    int (*permute_short)(uint8_t *state, const uint8_t *key_cache);
    int (*permute_long)(uint8_t *state, const uint8_t *key_cache);
};

extern const struct kind harness_aead_kind;

#endif
