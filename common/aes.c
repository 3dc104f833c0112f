/* PQClean's AES functions: the same two modes for each key size. */
#include "aes.h"

#include <string.h>

#include "hashing_hooks.h"
#include "rijndael.h"
#include "secret.h"

static void expand(pqv8_rijndael_key *expanded, const uint8_t *key, size_t key_bytes) {
    PQV8_HASHING_ENTER();
    PQV8_COMMON(rijndael_expand)(expanded, key, key_bytes);
    PQV8_HASHING_LEAVE();
}

static void ecb(uint8_t *out, const uint8_t *in, size_t blocks, const pqv8_rijndael_key *key) {
    PQV8_HASHING_ENTER();
    PQV8_COMMON(rijndael_encrypt)(out, in, blocks, key);
    PQV8_HASHING_LEAVE();
}

static inline void write_counter(uint8_t *block, const uint8_t *nonce, size_t counter) {
    uint32_t big_endian = __builtin_bswap32((uint32_t)counter);
    memcpy(block, nonce, AESCTR_NONCEBYTES);
    memcpy(block + AESCTR_NONCEBYTES, &big_endian, sizeof big_endian);
}

/* Writes `size` bytes of the key stream, from counter 0 on. */
static void ctr(uint8_t *out, size_t size, const uint8_t *iv, const pqv8_rijndael_key *key) {
    PQV8_HASHING_ENTER();
    const size_t blocks = size / AES_BLOCKBYTES;
    const size_t rest = size % AES_BLOCKBYTES;
    uint8_t last[AES_BLOCKBYTES]; /* It also keeps the nonce, which `out` may overlap. */
    write_counter(last, iv, blocks);
    for (size_t i = 0; i < blocks; i++) {
        write_counter(out + i * AES_BLOCKBYTES, last, i);
    }
    PQV8_COMMON(rijndael_encrypt)(out, out, blocks, key);
    if (rest > 0) {
        PQV8_COMMON(rijndael_encrypt)(last, last, 1, key);
        memcpy(out + blocks * AES_BLOCKBYTES, last, rest);
    }
    pqv8_wipe(last, sizeof last);
    PQV8_HASHING_LEAVE();
}

static void release(pqv8_rijndael_key *key) {
    PQV8_HASHING_ENTER();
    pqv8_wipe(key, sizeof *key);
    PQV8_HASHING_LEAVE();
}

#define DEFINE_AES(bits)                                                                           \
    void aes##bits##_ecb_keyexp(aes##bits##ctx *ctx, const uint8_t *key) {                         \
        expand(&ctx->key, key, AES##bits##_KEYBYTES);                                              \
    }                                                                                              \
    void aes##bits##_ctr_keyexp(aes##bits##ctx *ctx, const uint8_t *key) {                         \
        expand(&ctx->key, key, AES##bits##_KEYBYTES);                                              \
    }                                                                                              \
    void aes##bits##_ecb(uint8_t *out, const uint8_t *in, size_t nblocks,                          \
                         const aes##bits##ctx *ctx) {                                              \
        ecb(out, in, nblocks, &ctx->key);                                                          \
    }                                                                                              \
    void aes##bits##_ctr(uint8_t *out, size_t outlen, const uint8_t *iv,                           \
                         const aes##bits##ctx *ctx) {                                              \
        ctr(out, outlen, iv, &ctx->key);                                                           \
    }                                                                                              \
    void aes##bits##_ctx_release(aes##bits##ctx *ctx) {                                            \
        release(&ctx->key);                                                                        \
    }

DEFINE_AES(128)
DEFINE_AES(192)
DEFINE_AES(256)
