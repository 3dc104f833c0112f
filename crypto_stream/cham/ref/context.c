/* CHAM in counter mode as it is specified, with no precomputation. */
#include <string.h>

#include "api.h"
#include "cham_counter.h"
#include "secret.h"

#define NOINLINE __attribute__((noinline))

#if CHAM_WORD_BYTES == 2
typedef uint16_t word;
#else
typedef uint32_t word;
#endif

/* Where the parts of a context start. */
enum {
    ROUND_KEYS = 0,
    NEXT_BLOCK = ROUND_KEYS + CHAM_ROUND_KEYS * CHAM_WORD_BYTES,
    IS_USABLE = NEXT_BLOCK + CHAM_BLOCK_BYTES /* 0 without a nonce, and after the last block */
};
_Static_assert(IS_USABLE + 1 == CRYPTO_CONTEXTBYTES, "api.h has another size of context");

/* Rotates left by 1 to 15 bits. As a macro it has a constant count however little is inlined, and
 * an 8-bit core needs no loop for it. */
#define ROL(x, bits) ((word)((word)((x) << (bits)) | (x) >> (8 * CHAM_WORD_BYTES - (bits))))

/* Returns word i of a little-endian array. */
static inline __attribute__((always_inline)) word load(const uint8_t *words, size_t i) {
    const uint8_t *bytes = words + i * CHAM_WORD_BYTES;
    word x = (word)(bytes[0] | (word)bytes[1] << 8);
#if CHAM_WORD_BYTES == 4
    x |= (word)bytes[2] << 16 | (word)bytes[3] << 24;
#endif
    return x;
}

static void store(uint8_t *words, size_t i, word x) {
    for (size_t byte = 0; byte < CHAM_WORD_BYTES; byte++) {
        words[i * CHAM_WORD_BYTES + byte] = (uint8_t)x;
        x = (word)(x >> 8);
    }
}

/* More than the frames of expand_key and xor_block, which are far larger without the optimiser. */
#ifdef __OPTIMIZE__
#define BURN_BYTES (48 * sizeof(void *))
#else
#define BURN_BYTES (160 * sizeof(void *))
#endif

/* Zeroes the stack that a call of expand_key or xor_block has just used, which reaches the
 * compiler's spills as wiping variables does not. None of the three may be inlined. */
static NOINLINE void burn_stack(void) {
    uint8_t frames[BURN_BYTES];

    pqv8_wipe(frames, sizeof frames);
}

static NOINLINE void expand_key(uint8_t *round_keys, const uint8_t *k) {
    for (size_t i = 0; i < CHAM_KEY_WORDS; i++) {
        const word key = load(k, i);
        const word common = key ^ ROL(key, 1);

        store(round_keys, i, common ^ ROL(key, 8));
        store(round_keys, (i + CHAM_KEY_WORDS) ^ 1, common ^ ROL(key, 11));
    }
}

static inline __attribute__((always_inline)) word even_round(word x0, word x1, uint8_t i,
                                                             word key) {
    const word sum = (word)((x0 ^ i) + (ROL(x1, 1) ^ key));

    return ROL(sum, 8);
}

static inline __attribute__((always_inline)) word odd_round(word x0, word x1, uint8_t i, word key) {
    const word sum = (word)((x0 ^ i) + (ROL(x1, 8) ^ key));

    return ROL(sum, 1);
}

/* Writes m XOR the keystream at the counter, for at most a block. */
static NOINLINE void xor_block(uint8_t *c, const uint8_t *m, size_t bytes, const uint8_t *ctx) {
    word x0 = load(ctx + NEXT_BLOCK, 0), x1 = load(ctx + NEXT_BLOCK, 1);
    word x2 = load(ctx + NEXT_BLOCK, 2), x3 = load(ctx + NEXT_BLOCK, 3);
    uint8_t keystream[CHAM_BLOCK_BYTES];

    /* After four rounds the words are back in their places. */
    for (uint8_t i = 0; i < CHAM_ROUNDS;) {
        const uint8_t *keys = ctx + ROUND_KEYS + (size_t)(i % CHAM_ROUND_KEYS) * CHAM_WORD_BYTES;

        x0 = even_round(x0, x1, i++, load(keys, 0));
        x1 = odd_round(x1, x2, i++, load(keys, 1));
        x2 = even_round(x2, x3, i++, load(keys, 2));
        x3 = odd_round(x3, x0, i++, load(keys, 3));
    }
    store(keystream, 0, x0);
    store(keystream, 1, x1);
    store(keystream, 2, x2);
    store(keystream, 3, x3);
    for (size_t i = 0; i < bytes; i++) {
        c[i] = m[i] ^ keystream[i];
    }
    pqv8_wipe(keystream, sizeof keystream);
}

/* Adds 1 to the counter, which is public. If it wraps, the context is used up. */
static void advance(uint8_t *ctx) {
    for (size_t i = 0; i < CRYPTO_COUNTERBYTES; i++) {
        if (++ctx[NEXT_BLOCK + i] != 0) {
            return;
        }
    }
    ctx[IS_USABLE] = 0;
}

int crypto_stream_set_key(uint8_t *ctx, const uint8_t *k) {
    memset(ctx + NEXT_BLOCK, 0, CHAM_BLOCK_BYTES);
    ctx[IS_USABLE] = 0;
    expand_key(ctx + ROUND_KEYS, k);
    burn_stack();
    return 0;
}

int crypto_stream_set_nonce(uint8_t *ctx, const uint8_t *n) {
    memcpy(ctx + NEXT_BLOCK, n, CHAM_BLOCK_BYTES);
    ctx[IS_USABLE] = 1;
    return 0;
}

int crypto_stream_xor_context(uint8_t *c, const uint8_t *m, size_t mlen, uint8_t *ctx) {
    if (!ctx[IS_USABLE] || !cham_counter_lasts(ctx + NEXT_BLOCK, mlen)) {
        return -1;
    }
    while (mlen != 0) {
        const size_t bytes = mlen < CHAM_BLOCK_BYTES ? mlen : CHAM_BLOCK_BYTES;

        xor_block(c, m, bytes, ctx);
        advance(ctx);
        c += bytes;
        m += bytes;
        mlen -= bytes;
    }
    burn_stack();
    return 0;
}

int crypto_stream_block(uint8_t *out, const uint8_t *ctx) {
    memset(out, 0, CHAM_BLOCK_BYTES);
    xor_block(out, out, CHAM_BLOCK_BYTES, ctx);
    burn_stack();
    return 0;
}
