/* Signatures with prepared keys: the operations, the KATs, and the checks. Each check holds the
 * four functions against the detached API. */
#include <stdio.h>

#include "sign_calls.h"

#define SIGNER "crypto_sign_signature_prepared"
#define VERIFIER "crypto_sign_verify_prepared"
#define FLIPPED_PLACES ((size_t)5) /* in a damaged key: both ends, and evenly between */

static struct buffer expected = {.name = "signature"}; /* that crypto_sign_signature gave */

/* The calls. */

static int prepare_pk(void) {
    return API->prepared->prepare_pk(state.ppk.bytes, state.pk.bytes);
}

static int prepare_sk(void) {
    return API->prepared->prepare_sk(state.psk.bytes, state.sk.bytes);
}

static int sign_prepared(void) {
    return API->prepared->signature(state.signature.bytes, &state.length.signature,
                                    state.message.bytes, state.message.size, state.psk.bytes);
}

static int verify_prepared(void) {
    return API->prepared->verify(state.signature.bytes, state.length.signature, state.message.bytes,
                                 state.message.size, state.ppk.bytes);
}

static int call_prepare_pk(void) {
    return call("crypto_sign_prepare_pk", prepare_pk, &state.pk, NULL, NULL);
}

static int call_prepare_sk(void) {
    return call("crypto_sign_prepare_sk", prepare_sk, &state.sk, NULL, NULL);
}

static int call_sign_prepared(void) {
    return call(SIGNER, sign_prepared, &state.message, &state.psk, NULL);
}

static int call_verify_prepared(void) {
    return call(VERIFIER, verify_prepared, &state.signature, &state.message, &state.ppk);
}

static const struct prepared_api *claimed_api(void) {
    if (API->prepared == NULL) {
        harness_fail("the program was built without prepared keys");
    }
    return API->prepared;
}

static void new_prepared_buffers(void) {
    harness_buffer_reset(&state.ppk, claimed_api()->public_key_bytes);
    harness_buffer_reset(&state.psk, claimed_api()->secret_key_bytes);
}

static void new_signature_buffer(void) {
    harness_buffer_reset(&state.signature, API->signature_bytes);
    state.length.signature = SIZE_MAX;
}

static void checked_prepare_pk(void) {
    expect_success("crypto_sign_prepare_pk", call_prepare_pk());
}

static void checked_prepare_sk(void) {
    expect_success("crypto_sign_prepare_sk", call_prepare_sk());
}

static void prepare_keys(void) {
    new_prepared_buffers();
    checked_prepare_sk();
    checked_prepare_pk();
}

/* Signs the message with crypto_sign_signature, from the RNG's mark, and keeps that as expected. */
static void make_expected(void) {
    harness_rng_rewind();
    new_signature_buffer();
    checked_signature();
    const struct buffer made = {.bytes = state.signature.bytes, .size = state.length.signature};
    harness_buffer_fill(&expected, &made, GENUINE);
}

/* Fails unless the prepared secret key gives the expected signature, from the RNG's mark.
 * `situation` ends the message. */
static void expect_same_signature(const char *situation) {
    harness_rng_rewind();
    const int status = call_sign_prepared();
    if (status != 0) {
        harness_fail(SIGNER " returned %d for valid input%s", status, situation);
    }
    if (state.length.signature != expected.size ||
        memcmp(state.signature.bytes, expected.bytes, expected.size) != 0) {
        harness_fail(SIGNER " and crypto_sign_signature differ, with the same randomness and a "
                            "message of %zu bytes%s",
                     state.message.size, situation);
    }
}

static void expect_accepted(const char *situation) {
    if (call_verify_prepared() != 0) {
        harness_fail(VERIFIER " rejected a valid signature of a message of %zu bytes%s",
                     state.message.size, situation);
    }
}

/* Fails unless the prepared keys give the expected signature, and accept it. */
static void expect_keys_work(const char *situation) {
    new_signature_buffer();
    expect_same_signature(situation);
    expect_accepted(situation);
}

/* Signs the message through both APIs, and verifies that with the prepared key. */
static void sign_both_ways(void) {
    harness_rng_mark();
    make_expected();
    expect_keys_work("");
}

/* Fails if the prepared verifier accepts the buffer with one bit changed. */
static void expect_change_matters(const struct buffer *buffer, size_t byte) {
    buffer->bytes[byte] ^= 1;
    if (call_verify_prepared() == 0) {
        harness_fail(VERIFIER " accepted a %s with bit 0 of byte %zu changed", buffer->name, byte);
    }
    buffer->bytes[byte] ^= 1;
}

