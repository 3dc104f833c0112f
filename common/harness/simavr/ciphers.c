/* Gives ../ciphers a table like the adapter's, whose functions call those in the chip. */
#include "ciphers.h"

#include "../ciphers/aead.h"
#include "../ciphers/stream.h"
#include "../core/kind.h"
#include "chip.h"

static struct kind kind;
static union {
    struct aead_api aead;
    struct stream_api stream;
} api;
static uint16_t chips_api; /* the address of the adapter's table, whose members are words */

const struct scheme harness_scheme = {.kind = &kind, .api = &api};

#define IN_CHIP(member)                                                                            \
    harness_chip_word(                                                                             \
        (uint16_t)(chips_api + 2 * ((uintptr_t)&(member) - (uintptr_t)&api) / sizeof(void *)))
#define CALL(name, member, ...)                                                                    \
    harness_chip_call(name, IN_CHIP(member), (struct argument[MAX_ARGUMENTS]){__VA_ARGS__})
#define TAKE_SIZE(member) (member) = IN_CHIP(member)
#define TAKE_FUNCTION(member, proxy) (member) = IN_CHIP(member) == 0 ? NULL : (proxy)

/* Authenticated ciphers */

#define AEAD (api.aead)
#define KEY_CACHE(access, bytes) access("key cache", bytes, AEAD.key_cache_bytes)
#define PREFIX_CACHE(access, bytes) access("prefix cache", bytes, AEAD.prefix_cache_bytes)
#define AD INPUT("associated data", ad, adlen)
#define SEALED OUTPUT("ciphertext", c, mlen + AEAD.tag_bytes)
#define OPENED OUTPUT("decrypted message", m, saturating_sub(clen, AEAD.tag_bytes))
#define AEAD_NONCE INPUT("nonce", npub, AEAD.nonce_bytes)
#define NONCE_END INPUT("nonce", npub, AEAD.nonce_bytes - AEAD.prefix_bytes)

static int encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                   unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                   const unsigned char *nsec, const unsigned char *npub, const unsigned char *k) {
    (void)nsec;
    return CALL("encrypt", AEAD.encrypt, SEALED, OUTPUT("length", clen, sizeof *clen),
                INPUT("message", m, mlen), LONG_LONG(mlen), AD, LONG_LONG(adlen), WORD(0),
                AEAD_NONCE, INPUT("key", k, AEAD.key_bytes));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): NIST's signature */
static int decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                   const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                   unsigned long long adlen, const unsigned char *npub, const unsigned char *k) {
    (void)nsec;
    return CALL("decrypt", AEAD.decrypt, OUTPUT("decrypted message", m, clen),
                OUTPUT("length", mlen, sizeof *mlen), WORD(0), INPUT("ciphertext", c, clen),
                LONG_LONG(clen), AD, LONG_LONG(adlen), AEAD_NONCE, INPUT("key", k, AEAD.key_bytes));
}

static int cache_key(uint8_t *cache, const uint8_t *k) {
    return CALL("cache-key", AEAD.cache_key, KEY_CACHE(OUTPUT, cache),
                INPUT("key", k, AEAD.key_bytes));
}

static int cache_prefix(uint8_t *cache, const uint8_t *prefix, const uint8_t *key_cache) {
    return CALL("cache-prefix", AEAD.cache_prefix, PREFIX_CACHE(OUTPUT, cache),
                INPUT("prefix", prefix, AEAD.prefix_bytes), KEY_CACHE(INPUT, key_cache));
}

static int encrypt_key_cache(uint8_t *c, const uint8_t *m, size_t mlen, const uint8_t *ad,
                             size_t adlen, const uint8_t *npub, const uint8_t *cache) {
    return CALL("encrypt-key-cache", AEAD.encrypt_key_cache, SEALED, INPUT("message", m, mlen),
                WORD(mlen), AD, WORD(adlen), AEAD_NONCE, KEY_CACHE(INPUT, cache));
}

static int decrypt_key_cache(uint8_t *m, const uint8_t *c, size_t clen, const uint8_t *ad,
                             size_t adlen, const uint8_t *npub, const uint8_t *cache) {
    return CALL("decrypt-key-cache", AEAD.decrypt_key_cache, OPENED, INPUT("ciphertext", c, clen),
                WORD(clen), AD, WORD(adlen), AEAD_NONCE, KEY_CACHE(INPUT, cache));
}

static int encrypt_prefix_cache(uint8_t *c, const uint8_t *m, size_t mlen, const uint8_t *ad,
                                size_t adlen, const uint8_t *npub, const uint8_t *cache) {
    return CALL("encrypt-prefix-cache", AEAD.encrypt_prefix_cache, SEALED,
                INPUT("message", m, mlen), WORD(mlen), AD, WORD(adlen), NONCE_END,
                PREFIX_CACHE(INPUT, cache));
}

static int decrypt_prefix_cache(uint8_t *m, const uint8_t *c, size_t clen, const uint8_t *ad,
                                size_t adlen, const uint8_t *npub, const uint8_t *cache) {
    return CALL("decrypt-prefix-cache", AEAD.decrypt_prefix_cache, OPENED,
                INPUT("ciphertext", c, clen), WORD(clen), AD, WORD(adlen), NONCE_END,
                PREFIX_CACHE(INPUT, cache));
}

static int permute_short(uint8_t *state, const uint8_t *cache) {
    return CALL("permute-short", AEAD.permute_short, OUTPUT("state", state, AEAD.state_bytes),
                KEY_CACHE(INPUT, cache));
}

