/* SHA-2 (FIPS 180-4) behind PQClean's API. Buffers may have any alignment.
 *
 * Hash in one call; or init, pass whole blocks (64 bytes for SHA-224 and SHA-256, 128 for the
 * others) any number of times, and finalize with the rest, of any length. Contexts own no memory;
 * finalizing or releasing one wipes it. */
#ifndef PQV8_SHA2_H
#define PQV8_SHA2_H

#include <stddef.h>
#include <stdint.h>

#include "pqv8_config.h"

typedef struct {
    uint32_t words[8];
    uint64_t bytes_hashed;
} sha256ctx;

typedef struct {
    uint64_t words[8];
    uint64_t bytes_hashed;
} sha512ctx;

typedef sha256ctx sha224ctx;
typedef sha512ctx sha384ctx;

#define sha224 PQV8_COMMON(sha224)
#define sha224_inc_init PQV8_COMMON(sha224_inc_init)
#define sha224_inc_blocks PQV8_COMMON(sha224_inc_blocks)
#define sha224_inc_finalize PQV8_COMMON(sha224_inc_finalize)
#define sha224_inc_ctx_clone PQV8_COMMON(sha224_inc_ctx_clone)
#define sha224_inc_ctx_release PQV8_COMMON(sha224_inc_ctx_release)
void sha224(uint8_t *out, const uint8_t *in, size_t inlen);
void sha224_inc_init(sha224ctx *state);
void sha224_inc_blocks(sha224ctx *state, const uint8_t *in, size_t inblocks);
void sha224_inc_finalize(uint8_t *out, sha224ctx *state, const uint8_t *in, size_t inlen);
void sha224_inc_ctx_clone(sha224ctx *dest, const sha224ctx *src);
void sha224_inc_ctx_release(sha224ctx *state);

#define sha256 PQV8_COMMON(sha256)
#define sha256_inc_init PQV8_COMMON(sha256_inc_init)
#define sha256_inc_blocks PQV8_COMMON(sha256_inc_blocks)
#define sha256_inc_finalize PQV8_COMMON(sha256_inc_finalize)
#define sha256_inc_ctx_clone PQV8_COMMON(sha256_inc_ctx_clone)
#define sha256_inc_ctx_release PQV8_COMMON(sha256_inc_ctx_release)
void sha256(uint8_t *out, const uint8_t *in, size_t inlen);
void sha256_inc_init(sha256ctx *state);
void sha256_inc_blocks(sha256ctx *state, const uint8_t *in, size_t inblocks);
void sha256_inc_finalize(uint8_t *out, sha256ctx *state, const uint8_t *in, size_t inlen);
void sha256_inc_ctx_clone(sha256ctx *dest, const sha256ctx *src);
void sha256_inc_ctx_release(sha256ctx *state);

#define sha384 PQV8_COMMON(sha384)
#define sha384_inc_init PQV8_COMMON(sha384_inc_init)
#define sha384_inc_blocks PQV8_COMMON(sha384_inc_blocks)
#define sha384_inc_finalize PQV8_COMMON(sha384_inc_finalize)
#define sha384_inc_ctx_clone PQV8_COMMON(sha384_inc_ctx_clone)
#define sha384_inc_ctx_release PQV8_COMMON(sha384_inc_ctx_release)
void sha384(uint8_t *out, const uint8_t *in, size_t inlen);
void sha384_inc_init(sha384ctx *state);
void sha384_inc_blocks(sha384ctx *state, const uint8_t *in, size_t inblocks);
void sha384_inc_finalize(uint8_t *out, sha384ctx *state, const uint8_t *in, size_t inlen);
void sha384_inc_ctx_clone(sha384ctx *dest, const sha384ctx *src);
void sha384_inc_ctx_release(sha384ctx *state);

#define sha512 PQV8_COMMON(sha512)
#define sha512_inc_init PQV8_COMMON(sha512_inc_init)
#define sha512_inc_blocks PQV8_COMMON(sha512_inc_blocks)
#define sha512_inc_finalize PQV8_COMMON(sha512_inc_finalize)
#define sha512_inc_ctx_clone PQV8_COMMON(sha512_inc_ctx_clone)
#define sha512_inc_ctx_release PQV8_COMMON(sha512_inc_ctx_release)
void sha512(uint8_t *out, const uint8_t *in, size_t inlen);
void sha512_inc_init(sha512ctx *state);
void sha512_inc_blocks(sha512ctx *state, const uint8_t *in, size_t inblocks);
void sha512_inc_finalize(uint8_t *out, sha512ctx *state, const uint8_t *in, size_t inlen);
void sha512_inc_ctx_clone(sha512ctx *dest, const sha512ctx *src);
void sha512_inc_ctx_release(sha512ctx *state);

#endif