/* Returns the status of the prepared verifier, and fails unless the other's verdict is the same. */
static int call_both_verifiers(void) {
    const int status = call_verify_prepared();
    if ((status == 0) != (call_verify() == 0)) {
        harness_fail(VERIFIER " %s a signature of %zu bytes that crypto_sign_verify %s",
                     status == 0 ? "accepted" : "rejected", state.length.signature,
                     status == 0 ? "rejects" : "accepts");
    }
    return status;
}

/* What is measured, and the KATs. */

static void report_sizes(void) {
    harness_say("size public-key %zu", claimed_api()->public_key_bytes);
    harness_say("size secret-key %zu", claimed_api()->secret_key_bytes);
}

static void begin_iteration(size_t message_bytes) {
    new_key_buffers();
    new_prepared_buffers();
    new_message(message_bytes);
    new_signature_buffer();
}

static void end_iteration(void) {
    check_canaries("an operation");
}

/* Writes the usual KAT, and makes its signature again through both APIs. */
static void write_kat(size_t count) {
    char situation[sizeof ", in KAT count 18446744073709551615"];
    (void)snprintf(situation, sizeof situation, ", in KAT count %zu", count);
    harness_sign_write_record(count);
    prepare_keys();
    make_expected();
    expect_keys_work(situation);
    /* A verifier that checks nothing would top the table. */
    if (count == 0) {
        expect_change_matters(&state.signature, state.length.signature / 2);
        expect_change_matters(&state.message, 0);
    }
}

static const struct operation operations[] = {{"keypair", keypair},
                                              {"prepare-sk", prepare_sk},
                                              {"sign-prepared", sign_prepared},
                                              {"prepare-pk", prepare_pk},
                                              {"verify-prepared", verify_prepared},
                                              {NULL, NULL}};

/* Those of keypair, sign and verify, so that an iteration has the key and the retries that it has
 * without prepared keys. */
static const uint8_t streams[] = {1, 4, 2, 5, 3};

const struct kind harness_sign_prepared_kind = {
    .report_sizes = report_sizes,
    .begin_iteration = begin_iteration,
    .operations = operations,
    .end_iteration = end_iteration,
    .streams = streams,
    .lengths = &state.length,
    .lengths_size = sizeof state.length,
    .write_kat = write_kat,
};

/* The checks of valid input. */

static struct buffer spare_ppk = {.name = "prepared public key"},
                     spare_psk = {.name = "prepared secret key"};

static void swap(struct buffer *one, struct buffer *other) {
    const struct buffer held = *one;
    *one = *other;
    *other = held;
}

static void swap_with_spares(void) {
    swap(&state.ppk, &spare_ppk);
    swap(&state.psk, &spare_psk);
}

static void wipe(const struct buffer *buffer) {
    memset(buffer->bytes, 0, buffer->size);
}

/* Copies the prepared keys to buffers of this layout, and wipes the places where they were. */
static void move_prepared_keys(enum layout layout) {
    harness_use_layout(layout);
    harness_buffer_fill(&spare_ppk, &state.ppk, GENUINE);
    harness_buffer_fill(&spare_psk, &state.psk, GENUINE);
    harness_use_layout(ALIGNED);
    wipe(&state.ppk);
    wipe(&state.psk);
    swap_with_spares();
}

/* Signs several messages with one prepared key, and then shows that its bytes are all it needs. */
void harness_sign_prepared_keys(void) {
    static const size_t sizes[] = {0, 1, 100001, MESSAGE_BYTES};
    checked_keypair();
    prepare_keys();
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        harness_use_seeded(0, i, 1);
        new_message(sizes[i]);
        sign_both_ways();
        record(&expected, expected.size);
    }
    move_prepared_keys(UNALIGNED);
    expect_keys_work(", once the prepared key was copied to an odd address");

    harness_use_layout(UNALIGNED);
    prepare_keys();
    harness_use_layout(ALIGNED);
    expect_keys_work(", with a key that was prepared at an odd address");
    move_prepared_keys(ALIGNED);
    expect_keys_work(", once the prepared key was copied from an odd address");

    wipe(&state.pk);
    wipe(&state.sk);
    expect_keys_work(", once the key that was prepared had been wiped");

    swap_with_spares();
    checked_keypair();
    prepare_keys();
    swap_with_spares();
    expect_keys_work(", once another key had been prepared");

    checked_prepare_sk();
    checked_prepare_pk();
    make_expected();
    expect_keys_work(", with a key that was prepared over another");
}