static int permute_long(uint8_t *state, const uint8_t *cache) {
    return CALL("permute-long", AEAD.permute_long, OUTPUT("state", state, AEAD.state_bytes),
                KEY_CACHE(INPUT, cache));
}

static void adopt_aead(void) {
    kind = harness_aead_kind;
    TAKE_SIZE(AEAD.key_bytes);
    TAKE_SIZE(AEAD.nonce_bytes);
    TAKE_SIZE(AEAD.tag_bytes);
    TAKE_SIZE(AEAD.key_cache_bytes);
    TAKE_SIZE(AEAD.prefix_bytes);
    TAKE_SIZE(AEAD.prefix_cache_bytes);
    TAKE_SIZE(AEAD.state_bytes);
    TAKE_FUNCTION(AEAD.encrypt, encrypt);
    TAKE_FUNCTION(AEAD.decrypt, decrypt);
    TAKE_FUNCTION(AEAD.cache_key, cache_key);
    TAKE_FUNCTION(AEAD.cache_prefix, cache_prefix);
    TAKE_FUNCTION(AEAD.encrypt_key_cache, encrypt_key_cache);
    TAKE_FUNCTION(AEAD.decrypt_key_cache, decrypt_key_cache);
    TAKE_FUNCTION(AEAD.encrypt_prefix_cache, encrypt_prefix_cache);
    TAKE_FUNCTION(AEAD.decrypt_prefix_cache, decrypt_prefix_cache);
    TAKE_FUNCTION(AEAD.permute_short, permute_short);
    TAKE_FUNCTION(AEAD.permute_long, permute_long);
}

/* Stream ciphers */

#define STREAM (api.stream)
#define STREAM_KEY INPUT("key", k, STREAM.key_bytes)
#define STREAM_NONCE INPUT("nonce", n, STREAM.nonce_bytes)
#define TEXTS OUTPUT("ciphertext", c, mlen), INPUT("message", m, mlen)
#define ONE_BLOCK OUTPUT("block", out, STREAM.nonce_bytes)
#define CONTEXT(access, form) access("context", context, STREAM.form.bytes)

static int xor_stream(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                      const unsigned char *n, const unsigned char *k) {
    return CALL("xor", STREAM.xor_stream, TEXTS, LONG_LONG(mlen), STREAM_NONCE, STREAM_KEY);
}

static int keystream(unsigned char *c, unsigned long long clen, const unsigned char *n,
                     const unsigned char *k) {
    return CALL("crypto_stream", STREAM.keystream, OUTPUT("keystream", c, clen), LONG_LONG(clen),
                STREAM_NONCE, STREAM_KEY);
}

static int set_key(uint8_t *context, const uint8_t *k) {
    return CALL("set-key", STREAM.set_key, CONTEXT(OUTPUT, context), STREAM_KEY);
}

static int set_nonce(uint8_t *context, const uint8_t *n) {
    return CALL("set-nonce", STREAM.context.set_nonce, CONTEXT(OUTPUT, context), STREAM_NONCE);
}

static int xor_context(uint8_t *c, const uint8_t *m, size_t mlen, uint8_t *context) {
    return CALL("xor-context", STREAM.context.xor_stream, TEXTS, WORD(mlen),
                CONTEXT(OUTPUT, context));
}

static int block(uint8_t *out, const uint8_t *context) {
    return CALL("block", STREAM.context.block, ONE_BLOCK, CONTEXT(INPUT, context));
}

static int fixed_set_nonce(uint8_t *context, const uint8_t *n) {
    return CALL("fixed-set-nonce", STREAM.fixed.set_nonce, CONTEXT(OUTPUT, fixed), STREAM_NONCE);
}

static int fixed_xor(uint8_t *c, const uint8_t *m, size_t mlen, uint8_t *context) {
    return CALL("fixed-xor", STREAM.fixed.xor_stream, TEXTS, WORD(mlen), CONTEXT(OUTPUT, fixed));
}

static int fixed_block(uint8_t *out, const uint8_t *context) {
    return CALL("fixed-block", STREAM.fixed.block, ONE_BLOCK, CONTEXT(INPUT, fixed));
}

static void adopt_stream(void) {
    kind = harness_stream_kind;
    TAKE_SIZE(STREAM.key_bytes);
    TAKE_SIZE(STREAM.nonce_bytes);
    TAKE_SIZE(STREAM.counter_bytes);
    TAKE_SIZE(STREAM.context.bytes);
    TAKE_SIZE(STREAM.fixed.bytes);
    STREAM.fixed_key = harness_chip_memory(IN_CHIP(STREAM.fixed_key));
    TAKE_FUNCTION(STREAM.xor_stream, xor_stream);
    TAKE_FUNCTION(STREAM.keystream, keystream);
    TAKE_FUNCTION(STREAM.set_key, set_key);
    TAKE_FUNCTION(STREAM.context.set_nonce, set_nonce);
    TAKE_FUNCTION(STREAM.context.xor_stream, xor_context);
    TAKE_FUNCTION(STREAM.context.block, block);
    TAKE_FUNCTION(STREAM.fixed.set_nonce, fixed_set_nonce);
    TAKE_FUNCTION(STREAM.fixed.xor_stream, fixed_xor);
    TAKE_FUNCTION(STREAM.fixed.block, fixed_block);
}

void harness_adopt_chips_scheme(void) {
    const uint16_t scheme = harness_chip_about(FIRMWARE_SCHEME);
    chips_api = harness_chip_word(scheme + 2);
    if (harness_chip_word(scheme) == harness_chip_about(FIRMWARE_AEAD_KIND)) {
        adopt_aead();
    } else {
        adopt_stream();
    }
}
