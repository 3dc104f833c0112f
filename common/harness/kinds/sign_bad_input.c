/* The checks of signatures with input that no honest party sends. Every buffer ends at an
 * inaccessible page. */
#include "sign_calls.h"

#define SEARCHED_BYTES ((size_t)16) /* of the message, in the output of a failed opening */
#define MAX_EXTRA_BYTES ((size_t)4)

static struct buffer bad_pk = {.name = "public key"}, bad_sk = {.name = "secret key"},
                     input = {.name = "signed message"}, output = {.name = "opened message"};

static void sign_beside_guards(size_t message_bytes) {
    harness_use_layout(GUARD_AT_END);
    checked_keypair();
    new_message(message_bytes);
    checked_sign();
    checked_open(); /* so a rejection is for the change alone */
}

/* Copies the first `size` bytes of `bytes`, with filler if there are only `available`. */
static void resize(struct buffer *copy, size_t size, const uint8_t *bytes, size_t available) {
    harness_buffer_reset(copy, size);
    memcpy(copy->bytes, bytes, size < available ? size : available);
}

static int accepts_input(const struct buffer *key) {
    size_t size = 0;
    harness_buffer_reset(&output, input.size);
    harness_enter("crypto_sign_open", &input, key, NULL);
    const int status = API->open(output.bytes, &size, input.bytes, input.size, key->bytes);
    return after_call("crypto_sign_open", status) == 0;
}

void harness_sign_guard_pages(void) {
    for (enum layout layout = GUARD_AT_END; layout <= GUARD_AT_START; layout++) {
        harness_use_layout(layout);
        checked_keypair();
        new_message(MESSAGE_BYTES);
        checked_sign();
        /* A signature may be shorter than the room that it was given. */
        resize(&input, state.length.signed_message, state.signed_message.bytes,
               state.length.signed_message);
        if (!accepts_input(&state.pk)) {
            harness_fail("crypto_sign_open rejected a signature beside an inaccessible page");
        }
        if (API->signature != NULL) {
            checked_detached();
        }
        harness_sign_prepared_round_trip();
    }
}

static void try_bit(size_t index) {
    expect_bit_matters(index / 8, index % 8);
}

void harness_sign_every_bit(void) {
    sign_beside_guards(SHORT_MESSAGE_BYTES);
    harness_sweep(8 * state.length.signed_message, try_bit);
}

static void try_signed_length(size_t size) {
    resize(&input, size, state.signed_message.bytes, state.length.signed_message);
    if (accepts_input(&state.pk)) {
        harness_fail("crypto_sign_open accepted a length of %zu in place of %zu", size,
                     state.length.signed_message);
    }
}

static void try_detached_length(size_t size) {
    static struct buffer resized = {.name = "signature"};
    resize(&resized, size, state.signature.bytes, state.length.signature);
    harness_enter("crypto_sign_verify", &resized, &state.message, &state.pk, NULL);
    const int status =
        API->verify(resized.bytes, size, state.message.bytes, state.message.size, state.pk.bytes);
    if (after_call("crypto_sign_verify", status) == 0) {
        harness_fail("crypto_sign_verify accepted a length of %zu in place of %zu", size,
                     state.length.signature);
    }
}

/* Tries one wrong length: first those of the signed message, then those of the signature. */
static void try_length(size_t index) {
    const size_t signed_lengths = state.length.signed_message + MAX_EXTRA_BYTES;
    if (index < signed_lengths) {
        try_signed_length(index + (index >= state.length.signed_message));
    } else {
        index -= signed_lengths;
        try_detached_length(index + (index >= state.length.signature));
    }
}

void harness_sign_every_length(void) {
    sign_beside_guards(SHORT_MESSAGE_BYTES);
    state.length.signature = 0;
    if (API->signature != NULL) {
        checked_detached();
    }
    harness_sweep(state.length.signed_message + MAX_EXTRA_BYTES + 2 * state.length.signature,
                  try_length);
}

static int contains(const struct buffer *buffer, const uint8_t *bytes, size_t size) {
    for (size_t start = 0; start + size <= buffer->size; start++) {
        if (memcmp(buffer->bytes + start, bytes, size) == 0) {
            return 1;
        }
    }
    return 0;
}

/* Fails if a rejected message is left in the output. Formats differ in where the message stands,
 * so the change is made in three places. */
void harness_sign_withheld_message(void) {
    sign_beside_guards(MESSAGE_BYTES);
    const uint8_t *middle = state.message.bytes + (MESSAGE_BYTES - SEARCHED_BYTES) / 2;
    for (size_t half = 0; half <= 2; half++) {
        const size_t byte = (state.length.signed_message - 1) * half / 2;
        resize(&input, state.length.signed_message, state.signed_message.bytes,
               state.length.signed_message);
        input.bytes[byte] ^= 1;
        if (accepts_input(&state.pk)) {
            harness_fail("crypto_sign_open accepted a change to byte %zu", byte);
        }
        if (contains(&output, middle, SEARCHED_BYTES)) {
            harness_fail("crypto_sign_open failed, but left the message in its output");
        }
    }
}

/* Opens with one pair of fillings. Under a key that nobody made anything may be valid, so there it
 * is enough to return. */
static void try_fillings(size_t index) {
    const enum filling key = (enum filling)((index + 1) / FILLINGS);
    const enum filling rest = (enum filling)((index + 1) % FILLINGS);
    const struct buffer genuine = {.bytes = state.signed_message.bytes,
                                   .size = state.length.signed_message};
    harness_buffer_fill(&bad_pk, &state.pk, key);
    harness_buffer_fill(&input, &genuine, rest);
    if (accepts_input(&bad_pk) && key == GENUINE) {
        harness_fail("crypto_sign_open accepted a signed message of %s bytes",
                     harness_filling_names[rest]);
    }
}

void harness_sign_extreme_input(void) {
    sign_beside_guards(MESSAGE_BYTES);
    harness_sweep(FILLINGS * FILLINGS - 1, try_fillings);
}

static void sign_with_damaged_key(void) {
    size_t size = 0;
    harness_buffer_reset(&input, state.signed_message.size);
    harness_enter("crypto_sign", &state.message, &bad_sk, NULL);
    const int status =
        API->sign(input.bytes, &size, state.message.bytes, state.message.size, bad_sk.bytes);
    if (after_call("crypto_sign", status) == 0 &&
        (size <= state.message.size || size > input.size)) {
        harness_fail("with a damaged key, crypto_sign returned 0 and a length of %zu", size);
    }
}

void harness_sign_damaged_key(void) {
    sign_beside_guards(MESSAGE_BYTES);
    const double started = harness_hal_cpu_seconds();
    size_t tried = 0;
    for (; tried < 3; tried++) {
        harness_buffer_fill(&bad_sk, &state.sk, GENUINE);
        bad_sk.bytes[(bad_sk.size - 1) * tried / 2] ^= 0xFF;
        sign_with_damaged_key();
    }
    const double each = (harness_hal_cpu_seconds() - started) / 3;
    /* A slow signer that is about to give up could not be told from one that never will. */
    for (enum filling filling = RANDOM; filling < FILLINGS; filling++) {
        if (filling == RANDOM || harness_sweep_affords(MAX_ATTEMPTS * each)) {
            harness_buffer_fill(&bad_sk, &state.sk, filling);
            sign_with_damaged_key();
            tried++;
        }
    }
    harness_sweep_report(tried, 3 + FILLINGS - RANDOM);
}
