/* Signatures: the operations, the KATs, and the checks of valid input. */
#include "sign_calls.h"

struct sign_state state = {
    .pk.name = "public key",
    .sk.name = "secret key",
    .message.name = "message",
    .signed_message.name = "signed message",
    .opened.name = "opened message",
    .signature.name = "signature",
    .ppk.name = "prepared public key",
    .psk.name = "prepared secret key",
};

static void report_sizes(void) {
    harness_say("size public-key %zu", API->public_key_bytes);
    harness_say("size secret-key %zu", API->secret_key_bytes);
    harness_say("size signature %zu", API->signature_bytes);
}

static void begin_iteration(size_t message_bytes) {
    new_key_buffers();
    new_message(message_bytes);
}

static void end_iteration(void) {
    check_canaries("an operation");
    expect_message(state.opened.bytes, state.length.opened);
}

static void report_lengths(void) {
    harness_say("length signature %zu", state.length.signed_message - state.message.size);
}

void harness_sign_write_record(size_t count) {
    uint8_t seed[NIST_SEED_BYTES];
    (void)randombytes(seed, sizeof seed);
    new_message(33 * (count + 1));
    harness_use_nist(seed);
    checked_keypair();
    harness_rng_mark();
    checked_sign();

    harness_transcript_number("count = ", count);
    harness_transcript_hex("seed = ", seed, sizeof seed, UPPER_HEX);
    harness_transcript_number("mlen = ", state.message.size);
    harness_transcript_hex("msg = ", state.message.bytes, state.message.size, UPPER_HEX);
    harness_transcript_hex("pk = ", state.pk.bytes, state.pk.size, UPPER_HEX);
    harness_transcript_hex("sk = ", state.sk.bytes, state.sk.size, UPPER_HEX);
    harness_transcript_number("smlen = ", state.length.signed_message);
    harness_transcript_hex("sm = ", state.signed_message.bytes, state.length.signed_message,
                           UPPER_HEX);
}

static void write_kat(size_t count) {
    harness_sign_write_record(count);
    checked_open();
    /* No digest covers verification, and one that checks nothing would top every table. */
    if (count == 0) {
        harness_say("fact signature-bytes %zu", state.length.signed_message - state.message.size);
        expect_bit_matters(state.length.signed_message / 2, 0);
    }
}

static void write_test_vectors(void) {
    for (size_t size = 0; size <= 1024; size = size == 0 ? 1 : 2 * size) {
        new_message(size);
        checked_keypair();
        checked_sign();
        record(&state.pk, state.pk.size);
        record(&state.sk, state.sk.size);
        record(&state.signed_message, state.length.signed_message);
        checked_open();
    }
}

/* Signs and opens messages of several lengths, and adds all outputs to the transcript. */
static void round_trip(void) {
    static const size_t sizes[] = {0, 1, MESSAGE_BYTES, 136, 100001};
    checked_keypair();
    record(&state.pk, state.pk.size);
    record(&state.sk, state.sk.size);
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        harness_use_seeded(0, i, 1);
        new_message(sizes[i]);
        checked_sign();
        record(&state.signed_message, state.length.signed_message);
        checked_open();
    }
}

/* Repeats round_trip at odd addresses. The transcript must be the same. */
static void unaligned_buffers(void) {
    harness_use_layout(UNALIGNED);
    round_trip();
    harness_sign_prepared_round_trip();
}

static void first_keypair(void) {
    expect_success("crypto_sign_keypair", call_keypair());
}

static void first_rejection(void) {
    expect_bit_matters(state.length.signed_message / 2, 0);
}

static void first_detached_rejection(void) {
    state.message.bytes[0] ^= 1;
    if (call_verify() == 0) {
        harness_fail("crypto_sign_verify accepted a changed message");
    }
    state.message.bytes[0] ^= 1;
}

