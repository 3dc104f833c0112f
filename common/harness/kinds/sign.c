#include "sign.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "../core/protocol.h"
#include "../core/random.h"
#include "../core/registers.h"
#include "../core/scheme.h"
#include "../core/transcript.h"

struct sign_state harness_sign_state = {
    .pk.name = "public key",
    .sk.name = "secret key",
    .message.name = "message",
    .signed_message.name = "signed message",
    .opened.name = "opened message",
};

static struct sign_state *const state = &harness_sign_state;
static const struct sign_api *const api = &harness_scheme.sign;

static int keypair(void) {
    return api->keypair(state->pk.bytes, state->sk.bytes);
}

static int sign(void) {
    return api->sign(state->signed_message.bytes, &state->signed_bytes, state->message.bytes,
                     state->message.size, state->sk.bytes);
}

static int verify(void) {
    return api->open(state->opened.bytes, &state->opened_bytes, state->signed_message.bytes,
                     state->signed_bytes, state->pk.bytes);
}

void harness_sign_new_key_buffers(void) {
    harness_buffer_reset(&state->pk, api->public_key_bytes);
    harness_buffer_reset(&state->sk, api->secret_key_bytes);
}

void harness_sign_new_message(size_t size) {
    harness_buffer_reset(&state->message, size);
    harness_buffer_reset(&state->signed_message, size + api->signature_bytes);
    /* By NIST's API, crypto_sign_open may use as much room as the signed message takes. */
    harness_buffer_reset(&state->opened, size + api->signature_bytes);
    state->signed_bytes = state->opened_bytes = SIZE_MAX;
    (void)randombytes(state->message.bytes, size);
}

static void check_canaries(const char *operation) {
    const struct buffer *buffers[] = {
        &state->pk, &state->sk, &state->message, &state->signed_message, &state->opened, NULL};
    for (size_t i = 0; buffers[i] != NULL; i++) {
        if (buffers[i]->bytes != NULL) {
            harness_buffer_check(buffers[i], operation);
        }
    }
}

void harness_sign_after(const char *operation) {
    check_canaries(operation);
    harness_say("tick");
}

void harness_sign_expect_success(const char *operation, int status) {
    harness_sign_after(operation);
    if (status != 0) {
        harness_fail("%s returned %d for valid input", operation, status);
    }
}

void harness_sign_expect_message(const uint8_t *bytes, size_t size) {
    if (size != state->message.size || memcmp(bytes, state->message.bytes, size) != 0) {
        harness_fail("crypto_sign_open did not give back the message of %zu bytes",
                     state->message.size);
    }
}

static void expect_success(const char *operation, int (*run)(void)) {
    harness_sign_expect_success(operation, harness_call_checking_registers(operation, run));
}

void harness_sign_make_keys(void) {
    harness_sign_new_key_buffers();
    clock_t started = clock();
    expect_success("crypto_sign_keypair", keypair);
    state->keypair_seconds = (double)(clock() - started) / CLOCKS_PER_SEC;
}

void harness_sign_sign(void) {
    expect_success("crypto_sign", sign);
    if (state->signed_bytes <= state->message.size ||
        state->signed_bytes > state->signed_message.size) {
        harness_fail("crypto_sign gave a length of %zu for a message of %zu bytes",
                     state->signed_bytes, state->message.size);
    }
}

void harness_sign_open(void) {
    expect_success("crypto_sign_open", verify);
    harness_sign_expect_message(state->opened.bytes, state->opened_bytes);
}

void harness_sign_expect_rejection(size_t size, const char *what) {
    size_t whole = state->signed_bytes;
    state->signed_bytes = size;
    int status = harness_call_checking_registers("crypto_sign_open", verify);
    state->signed_bytes = whole;
    harness_sign_after("crypto_sign_open");
    if (status == 0) {
        harness_fail("crypto_sign_open accepted %s", what);
    }
}

void harness_sign_expect_bit_matters(size_t byte, unsigned bit) {
    char what[96];
    (void)snprintf(what, sizeof what, "a signed message with bit %u of byte %zu changed", bit,
                   byte);
    state->signed_message.bytes[byte] ^= (uint8_t)(1U << bit);
    harness_sign_expect_rejection(state->signed_bytes, what);
    state->signed_message.bytes[byte] ^= (uint8_t)(1U << bit);
}

static void report_sizes(void) {
    harness_say("size public-key %zu", api->public_key_bytes);
    harness_say("size secret-key %zu", api->secret_key_bytes);
    harness_say("size signature %zu", api->signature_bytes);
}

static void begin_round(size_t message_bytes) {
    harness_sign_new_key_buffers();
    harness_sign_new_message(message_bytes);
}

static void end_round(void) {
    check_canaries("an operation");
    harness_sign_expect_message(state->opened.bytes, state->opened_bytes);
}

static void known_answer_record(size_t count) {
    uint8_t seed[NIST_SEED_BYTES];
    (void)randombytes(seed, sizeof seed);
    harness_sign_new_message(33 * (count + 1));
    harness_use_nist(seed);
    harness_sign_make_keys();
    harness_sign_sign();

    harness_transcript_number("count = ", count);
    harness_transcript_hex("seed = ", seed, sizeof seed, UPPER_HEX);
    harness_transcript_number("mlen = ", state->message.size);
    harness_transcript_hex("msg = ", state->message.bytes, state->message.size, UPPER_HEX);
    harness_transcript_hex("pk = ", state->pk.bytes, state->pk.size, UPPER_HEX);
    harness_transcript_hex("sk = ", state->sk.bytes, state->sk.size, UPPER_HEX);
    harness_transcript_number("smlen = ", state->signed_bytes);
    harness_transcript_hex("sm = ", state->signed_message.bytes, state->signed_bytes, UPPER_HEX);

    harness_sign_open();
    /* No digest covers verification, and one that checks nothing would top every table. */
    if (count == 0) {
        harness_say("fact signature-bytes %zu", state->signed_bytes - state->message.size);
        harness_sign_expect_bit_matters(state->signed_bytes / 2, 0);
    }
}

static void test_vectors(void) {
    for (size_t size = 0; size <= 1024; size = size == 0 ? 1 : 2 * size) {
        harness_sign_new_message(size);
        harness_sign_make_keys();
        harness_sign_sign();
        harness_transcript_hex("", state->pk.bytes, state->pk.size, LOWER_HEX);
        harness_transcript_hex("", state->sk.bytes, state->sk.size, LOWER_HEX);
        harness_transcript_hex("", state->signed_message.bytes, state->signed_bytes, LOWER_HEX);
        harness_sign_open();
    }
}

const struct kind harness_sign_kind = {
    .report_sizes = report_sizes,
    .begin_round = begin_round,
    .operations = {{"keypair", keypair}, {"sign", sign}, {"verify", verify}},
    .end_round = end_round,
    .known_answer_record = known_answer_record,
    .test_vectors = test_vectors,
    .try_forgeries = harness_sign_try_forgeries,
    .checks = harness_sign_checks,
};
