/* SHAKE and SHA-3 (FIPS 202) behind PQClean's API. Contexts own no memory; releasing one wipes it.
 * Buffers may have any alignment, and an output may overlap the input of the same call. */
#ifndef PQV8_FIPS202_H
#define PQV8_FIPS202_H

#include <stddef.h>
#include <stdint.h>

#include "keccak.h"
#include "pqv8_config.h"

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136
#define SHA3_256_RATE 136
#define SHA3_384_RATE 104
#define SHA3_512_RATE 72

typedef struct {
    pqv8_sponge sponge;
} shake128ctx;

typedef struct {
    pqv8_sponge sponge;
} shake256ctx;

typedef struct {
    pqv8_sponge sponge;
} shake128incctx;

typedef struct {
    pqv8_sponge sponge;
} shake256incctx;

typedef struct {
    pqv8_sponge sponge;
} sha3_256incctx;

typedef struct {
    pqv8_sponge sponge;
} sha3_384incctx;

typedef struct {
    pqv8_sponge sponge;
} sha3_512incctx;

/* SHAKE in one call; or absorb once and squeeze whole blocks; or init, absorb any number of times,
 * finalize, and squeeze any number of times. */
#define shake128 PQV8_COMMON(shake128)
#define shake128_absorb PQV8_COMMON(shake128_absorb)
#define shake128_squeezeblocks PQV8_COMMON(shake128_squeezeblocks)
#define shake128_ctx_clone PQV8_COMMON(shake128_ctx_clone)
#define shake128_ctx_release PQV8_COMMON(shake128_ctx_release)
#define shake128_inc_init PQV8_COMMON(shake128_inc_init)
#define shake128_inc_absorb PQV8_COMMON(shake128_inc_absorb)
#define shake128_inc_finalize PQV8_COMMON(shake128_inc_finalize)
#define shake128_inc_squeeze PQV8_COMMON(shake128_inc_squeeze)
#define shake128_inc_ctx_clone PQV8_COMMON(shake128_inc_ctx_clone)
#define shake128_inc_ctx_release PQV8_COMMON(shake128_inc_ctx_release)
void shake128(uint8_t *out, size_t outlen, const uint8_t *in, size_t inlen);
void shake128_absorb(shake128ctx *state, const uint8_t *in, size_t inlen);
void shake128_squeezeblocks(uint8_t *out, size_t nblocks, shake128ctx *state);
void shake128_ctx_clone(shake128ctx *dest, const shake128ctx *src);
void shake128_ctx_release(shake128ctx *state);
void shake128_inc_init(shake128incctx *state);
void shake128_inc_absorb(shake128incctx *state, const uint8_t *in, size_t inlen);
void shake128_inc_finalize(shake128incctx *state);
void shake128_inc_squeeze(uint8_t *out, size_t outlen, shake128incctx *state);
void shake128_inc_ctx_clone(shake128incctx *dest, const shake128incctx *src);
void shake128_inc_ctx_release(shake128incctx *state);

#define shake256 PQV8_COMMON(shake256)
#define shake256_absorb PQV8_COMMON(shake256_absorb)
#define shake256_squeezeblocks PQV8_COMMON(shake256_squeezeblocks)
#define shake256_ctx_clone PQV8_COMMON(shake256_ctx_clone)
#define shake256_ctx_release PQV8_COMMON(shake256_ctx_release)
#define shake256_inc_init PQV8_COMMON(shake256_inc_init)
#define shake256_inc_absorb PQV8_COMMON(shake256_inc_absorb)
#define shake256_inc_finalize PQV8_COMMON(shake256_inc_finalize)
#define shake256_inc_squeeze PQV8_COMMON(shake256_inc_squeeze)
#define shake256_inc_ctx_clone PQV8_COMMON(shake256_inc_ctx_clone)
#define shake256_inc_ctx_release PQV8_COMMON(shake256_inc_ctx_release)
void shake256(uint8_t *out, size_t outlen, const uint8_t *in, size_t inlen);
void shake256_absorb(shake256ctx *state, const uint8_t *in, size_t inlen);
void shake256_squeezeblocks(uint8_t *out, size_t nblocks, shake256ctx *state);
void shake256_ctx_clone(shake256ctx *dest, const shake256ctx *src);
void shake256_ctx_release(shake256ctx *state);
void shake256_inc_init(shake256incctx *state);
void shake256_inc_absorb(shake256incctx *state, const uint8_t *in, size_t inlen);
void shake256_inc_finalize(shake256incctx *state);
void shake256_inc_squeeze(uint8_t *out, size_t outlen, shake256incctx *state);
void shake256_inc_ctx_clone(shake256incctx *dest, const shake256incctx *src);
void shake256_inc_ctx_release(shake256incctx *state);

