/* PQClean's SHA-2 functions: initial values and padding around the two compression functions. */
#include "sha2.h"

#include <string.h>

#include "hashing_hooks.h"
#include "secret.h"
#include "sha2_compress.h"

static const uint32_t initial_224[8] = {
    0xc1059ed8, 0x367cd507, 0x3070dd17, 0xf70e5939, 0xffc00b31, 0x68581511, 0x64f98fa7, 0xbefa4fa4,
};

static const uint32_t initial_256[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

static const uint64_t initial_384[8] = {
    0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17, 0x152fecd8f70e5939,
    0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4,
};

static const uint64_t initial_512[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
};

/* Puts the bytes of `in` after its last whole block into `tail`, pads them, and returns how many
 * blocks that fills: 1 or 2. Messages are shorter than 2^61 bytes. */
static inline size_t pad(uint8_t *tail, size_t block_bytes, const uint8_t *in, size_t inlen,
                         uint64_t bytes_before) {
    const size_t rest = inlen % block_bytes;
    const size_t length_field_bytes = block_bytes / 8;
    const size_t blocks = rest + 1 + length_field_bytes <= block_bytes ? 1 : 2;
    const uint64_t bits = __builtin_bswap64(8 * (bytes_before + inlen));
    memset(tail, 0, 2 * block_bytes);
    if (rest > 0) {
        memcpy(tail, in + inlen - rest, rest);
    }
    tail[rest] = 0x80;
    memcpy(tail + blocks * block_bytes - sizeof bits, &bits, sizeof bits);
    return blocks;
}

/* Defines the block and padding steps around one compression function. */
#define DEFINE_FAMILY(bits, word_bits)                                                             \
    static inline void blocks_##bits(sha##bits##ctx *state, const uint8_t *in, size_t blocks) {    \
        PQV8_COMMON(sha##bits##_compress)(state->words, in, blocks);                               \
        state->bytes_hashed += (uint64_t)blocks * PQV8_SHA##bits##_BLOCK_BYTES;                    \
    }                                                                                              \
    static inline void finish_##bits(uint8_t *out, size_t outlen, sha##bits##ctx *state,           \
                                     const uint8_t *in, size_t inlen) {                            \
        uint8_t tail[2 * PQV8_SHA##bits##_BLOCK_BYTES];                                            \
        size_t tail_blocks =                                                                       \
            pad(tail, PQV8_SHA##bits##_BLOCK_BYTES, in, inlen, state->bytes_hashed);               \
        if (inlen >= PQV8_SHA##bits##_BLOCK_BYTES) {                                               \
            PQV8_COMMON(sha##bits##_compress)(state->words, in,                                    \
                                              inlen / PQV8_SHA##bits##_BLOCK_BYTES);               \
        }                                                                                          \
        PQV8_COMMON(sha##bits##_compress)(state->words, tail, tail_blocks);                        \
        for (size_t i = 0; i < 8; i++) {                                                           \
            state->words[i] = __builtin_bswap##word_bits(state->words[i]);                         \
        }                                                                                          \
        memcpy(out, state->words, outlen);                                                         \
        pqv8_wipe(tail, sizeof tail);                                                              \
        pqv8_wipe(state, sizeof *state);                                                           \
    }

DEFINE_FAMILY(256, 32)
DEFINE_FAMILY(512, 64)

/* Defines the API of one digest size. `family` is the size whose compression function it uses. */
#define DEFINE_SHA2(bits, family)                                                                  \
    void sha##bits##_inc_init(sha##bits##ctx *state) {                                             \
        PQV8_HASHING_ENTER();                                                                      \
        memcpy(state->words, initial_##bits, sizeof state->words);                                 \
        state->bytes_hashed = 0;                                                                   \
        PQV8_HASHING_LEAVE();                                                                      \
    }                                                                                              \
    void sha##bits##_inc_blocks(sha##bits##ctx *state, const uint8_t *in, size_t inblocks) {       \
        PQV8_HASHING_ENTER();                                                                      \
        blocks_##family(state, in, inblocks);                                                      \
        PQV8_HASHING_LEAVE();                                                                      \
    }                                                                                              \
    void sha##bits##_inc_finalize(uint8_t *out, sha##bits##ctx *state, const uint8_t *in,          \
                                  size_t inlen) {                                                  \
        PQV8_HASHING_ENTER();                                                                      \
        finish_##family(out, (bits) / 8, state, in, inlen);                                        \
        PQV8_HASHING_LEAVE();                                                                      \
    }                                                                                              \
    void sha##bits##_inc_ctx_clone(sha##bits##ctx *dest, const sha##bits##ctx *src) {              \
        PQV8_HASHING_ENTER();                                                                      \
        *dest = *src;                                                                              \
        PQV8_HASHING_LEAVE();                                                                      \
    }                                                                                              \
    void sha##bits##_inc_ctx_release(sha##bits##ctx *state) {                                      \
        PQV8_HASHING_ENTER();                                                                      \
        pqv8_wipe(state, sizeof *state);                                                           \
        PQV8_HASHING_LEAVE();                                                                      \
    }                                                                                              \
    void sha##bits(uint8_t *out, const uint8_t *in, size_t inlen) {                                \
        PQV8_HASHING_ENTER();                                                                      \
        sha##bits##ctx state;                                                                      \
        sha##bits##_inc_init(&state);                                                              \
        sha##bits##_inc_finalize(out, &state, in, inlen);                                          \
        PQV8_HASHING_LEAVE();                                                                      \
    }

DEFINE_SHA2(224, 256)
DEFINE_SHA2(256, 256)
DEFINE_SHA2(384, 512)
DEFINE_SHA2(512, 512)
