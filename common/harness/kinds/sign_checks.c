/* Functional and negative tests of a signature scheme. */
#include <string.h>

#include "../core/protocol.h"
#include "../core/random.h"
#include "../core/scheme.h"
#include "../core/transcript.h"
#include "sign.h"

#define MESSAGE_BYTES ((size_t)59)
#define SLOW_KEYPAIR_SECONDS 5.0

static struct sign_state *const state = &harness_sign_state;
static const struct sign_api *const api = &harness_scheme.sign;

static void make_signed_message(void) {
    harness_sign_make_keys();
    harness_sign_new_message(MESSAGE_BYTES);
    harness_sign_sign();
}

/* Writes all outputs to the transcript, by which implementations are compared. */
static void round_trip(void) {
    static const size_t sizes[] = {0, 1, MESSAGE_BYTES, 136, 100001};
    harness_sign_make_keys();
    harness_transcript_hex("", state->pk.bytes, state->pk.size, LOWER_HEX);
    harness_transcript_hex("", state->sk.bytes, state->sk.size, LOWER_HEX);
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        harness_use_seeded(0, i, 1);
        harness_sign_new_message(sizes[i]);
        harness_sign_sign();
        harness_transcript_hex("", state->signed_message.bytes, state->signed_bytes, LOWER_HEX);
        harness_sign_open();
    }
}

/* Has the same transcript as round_trip. */
static void unaligned_buffers(void) {
    harness_use_layout(UNALIGNED);
    round_trip();
}

static void try_another_key(void) {
    /* A second key pair would double the time of Rainbow's tests, so random bytes stand in. */
    if (state->keypair_seconds > SLOW_KEYPAIR_SECONDS) {
        harness_use_seeded(0, 0, 1);
        (void)randombytes(state->pk.bytes, state->pk.size);
    } else {
        harness_sign_make_keys();
    }
    harness_sign_expect_rejection(state->signed_bytes, "a signature made with another key");
}

static void try_changed_signatures(void) {
    size_t size = state->signed_bytes;
    for (unsigned bit = 0; bit < 8; bit++) {
        harness_sign_expect_bit_matters((size - 1) * bit / 7, bit);
    }
    harness_sign_expect_rejection(size - 1, "a signed message without its last byte");
    harness_sign_expect_rejection(size - state->message.size - 1, "less than a signature");
    harness_sign_expect_rejection(0, "an empty signed message");
    harness_sign_open(); /* the rejections were for the changes alone */
}

void harness_sign_try_forgeries(void) {
    try_changed_signatures();
    try_another_key();
}

static void wrong_key(void) {
    make_signed_message();
    try_another_key();
}

static void changed_signature(void) {
    make_signed_message();
    try_changed_signatures();
}

static void overlapping_buffers(void) {
    harness_sign_make_keys();
    /* The message at the start, where the signature goes; and where it will end up. */
    const size_t offsets[] = {0, api->signature_bytes};
    for (size_t i = 0; i < 2; i++) {
        harness_sign_new_message(api->signature_bytes + MESSAGE_BYTES);
        uint8_t *sm = state->signed_message.bytes;
        uint8_t *m = sm + offsets[i];
        memcpy(m, state->message.bytes, state->message.size);
        harness_sign_expect_success(
            "crypto_sign in place",
            api->sign(sm, &state->signed_bytes, m, state->message.size, state->sk.bytes));
        harness_sign_expect_success(
            "crypto_sign_open in place",
            api->open(m, &state->opened_bytes, sm, state->signed_bytes, state->pk.bytes));
        harness_sign_expect_message(m, state->opened_bytes);
    }
}

static int verify_detached(const struct buffer *signature, size_t size) {
    int status = api->verify(signature->bytes, size, state->message.bytes, state->message.size,
                             state->pk.bytes);
    harness_sign_after("crypto_sign_verify");
    return status;
}

static void expect_detached_rejection(const struct buffer *signature, size_t size,
                                      const char *what) {
    if (verify_detached(signature, size) == 0) {
        harness_fail("crypto_sign_verify accepted %s", what);
    }
}

static int sign_detached(struct buffer *signature, size_t *size) {
    harness_buffer_reset(signature, api->signature_bytes);
    int status = api->signature(signature->bytes, size, state->message.bytes, state->message.size,
                                state->sk.bytes);
    harness_buffer_check(signature, "crypto_sign_signature");
    return status;
}

size_t harness_sign_detached(struct buffer *signature) {
    size_t size = 0;
    harness_sign_expect_success("crypto_sign_signature", sign_detached(signature, &size));
    if (size == 0 || size > signature->size) {
        harness_fail("crypto_sign_signature gave a length of %zu", size);
    }
    harness_sign_expect_success("crypto_sign_verify", verify_detached(signature, size));
    return size;
}

static void detached_api(void) {
    static struct buffer signature = {.name = "signature"}, longer = {.name = "signature"};
    if (api->signature == NULL) {
        harness_fail("the program was built without the detached API");
    }
    harness_sign_make_keys();
    harness_sign_new_message(MESSAGE_BYTES);
    const size_t size = harness_sign_detached(&signature);
    expect_detached_rejection(&signature, size - 1, "a signature that is too short");
    harness_buffer_reset(&longer, size + 1);
    memcpy(longer.bytes, signature.bytes, size);
    expect_detached_rejection(&longer, size + 1, "a signature that is too long");
    signature.bytes[size / 2] ^= 1;
    expect_detached_rejection(&signature, size, "a changed signature");
    signature.bytes[size / 2] ^= 1;
    state->message.bytes[0] ^= 1;
    expect_detached_rejection(&signature, size, "a changed message");
}

static void expect_failure_passed_on(const char *operation, int status) {
    harness_sign_after(operation);
    harness_expect_failure_passed_on(operation, status);
}

static void randombytes_failure(void) {
    static struct buffer signature = {.name = "signature"};
    harness_sign_make_keys();
    harness_sign_new_message(MESSAGE_BYTES);
    harness_use_failing();
    size_t size = 0;
    expect_failure_passed_on("crypto_sign",
                             api->sign(state->signed_message.bytes, &size, state->message.bytes,
                                       state->message.size, state->sk.bytes));
    if (api->signature != NULL) {
        expect_failure_passed_on("crypto_sign_signature", sign_detached(&signature, &size));
    }
    expect_failure_passed_on("crypto_sign_keypair", api->keypair(state->pk.bytes, state->sk.bytes));
}

const struct check harness_sign_checks[] = {
    {"round-trip", round_trip},
    {"wrong-key", wrong_key},
    {"changed-signature", changed_signature},
    {"detached-api", detached_api},
    {"unaligned-buffers", unaligned_buffers},
    {"overlapping-buffers", overlapping_buffers},
    {"randombytes-failure", randombytes_failure},
    {"guard-pages", harness_sign_guard_pages},
    {"every-bit", harness_sign_every_bit},
    {"every-length", harness_sign_every_length},
    {"withheld-message", harness_sign_withheld_message},
    {"extreme-input", harness_sign_extreme_input},
    {"damaged-key", harness_sign_damaged_key},
    {NULL, NULL},
};
