/* What a signature scheme makes of input that no honest party sends. Every buffer ends at an
 * inaccessible page. */
#include <string.h>

#include "../core/protocol.h"
#include "../core/scheme.h"
#include "../core/sweep.h"
#include "sign.h"

/* Short, since each of its bits and lengths costs a whole verification. */
#define SHORT_MESSAGE_BYTES ((size_t)2)
#define MESSAGE_BYTES ((size_t)59)
#define TELLING_BYTES ((size_t)16)
#define MOST_EXTRA_BYTES ((size_t)4)
/* A signer may try about this often before it gives up on a key. */
#define MOST_ATTEMPTS 256

static struct sign_state *const state = &harness_sign_state;
static const struct sign_api *const api = &harness_scheme.sign;

static struct buffer pk = {.name = "public key"}, sk = {.name = "secret key"},
                     input = {.name = "signed message"}, output = {.name = "opened message"},
                     signature = {.name = "signature"};
static size_t signature_bytes;

static void begin(size_t message_bytes) {
    harness_use_layout(GUARD_AT_END);
    harness_sign_make_keys();
    harness_sign_new_message(message_bytes);
    harness_sign_sign();
    harness_sign_open(); /* so a rejection is for the change alone */
}

/* The first `size` bytes of `bytes`, and filler if there are only `available`. */
static void resize(struct buffer *copy, size_t size, const uint8_t *bytes, size_t available) {
    harness_buffer_reset(copy, size);
    memcpy(copy->bytes, bytes, size < available ? size : available);
}

static int accepts_input(const struct buffer *key) {
    size_t size = 0;
    harness_buffer_reset(&output, input.size);
    int status = api->open(output.bytes, &size, input.bytes, input.size, key->bytes);
    harness_say("tick");
    return status == 0;
}

void harness_sign_guard_pages(void) {
    for (enum layout layout = GUARD_AT_END; layout <= GUARD_AT_START; layout++) {
        harness_use_layout(layout);
        harness_sign_make_keys();
        harness_sign_new_message(MESSAGE_BYTES);
        harness_sign_sign();
        /* A signature may be shorter than the room that it was given. */
        resize(&input, state->signed_bytes, state->signed_message.bytes, state->signed_bytes);
        if (!accepts_input(&state->pk)) {
            harness_fail("crypto_sign_open rejected a signature beside an inaccessible page");
        }
        if (api->signature != NULL) {
            signature_bytes = harness_sign_detached(&signature);
        }
    }
}

static void try_bit(size_t index) {
    harness_sign_expect_bit_matters(index / 8, index % 8);
}

void harness_sign_every_bit(void) {
    begin(SHORT_MESSAGE_BYTES);
    harness_sweep(8 * state->signed_bytes, try_bit);
}

static void try_signed_length(size_t size) {
    resize(&input, size, state->signed_message.bytes, state->signed_bytes);
    if (accepts_input(&state->pk)) {
        harness_fail("crypto_sign_open accepted a length of %zu in place of %zu", size,
                     state->signed_bytes);
    }
}

static void try_detached_length(size_t size) {
    static struct buffer resized = {.name = "signature"};
    resize(&resized, size, signature.bytes, signature_bytes);
    if (api->verify(resized.bytes, size, state->message.bytes, state->message.size,
                    state->pk.bytes) == 0) {
        harness_fail("crypto_sign_verify accepted a length of %zu in place of %zu", size,
                     signature_bytes);
    }
    harness_say("tick");
}

/* The lengths of the signed message come first. Each list leaves out the right one. */
static void try_length(size_t index) {
    const size_t signed_lengths = state->signed_bytes + MOST_EXTRA_BYTES;
    if (index < signed_lengths) {
        try_signed_length(index + (index >= state->signed_bytes));
    } else {
        index -= signed_lengths;
        try_detached_length(index + (index >= signature_bytes));
    }
}

void harness_sign_every_length(void) {
    begin(SHORT_MESSAGE_BYTES);
    signature_bytes = api->signature == NULL ? 0 : harness_sign_detached(&signature);
    harness_sweep(state->signed_bytes + MOST_EXTRA_BYTES + 2 * signature_bytes, try_length);
}

static int holds(const struct buffer *buffer, const uint8_t *bytes, size_t size) {
    for (size_t start = 0; start + size <= buffer->size; start++) {
        if (memcmp(buffer->bytes + start, bytes, size) == 0) {
            return 1;
        }
    }
    return 0;
}

/* Formats differ in where the message stands, so the change is made in three places. */
void harness_sign_withheld_message(void) {
    begin(MESSAGE_BYTES);
    const uint8_t *middle = state->message.bytes + (MESSAGE_BYTES - TELLING_BYTES) / 2;
    for (size_t half = 0; half <= 2; half++) {
        const size_t byte = (state->signed_bytes - 1) * half / 2;
        resize(&input, state->signed_bytes, state->signed_message.bytes, state->signed_bytes);
        input.bytes[byte] ^= 1;
        if (accepts_input(&state->pk)) {
            harness_fail("crypto_sign_open accepted a change to byte %zu", byte);
        }
        if (holds(&output, middle, TELLING_BYTES)) {
            harness_fail("crypto_sign_open failed, but left the message in its output");
        }
    }
}

/* Under a key that nobody made anything may be valid, so there it is enough to return. */
static void try_fillings(size_t index) {
    const enum filling key = (enum filling)((index + 1) / FILLINGS);
    const enum filling rest = (enum filling)((index + 1) % FILLINGS);
    const struct buffer genuine = {.bytes = state->signed_message.bytes,
                                   .size = state->signed_bytes};
    harness_fill(&pk, &state->pk, key);
    harness_fill(&input, &genuine, rest);
    if (accepts_input(&pk) && key == GENUINE) {
        harness_fail("crypto_sign_open accepted a signed message of %s bytes",
                     harness_filling_names[rest]);
    }
}

void harness_sign_extreme_input(void) {
    begin(MESSAGE_BYTES);
    harness_sweep(FILLINGS * FILLINGS - 1, try_fillings);
}

static void sign_with_damaged_key(void) {
    size_t size = 0;
    harness_buffer_reset(&input, state->signed_message.size);
    int status = api->sign(input.bytes, &size, state->message.bytes, state->message.size, sk.bytes);
    harness_say("tick");
    if (status == 0 && (size <= state->message.size || size > input.size)) {
        harness_fail("with a damaged key, crypto_sign returned 0 and a length of %zu", size);
    }
}

void harness_sign_damaged_key(void) {
    begin(MESSAGE_BYTES);
    const double started = harness_cpu_seconds();
    size_t tried = 0;
    for (; tried < 3; tried++) {
        harness_fill(&sk, &state->sk, GENUINE);
        sk.bytes[(sk.size - 1) * tried / 2] ^= 0xFF;
        sign_with_damaged_key();
    }
    const double each = (harness_cpu_seconds() - started) / 3;
    /* A slow signer that is about to give up could not be told from one that never will. */
    for (enum filling filling = RANDOM; filling < FILLINGS; filling++) {
        if (filling == RANDOM || harness_sweep_affords(MOST_ATTEMPTS * each)) {
            harness_fill(&sk, &state->sk, filling);
            sign_with_damaged_key();
            tried++;
        }
    }
    harness_sweep_report(tried, 3 + FILLINGS - RANDOM);
}