/* SHA-3 in one call; or init, absorb any number of times, and finalize, which also releases. */
#define sha3_256 PQV8_COMMON(sha3_256)
#define sha3_256_inc_init PQV8_COMMON(sha3_256_inc_init)
#define sha3_256_inc_absorb PQV8_COMMON(sha3_256_inc_absorb)
#define sha3_256_inc_finalize PQV8_COMMON(sha3_256_inc_finalize)
#define sha3_256_inc_ctx_clone PQV8_COMMON(sha3_256_inc_ctx_clone)
#define sha3_256_inc_ctx_release PQV8_COMMON(sha3_256_inc_ctx_release)
void sha3_256(uint8_t *out, const uint8_t *in, size_t inlen);
void sha3_256_inc_init(sha3_256incctx *state);
void sha3_256_inc_absorb(sha3_256incctx *state, const uint8_t *in, size_t inlen);
void sha3_256_inc_finalize(uint8_t *out, sha3_256incctx *state);
void sha3_256_inc_ctx_clone(sha3_256incctx *dest, const sha3_256incctx *src);
void sha3_256_inc_ctx_release(sha3_256incctx *state);

#define sha3_384 PQV8_COMMON(sha3_384)
#define sha3_384_inc_init PQV8_COMMON(sha3_384_inc_init)
#define sha3_384_inc_absorb PQV8_COMMON(sha3_384_inc_absorb)
#define sha3_384_inc_finalize PQV8_COMMON(sha3_384_inc_finalize)
#define sha3_384_inc_ctx_clone PQV8_COMMON(sha3_384_inc_ctx_clone)
#define sha3_384_inc_ctx_release PQV8_COMMON(sha3_384_inc_ctx_release)
void sha3_384(uint8_t *out, const uint8_t *in, size_t inlen);
void sha3_384_inc_init(sha3_384incctx *state);
void sha3_384_inc_absorb(sha3_384incctx *state, const uint8_t *in, size_t inlen);
void sha3_384_inc_finalize(uint8_t *out, sha3_384incctx *state);
void sha3_384_inc_ctx_clone(sha3_384incctx *dest, const sha3_384incctx *src);
void sha3_384_inc_ctx_release(sha3_384incctx *state);

#define sha3_512 PQV8_COMMON(sha3_512)
#define sha3_512_inc_init PQV8_COMMON(sha3_512_inc_init)
#define sha3_512_inc_absorb PQV8_COMMON(sha3_512_inc_absorb)
#define sha3_512_inc_finalize PQV8_COMMON(sha3_512_inc_finalize)
#define sha3_512_inc_ctx_clone PQV8_COMMON(sha3_512_inc_ctx_clone)
#define sha3_512_inc_ctx_release PQV8_COMMON(sha3_512_inc_ctx_release)
void sha3_512(uint8_t *out, const uint8_t *in, size_t inlen);
void sha3_512_inc_init(sha3_512incctx *state);
void sha3_512_inc_absorb(sha3_512incctx *state, const uint8_t *in, size_t inlen);
void sha3_512_inc_finalize(uint8_t *out, sha3_512incctx *state);
void sha3_512_inc_ctx_clone(sha3_512incctx *dest, const sha3_512incctx *src);
void sha3_512_inc_ctx_release(sha3_512incctx *state);

#endif
