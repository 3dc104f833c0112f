/* The records of a stream cipher. Nothing that is computed under a fixed key is printed. */
#include "harness/ciphers/stream.h"

#include <string.h>

#include "harness/core/transcript.h"
#include "kat.h"

#define API ((const struct stream_api *)harness_scheme.api)
#define BLOCK (API->nonce_bytes) /* in counter mode */

enum { FIRST_MESSAGE_BYTES = 67, UNWRITTEN = 0xA5 };
enum form { PLAIN, CONTEXT, FIXED };

static uint8_t expected[KAT_MAX_BYTES], out[KAT_MAX_BYTES];

static enum form last_form(void) {
    return API->fixed.bytes != 0 ? FIXED : API->context.bytes != 0 ? CONTEXT : PLAIN;
}

static const uint8_t *key_of(enum form form) {
    return form == FIXED ? API->fixed_key : kat_input;
}

/* Encrypts so many bytes into `out`, and returns the status. */
static int encrypt(enum form form, size_t bytes, const uint8_t *nonce) {
    memset(out, UNWRITTEN, sizeof out);
    if (form == PLAIN) {
        return API->xor_stream(out, kat_input, bytes, nonce, kat_input);
    }
    const struct stream_context_api *const api = form == FIXED ? &API->fixed : &API->context;
    uint8_t context[api->bytes], block[BLOCK];

    memset(context, 0, sizeof context);
    memset(block, UNWRITTEN, sizeof block);
    KAT_EXPECT((form == FIXED || API->set_key(context, kat_input) == 0) &&
                   api->set_nonce(context, nonce) == 0 && api->block(block, context) == 0,
               "a function on a context returned an error");
    const int status = api->xor_stream(out, kat_input, bytes, context);
    for (size_t i = 0; status == 0 && i < BLOCK && i < bytes; i++) {
        KAT_EXPECT((block[i] ^ kat_input[i]) == out[i], "one block is not the keystream's first");
    }
    return status;
}

/* Holds a form against crypto_stream_xor under the same key, whose output stays in `expected`. */
static void compare(enum form form, size_t bytes, const uint8_t *nonce) {
    KAT_EXPECT(API->xor_stream(expected, kat_input, bytes, nonce, key_of(form)) == 0 &&
                   encrypt(form, bytes, nonce) == 0,
               "encryption returned an error");
    const bool agree = memcmp(out, expected, bytes) == 0;
    KAT_EXPECT(agree || form != FIXED, "the fixed-key form and crypto_stream_xor differ");
    KAT_EXPECT(agree, "two ways to encrypt differ");
}

static void write_record(unsigned count) {
    const size_t bytes = FIRST_MESSAGE_BYTES + (size_t)count;

    kat_write_head(count, API->key_bytes, API->nonce_bytes, bytes);
    compare(PLAIN, bytes, kat_input);
    harness_transcript_hex("CT = ", expected, bytes, UPPER_HEX);
    if (API->keystream != NULL) {
        KAT_EXPECT(API->keystream(out, bytes, kat_input, kat_input) == 0,
                   "crypto_stream returned an error");
        for (size_t i = 0; i < bytes; i++) {
            KAT_EXPECT((out[i] ^ kat_input[i]) == expected[i], "crypto_stream is no keystream");
        }
    }
    for (enum form form = CONTEXT; form <= last_form(); form++) {
        compare(form, bytes, kat_input);
    }
}

/* Fails unless the counter carries into each byte, may take its last value, and does not wrap. */
static void check_counter(enum form form) {
    uint8_t nonce[BLOCK];

    memcpy(nonce, kat_input, BLOCK);
    for (size_t byte = 1; byte < API->counter_bytes; byte++) {
        memset(nonce, 0, API->counter_bytes);
        memset(nonce, 0xFF, byte);
        compare(form, 2 * BLOCK, nonce);
        memset(nonce, 0, byte);
        nonce[byte] = 1;
        KAT_EXPECT(API->xor_stream(out, kat_input + BLOCK, BLOCK, nonce, key_of(form)) == 0 &&
                       memcmp(out, expected + BLOCK, BLOCK) == 0,
                   "the counter does not carry");
    }
    memset(nonce, 0xFF, API->counter_bytes);
    compare(form, BLOCK, nonce);
    KAT_EXPECT(encrypt(form, BLOCK + 1, nonce) != 0, "the counter wraps");
}

static void check_counters(void) {
    for (enum form form = PLAIN; API->counter_bytes != 0 && form <= last_form(); form++) {
        KAT_EXPECT(2 * BLOCK <= KAT_MAX_BYTES, "the block is too long for this test");
        check_counter(form);
    }
}

const struct kind harness_stream_kind = {write_record, check_counters};