void harness_sign_prepared_round_trip(void) {
    if (API->prepared != NULL) {
        prepare_keys();
        sign_both_ways();
    }
}

static void first_signature(void) {
    expect_same_signature(", as the first call of a process");
}

static void first_acceptance(void) {
    expect_accepted(", as the first call of a process");
}

static void first_rejection(void) {
    expect_change_matters(&state.message, 0);
}

/* Makes each call with prepared keys in a process of its own. The buffers are SHARED, and the
 * signature in them was made in a child, from this RNG's state. */
void harness_sign_prepared_first_calls(void) {
    if (API->prepared == NULL) {
        return;
    }
    const struct buffer made = {.bytes = state.signature.bytes, .size = state.length.signature};
    harness_buffer_fill(&expected, &made, GENUINE);
    harness_rng_mark();
    new_prepared_buffers();
    new_signature_buffer();
    harness_in_child(checked_prepare_sk);
    harness_in_child(checked_prepare_pk);
    harness_in_child(first_signature);
    harness_in_child(first_acceptance);
    harness_in_child(first_rejection);
}

void harness_sign_prepared_rng_failure(void) {
    if (API->prepared == NULL) {
        return;
    }
    prepare_keys();
    new_signature_buffer();
    harness_use_failing();
    harness_expect_rng_failure_reported(SIGNER, call_sign_prepared());
    harness_expect_rng_failure_reported("crypto_sign_prepare_sk", call_prepare_sk());
    harness_expect_rng_failure_reported("crypto_sign_prepare_pk", call_prepare_pk());
}

/* The checks that the two verifiers accept the same. */

/* Prepares the public key as it is now, and fails unless the verifiers agree under it. A key that
 * is refused has no prepared form to try. */
static void expect_same_verdict(const char *key) {
    harness_buffer_reset(&state.ppk, state.ppk.size);
    const int refused = call_prepare_pk() != 0, valid = call_verify() == 0;
    if (refused && valid) {
        harness_fail("crypto_sign_prepare_pk refused %s, under which crypto_sign_verify accepts a "
                     "signature",
                     key);
    }
    if (!refused && valid != (call_verify_prepared() == 0)) {
        harness_fail("under %s, " VERIFIER " %s a signature that crypto_sign_verify %s", key,
                     valid ? "rejected" : "accepted", valid ? "accepts" : "rejects");
    }
}

static void try_key_change(size_t byte, unsigned mask) {
    char key[sizeof "a public key with byte 18446744073709551615 changed"];
    (void)snprintf(key, sizeof key, "a public key with byte %zu changed", byte);
    state.pk.bytes[byte] ^= (uint8_t)mask;
    expect_same_verdict(key);
    state.pk.bytes[byte] ^= (uint8_t)mask;
}

static void try_key_byte(size_t index) {
    static unsigned next_bit;
    try_key_change(index, 1U << next_bit++ % 8);
}

/* Prepares the keys if they are new, and signs. */
static void sign_with_latest_keys(void) {
    static struct buffer prepared = {.name = "public key"};
    if (prepared.bytes == NULL || memcmp(prepared.bytes, state.pk.bytes, state.pk.size) != 0) {
        prepare_keys();
        harness_buffer_fill(&prepared, &state.pk, GENUINE);
    }
    sign_both_ways();
}

void harness_sign_prepared_forgeries(void) {
    /* No verifier may accept a changed message, so there the other need not be asked. */
    static const struct detached api = {VERIFIER, sign_with_latest_keys, call_both_verifiers,
                                        call_verify_prepared};
    harness_sign_sweep_detached(&api);

    harness_use_seeded(0, 0, 3);
    checked_keypair();
    new_message(MESSAGE_BYTES);
    sign_with_latest_keys();
    state.length.signature = 0;
    (void)call_both_verifiers();
    state.length.signature = expected.size;
    try_key_change(state.pk.size - 1, 0x80); /* where padding would be */
    try_key_change(state.pk.size - 1, 0x01);
    harness_bisect((struct range){.what = "bytes of the public key",
                                  .size = state.pk.size,
                                  .try_at = try_key_byte,
                                  .allowed_gap = state.pk.size / 8,
                                  .share = 0.5});
    checked_keypair();
    expect_same_verdict("another public key");
}

/* The checks with input that no honest party gives. Every buffer lies at an inaccessible page. */

