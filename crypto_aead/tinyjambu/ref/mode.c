/* TinyJAMBU's permutation and mode, as in Wu and Huang's specification of version 2. */
#include "mode.h"

#include "secret.h"

_Static_assert(sizeof(tinyjambu_context) == CRYPTO_KEYCACHEBYTES, "a cache is a context");

/* The stack that the stages may take. C cannot tell, so this is a bound that holds with gcc, clang
 * and avr-gcc. */
#define STAGE_STACK_BYTES (48 * sizeof(void *))

/* Step i feeds back s_0 ^ s_47 ^ ~(s_70 & s_85) ^ s_91 ^ k_i. The highest tap is more than 32 bits
 * from the state's end, so 32 steps can run at once. */
NOINLINE void tinyjambu_permute(tinyjambu_context *context, unsigned words) {
    uint32_t *const state = context->state;
    unsigned key_word = 0;

    for (unsigned i = 0; i < words; i++) {
        const uint32_t s47 = state[1] >> 15 | state[2] << 17;
        const uint32_t s70 = state[2] >> 6 | state[3] << 26;
        const uint32_t s85 = state[2] >> 21 | state[3] << 11;
        const uint32_t s91 = state[2] >> 27 | state[3] << 5;
        const uint32_t feedback = state[0] ^ s47 ^ ~(s70 & s85) ^ s91 ^ context->key[key_word];

        state[0] = state[1];
        state[1] = state[2];
        state[2] = state[3];
        state[3] = feedback;
        key_word = key_word + 1 == KEY_WORDS ? 0 : key_word + 1;
    }
}

static void permute_framed(tinyjambu_context *context, uint8_t frame, unsigned words) {
    context->state[1] ^= frame;
    tinyjambu_permute(context, words);
}

NOINLINE void tinyjambu_absorb_key(tinyjambu_context *context, const uint8_t *key) {
    for (size_t i = 0; i < KEY_WORDS; i++) {
        context->key[i] = load_word(key + 4 * i);
    }
    memset(context->state, 0, sizeof context->state);
    tinyjambu_permute(context, LONG_WORDS);
    permute_framed(context, FRAME_NONCE, SHORT_WORDS);
}

NOINLINE void tinyjambu_absorb_prefix(tinyjambu_context *context, const uint8_t *prefix) {
    for (size_t i = 0; i < CRYPTO_PREFIXBYTES; i += 4) {
        context->state[3] ^= load_word(prefix + i);
        permute_framed(context, FRAME_NONCE, SHORT_WORDS);
    }
}

/* Absorbs the nonce's last word and the associated data. */
static void absorb_header(tinyjambu_context *context, const uint8_t *suffix, const uint8_t *ad,
                          size_t ad_bytes) {
    context->state[3] ^= load_word(suffix);
    for (size_t i = 0; i < ad_bytes; i++) {
        if (i % 4 == 0) {
            permute_framed(context, FRAME_AD, SHORT_WORDS);
        }
        context->state[3] ^= (uint32_t)ad[i] << 8 * (i % 4);
    }
    context->state[1] ^= (uint32_t)(ad_bytes % 4);
}

enum direction { ENCRYPT, DECRYPT };

/* XORs the keystream into a message. The state absorbs the plaintext, in both directions. */
static void crypt_message(tinyjambu_context *context, uint8_t *out, const uint8_t *in, size_t bytes,
                          enum direction direction) {
    for (size_t i = 0; i < bytes; i++) {
        if (i % 4 == 0) {
            permute_framed(context, FRAME_MESSAGE, LONG_WORDS);
        }
        const uint8_t given = in[i];
        const uint8_t result = (uint8_t)(given ^ context->state[2] >> 8 * (i % 4));

        context->state[3] ^= (uint32_t)(direction == ENCRYPT ? given : result) << 8 * (i % 4);
        out[i] = result;
    }
    context->state[1] ^= (uint32_t)(bytes % 4);
}

/* Returns a word of the tag: the first after the long permutation, the second after the short. */
static uint32_t squeeze(tinyjambu_context *context, unsigned words) {
    permute_framed(context, FRAME_TAG, words);
    return context->state[2];
}

NOINLINE int tinyjambu_encrypt(tinyjambu_context *context, uint8_t *out, const uint8_t *in,
                               size_t in_bytes, const uint8_t *ad, size_t ad_bytes,
                               const uint8_t *suffix) {
    if (in_bytes > SIZE_MAX - CRYPTO_ABYTES) {
        return -1;
    }
    absorb_header(context, suffix, ad, ad_bytes);
    crypt_message(context, out, in, in_bytes, ENCRYPT);
    store_word(out + in_bytes, squeeze(context, LONG_WORDS));
    store_word(out + in_bytes + 4, squeeze(context, SHORT_WORDS));
    return 0;
}

NOINLINE int tinyjambu_decrypt(tinyjambu_context *context, uint8_t *out, const uint8_t *in,
                               size_t in_bytes, const uint8_t *ad, size_t ad_bytes,
                               const uint8_t *suffix) {
    if (in_bytes < CRYPTO_ABYTES) {
        return -1;
    }
    const size_t bytes = in_bytes - CRYPTO_ABYTES;

    absorb_header(context, suffix, ad, ad_bytes);
    crypt_message(context, out, in, bytes, DECRYPT);
    uint32_t difference = squeeze(context, LONG_WORDS) ^ load_word(in + bytes);
    difference |= squeeze(context, SHORT_WORDS) ^ load_word(in + bytes + 4);

    /* The barriers keep the compiler from comparing piece by piece, with an early exit. */
    difference = pqv8_barrier_u32(difference);
    uint32_t forged = pqv8_barrier_u32(difference | (0 - difference)) >> 31;
    /* The caller learns the verdict anyway. */
    PQV8_DECLASSIFY(&forged, sizeof forged);
    if (forged == 0) {
        return 0;
    }
    if (bytes > 0) { /* An empty message may be a null pointer. */
        memset(out, 0, bytes);
    }
    return -1;
}

/* The array lies where the stages' frames lay, with their spills and saved registers. */
NOINLINE void tinyjambu_wipe(tinyjambu_context *context) {
    uint8_t stack[STAGE_STACK_BYTES];

    pqv8_wipe(context, sizeof *context);
    pqv8_wipe(stack, sizeof stack);
}