/* Makes each call in a process of its own. This one must not have called the scheme yet. */
static void first_call(void) {
    harness_use_layout(SHARED);
    begin_iteration(MESSAGE_BYTES);
    harness_buffer_reset(&state.signature, API->signature_bytes);
    harness_in_child(first_keypair);
    harness_in_child(checked_sign);
    harness_in_child(checked_open);
    harness_in_child(first_rejection);
    if (API->signature != NULL) {
        harness_in_child(checked_signature);
        harness_in_child(checked_verify);
        harness_in_child(first_detached_rejection);
    }
    harness_sign_prepared_first_calls();

    /* A signer and a verifier that lack the same set-up agree, so ask one that has had it too. */
    static struct buffer pk = {.name = "public key"};
    harness_buffer_fill(&pk, &state.pk, GENUINE);
    checked_keypair();
    harness_buffer_fill(&state.pk, &pk, GENUINE);
    checked_open();
    if (API->signature != NULL) {
        checked_verify();
    }
}

static void overlapping_buffers(void) {
    checked_keypair();
    /* The message at the start, where the signature goes; and where it will end up. */
    const size_t offsets[] = {0, API->signature_bytes};
    for (size_t i = 0; i < 2; i++) {
        new_message(API->signature_bytes + MESSAGE_BYTES);
        uint8_t *sm = state.signed_message.bytes;
        uint8_t *m = sm + offsets[i];
        size_t *size = &state.length.signed_message;
        memcpy(m, state.message.bytes, state.message.size);
        harness_enter("crypto_sign", &state.sk, NULL);
        int status = API->sign(sm, size, m, state.message.size, state.sk.bytes);
        expect_success("crypto_sign in place", after_call("crypto_sign in place", status));
        harness_enter("crypto_sign_open", &state.pk, NULL);
        status = API->open(m, &state.length.opened, sm, *size, state.pk.bytes);
        expect_success("crypto_sign_open in place",
                       after_call("crypto_sign_open in place", status));
        expect_message(m, state.length.opened);
    }
}

static void randombytes_failure(void) {
    checked_keypair();
    new_message(MESSAGE_BYTES);
    harness_sign_prepared_rng_failure();
    harness_use_failing();
    harness_expect_rng_failure_reported("crypto_sign", call_sign());
    if (API->signature != NULL) {
        harness_buffer_reset(&state.signature, API->signature_bytes);
        harness_expect_rng_failure_reported("crypto_sign_signature", call_signature());
    }
    harness_expect_rng_failure_reported("crypto_sign_keypair", call_keypair());
}

static const struct operation operations[] = {
    {"keypair", keypair}, {"sign", sign}, {"verify", verify}, {NULL, NULL}};

static const struct check kat_checks[] = {
    {"changed-signature", harness_sign_changed_signature},
    {"signature-bytes", harness_sign_signature_bytes},
    {"key-bytes", harness_sign_key_bytes},
    {"wrong-key", harness_sign_wrong_key}, /* last, since it replaces the key */
    {NULL, NULL},
};

static const struct check checks[] = {
    {"round-trip", round_trip},
    {"first-call", first_call},
    {"message-bytes", harness_sign_message_bytes},
    {"detached-api", harness_sign_detached_api},
    {"unaligned-buffers", unaligned_buffers},
    {"overlapping-buffers", overlapping_buffers},
    {"randombytes-failure", randombytes_failure},
    {"guard-pages", harness_sign_guard_pages},
    {"every-bit", harness_sign_every_bit},
    {"every-length", harness_sign_every_length},
    {"withheld-message", harness_sign_withheld_message},
    {"extreme-input", harness_sign_extreme_input},
    {"damaged-key", harness_sign_damaged_key},
    {"prepared-keys", harness_sign_prepared_keys},
    {"prepared-forgeries", harness_sign_prepared_forgeries},
    {"prepared-damage", harness_sign_prepared_damage},
    {"prepared-bad-input", harness_sign_prepared_bad_input},
    {NULL, NULL},
};

const struct kind harness_sign_kind = {
    .report_sizes = report_sizes,
    .begin_iteration = begin_iteration,
    .operations = operations,
    .end_iteration = end_iteration,
    .lengths = &state.length,
    .lengths_size = sizeof state.length,
    .write_kat = write_kat,
    .write_test_vectors = write_test_vectors,
    .kat_checks = kat_checks,
    .checks = checks,
    .prepared = &harness_sign_prepared_kind,
    .report_lengths = report_lengths,
};
