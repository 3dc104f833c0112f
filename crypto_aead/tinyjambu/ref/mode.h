/* TinyJAMBU's permutation and mode, in the stages that the API's functions combine. */
#ifndef TINYJAMBU_MODE_H
#define TINYJAMBU_MODE_H

#include "params.h"

#define tinyjambu_permute TINYJAMBU_NAMESPACE(permute)
#define tinyjambu_absorb_key TINYJAMBU_NAMESPACE(absorb_key)
#define tinyjambu_absorb_prefix TINYJAMBU_NAMESPACE(absorb_prefix)
#define tinyjambu_encrypt TINYJAMBU_NAMESPACE(encrypt)
#define tinyjambu_decrypt TINYJAMBU_NAMESPACE(decrypt)
#define tinyjambu_wipe TINYJAMBU_NAMESPACE(wipe)

/* Keeps a function's frame below its caller's, where tinyjambu_wipe reaches it. */
#define NOINLINE __attribute__((noinline))

/* All of it is secret. A cache is a copy of its bytes. */
typedef struct {
    uint32_t key[KEY_WORDS];
    uint32_t state[4]; /* s_i is bit i % 32 of word i / 32 */
} tinyjambu_context;

static inline uint32_t load_word(const uint8_t *bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
           (uint32_t)bytes[3] << 24;
}

static inline void store_word(uint8_t *bytes, uint32_t word) {
    bytes[0] = (uint8_t)word;
    bytes[1] = (uint8_t)(word >> 8);
    bytes[2] = (uint8_t)(word >> 16);
    bytes[3] = (uint8_t)(word >> 24);
}

/* Runs 32 * `words` steps of the keyed permutation. */
void tinyjambu_permute(tinyjambu_context *context, unsigned words);

/* Starts the initialisation, and stops just before the nonce's first word enters. */
void tinyjambu_absorb_key(tinyjambu_context *context, const uint8_t *key);

/* Goes on with the nonce's first two words, and stops just before the last enters. */
void tinyjambu_absorb_prefix(tinyjambu_context *context, const uint8_t *prefix);

/* These do the rest, from the nonce's last word on, with the contract of the cached API. */
int tinyjambu_encrypt(tinyjambu_context *context, uint8_t *out, const uint8_t *in, size_t in_bytes,
                      const uint8_t *ad, size_t ad_bytes, const uint8_t *suffix);
int tinyjambu_decrypt(tinyjambu_context *context, uint8_t *out, const uint8_t *in, size_t in_bytes,
                      const uint8_t *ad, size_t ad_bytes, const uint8_t *suffix);

/* Zeroes the context, and the stack that the functions above used when its owner called them. */
void tinyjambu_wipe(tinyjambu_context *context);

#endif