static void sign_beside_guards(enum layout layout, size_t message_bytes) {
    harness_use_layout(layout);
    checked_keypair();
    new_message(message_bytes);
    prepare_keys();
    sign_both_ways();
}

/* Makes the signature `size` bytes of the expected one, with filler beyond its end. */
static void resize_signature(size_t size) {
    harness_buffer_reset(&state.signature, size);
    memcpy(state.signature.bytes, expected.bytes, size < expected.size ? size : expected.size);
    state.length.signature = size;
}

/* Puts a damaged copy in the place of a prepared key: other bytes, or the genuine ones with one
 * of FLIPPED_PLACES inverted. */
static void damage(struct buffer *key, struct buffer *spare, enum filling filling, size_t place) {
    harness_buffer_fill(spare, key, filling);
    if (filling == GENUINE) {
        spare->bytes[(spare->size - 1) * place / (FLIPPED_PLACES - 1)] ^= 0xFF;
    }
    swap(key, spare);
}

/* Verifies with a damaged prepared key. Under it anything may be valid, so it is enough to
 * return. */
static void verify_with_damaged_key(enum filling filling, size_t place) {
    resize_signature(expected.size);
    damage(&state.ppk, &spare_ppk, filling, place);
    (void)call_verify_prepared();
    swap(&state.ppk, &spare_ppk);
}

static void sign_with_damaged_key(enum filling filling, size_t place) {
    new_signature_buffer();
    damage(&state.psk, &spare_psk, filling, place);
    if (call_sign_prepared() == 0 &&
        (state.length.signature == 0 || state.length.signature > state.signature.size)) {
        harness_fail("with a damaged key, " SIGNER " returned 0 and a length of %zu",
                     state.length.signature);
    }
    swap(&state.psk, &spare_psk);
}

void harness_sign_prepared_damage(void) {
    sign_beside_guards(GUARD_AT_START, MESSAGE_BYTES);
    verify_with_damaged_key(RANDOM, 0);
    sign_with_damaged_key(RANDOM, 0);

    sign_beside_guards(GUARD_AT_END, MESSAGE_BYTES);
    const double started = harness_hal_cpu_seconds();
    expect_same_signature("");
    const double signing = harness_hal_cpu_seconds() - started;
    for (size_t place = 0; place < FLIPPED_PLACES; place++) {
        verify_with_damaged_key(GENUINE, place);
        sign_with_damaged_key(GENUINE, place);
    }
    const size_t cases = 2 * (1 + FLIPPED_PLACES + FILLINGS - RANDOM);
    size_t left_out = 0;
    for (enum filling filling = RANDOM; filling < FILLINGS; filling++) {
        verify_with_damaged_key(filling, 0);
        /* A slow signer that is about to give up could not be told from one that never will. */
        if (filling == RANDOM || harness_sweep_affords(MAX_ATTEMPTS * signing)) {
            sign_with_damaged_key(filling, 0);
        } else {
            left_out++;
        }
    }
    harness_sweep_report(cases - left_out, cases);
}

/* Tries one changed bit of the signature, or after those one length up to twice the right one. */
static void try_bit_or_length(size_t index) {
    const size_t bits = 8 * expected.size;
    resize_signature(index < bits ? expected.size : index - bits);
    if (index < bits) {
        state.signature.bytes[index / 8] ^= (uint8_t)(1U << index % 8);
    }
    (void)call_both_verifiers();
}

void harness_sign_prepared_bad_input(void) {
    static struct buffer pk = {.name = "public key"};
    sign_beside_guards(GUARD_AT_END, SHORT_MESSAGE_BYTES);
    harness_sweep(10 * expected.size + 1, try_bit_or_length);

    harness_buffer_fill(&pk, &state.pk, GENUINE);
    for (enum filling key = GENUINE; key < FILLINGS; key++) {
        harness_buffer_fill(&state.pk, &pk, key);
        for (enum filling signature = GENUINE; signature < FILLINGS; signature++) {
            char name[sizeof "a public key of all-zero bytes"];
            (void)snprintf(name, sizeof name, "a public key of %s bytes",
                           harness_filling_names[key]);
            harness_buffer_fill(&state.signature, &expected, signature);
            state.length.signature = expected.size;
            expect_same_verdict(name);
        }
    }
    /* The secret key that is prepared may be damaged too. */
    for (enum filling filling = RANDOM; filling < FILLINGS; filling++) {
        harness_buffer_fill(&state.sk, &state.sk, filling);
        (void)call_prepare_sk();
    }
}
