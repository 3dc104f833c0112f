/* The keyed permutations, on a state in the caller's memory. */
#include <string.h>

#include "mode.h"

static NOINLINE void permute_bytes(tinyjambu_context *context, uint8_t *state, unsigned words) {
    for (size_t i = 0; i < 4; i++) {
        context->state[i] = load_word(state + 4 * i);
    }
    tinyjambu_permute(context, words);
    for (size_t i = 0; i < 4; i++) {
        store_word(state + 4 * i, context->state[i]);
    }
}

static int permute_cached(uint8_t *state, const uint8_t *key_cache, unsigned words) {
    tinyjambu_context context;

    memcpy(context.key, key_cache, sizeof context.key);
    permute_bytes(&context, state, words);
    tinyjambu_wipe(&context);
    return 0;
}

int crypto_aead_permute_short(uint8_t *state, const uint8_t *key_cache) {
    return permute_cached(state, key_cache, SHORT_WORDS);
}

int crypto_aead_permute_long(uint8_t *state, const uint8_t *key_cache) {
    return permute_cached(state, key_cache, LONG_WORDS);
}
