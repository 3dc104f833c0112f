/* AES encryption (FIPS 197) behind PQClean's API, in constant time. Contexts own no memory;
 * releasing one wipes it. Buffers may have any alignment.
 *
 * Either key expansion serves both modes. ECB may work in place. CTR writes the key stream: the
 * encryptions of the 12 bytes of `iv` followed by a 32-bit big-endian counter that starts at 0. */
#ifndef PQV8_AES_H
#define PQV8_AES_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h> /* PQClean's schemes count on getting it from here. */

#include "pqv8_config.h"
#include "rijndael.h"

#define AES128_KEYBYTES 16
#define AES192_KEYBYTES 24
#define AES256_KEYBYTES 32
#define AESCTR_NONCEBYTES 12
#define AES_BLOCKBYTES 16

typedef struct {
    pqv8_rijndael_key key;
} aes128ctx;

#define aes128_ecb_keyexp PQV8_COMMON(aes128_ecb_keyexp)
#define aes128_ctr_keyexp PQV8_COMMON(aes128_ctr_keyexp)
#define aes128_ecb PQV8_COMMON(aes128_ecb)
#define aes128_ctr PQV8_COMMON(aes128_ctr)
#define aes128_ctx_release PQV8_COMMON(aes128_ctx_release)
void aes128_ecb_keyexp(aes128ctx *ctx, const uint8_t *key);
void aes128_ctr_keyexp(aes128ctx *ctx, const uint8_t *key);
void aes128_ecb(uint8_t *out, const uint8_t *in, size_t nblocks, const aes128ctx *ctx);
void aes128_ctr(uint8_t *out, size_t outlen, const uint8_t *iv, const aes128ctx *ctx);
void aes128_ctx_release(aes128ctx *ctx);

typedef struct {
    pqv8_rijndael_key key;
} aes192ctx;

#define aes192_ecb_keyexp PQV8_COMMON(aes192_ecb_keyexp)
#define aes192_ctr_keyexp PQV8_COMMON(aes192_ctr_keyexp)
#define aes192_ecb PQV8_COMMON(aes192_ecb)
#define aes192_ctr PQV8_COMMON(aes192_ctr)
#define aes192_ctx_release PQV8_COMMON(aes192_ctx_release)
void aes192_ecb_keyexp(aes192ctx *ctx, const uint8_t *key);
void aes192_ctr_keyexp(aes192ctx *ctx, const uint8_t *key);
void aes192_ecb(uint8_t *out, const uint8_t *in, size_t nblocks, const aes192ctx *ctx);
void aes192_ctr(uint8_t *out, size_t outlen, const uint8_t *iv, const aes192ctx *ctx);
void aes192_ctx_release(aes192ctx *ctx);

typedef struct {
    pqv8_rijndael_key key;
} aes256ctx;

#define aes256_ecb_keyexp PQV8_COMMON(aes256_ecb_keyexp)
#define aes256_ctr_keyexp PQV8_COMMON(aes256_ctr_keyexp)
#define aes256_ecb PQV8_COMMON(aes256_ecb)
#define aes256_ctr PQV8_COMMON(aes256_ctr)
#define aes256_ctx_release PQV8_COMMON(aes256_ctx_release)
void aes256_ecb_keyexp(aes256ctx *ctx, const uint8_t *key);
void aes256_ctr_keyexp(aes256ctx *ctx, const uint8_t *key);
void aes256_ecb(uint8_t *out, const uint8_t *in, size_t nblocks, const aes256ctx *ctx);
void aes256_ctr(uint8_t *out, size_t outlen, const uint8_t *iv, const aes256ctx *ctx);
void aes256_ctx_release(aes256ctx *ctx);

#endif
