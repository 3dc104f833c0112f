/* Signatures: the operations, the KATs, and the functional and negative checks. */
#include "sign.h"

#include <stdio.h>
#include <string.h>

#include "../core/kind.h"
#include "../platform/hal.h"

#define API ((const struct sign_api *)harness_scheme.api)

#define MESSAGE_BYTES ((size_t)59)
#define SLOW_KEYPAIR_SECONDS 5.0

static struct {
    struct buffer pk, sk, message, signed_message, opened;
    size_t signed_bytes, opened_bytes;
    double keypair_seconds; /* of CPU time, for the latest */
} state = {
    .pk.name = "public key",
    .sk.name = "secret key",
    .message.name = "message",
    .signed_message.name = "signed message",
    .opened.name = "opened message",
};

static int keypair(void) {
    return API->keypair(state.pk.bytes, state.sk.bytes);
}

static int sign(void) {
    return API->sign(state.signed_message.bytes, &state.signed_bytes, state.message.bytes,
                     state.message.size, state.sk.bytes);
}

static int verify(void) {
    return API->open(state.opened.bytes, &state.opened_bytes, state.signed_message.bytes,
                     state.signed_bytes, state.pk.bytes);
}

static void new_key_buffers(void) {
    harness_buffer_reset(&state.pk, API->public_key_bytes);
    harness_buffer_reset(&state.sk, API->secret_key_bytes);
}

/* Draws a message, and resets the buffers that depend on its length. */
static void new_message(size_t size) {
    harness_buffer_reset(&state.message, size);
    harness_buffer_reset(&state.signed_message, size + API->signature_bytes);
    /* By NIST's API, crypto_sign_open may use as much room as the signed message takes. */
    harness_buffer_reset(&state.opened, size + API->signature_bytes);
    state.signed_bytes = state.opened_bytes = SIZE_MAX;
    (void)randombytes(state.message.bytes, size);
}

static void check_canaries(const char *operation) {
    const struct buffer *buffers[] = {
        &state.pk, &state.sk, &state.message, &state.signed_message, &state.opened, NULL};
    for (size_t i = 0; buffers[i] != NULL; i++) {
        if (buffers[i]->bytes != NULL) {
            harness_buffer_check(buffers[i], operation);
        }
    }
}

/* Fails if a canary has changed, and tells the host that the program is alive. */
static void after_call(const char *operation) {
    check_canaries(operation);
    harness_say("tick");
}

static void expect_success(const char *operation, int status) {
    after_call(operation);
    if (status != 0) {
        harness_fail("%s returned %d for valid input", operation, status);
    }
}

static void expect_message(const uint8_t *bytes, size_t size) {
    if (size != state.message.size || memcmp(bytes, state.message.bytes, size) != 0) {
        harness_fail("crypto_sign_open did not give back the message of %zu bytes",
                     state.message.size);
    }
}

/* Calls an operation, and fails unless it succeeds and keeps the canaries and the registers. */
static void call_checked(const char *operation, int (*run)(void)) {
    expect_success(operation, harness_call_checking_registers(operation, run));
}

static void checked_keypair(void) {
    new_key_buffers();
    const double started = harness_hal_cpu_seconds();
    call_checked("crypto_sign_keypair", keypair);
    state.keypair_seconds = harness_hal_cpu_seconds() - started;
}

static void checked_sign(void) {
    call_checked("crypto_sign", sign);
    if (state.signed_bytes <= state.message.size ||
        state.signed_bytes > state.signed_message.size) {
        harness_fail("crypto_sign gave a length of %zu for a message of %zu bytes",
                     state.signed_bytes, state.message.size);
    }
}

static void checked_open(void) {
    call_checked("crypto_sign_open", verify);
    expect_message(state.opened.bytes, state.opened_bytes);
}

/* Fails if crypto_sign_open accepts the first `size` bytes of the signed message. */
static void expect_rejection(size_t size, const char *what) {
    size_t whole = state.signed_bytes;
    state.signed_bytes = size;
    int status = harness_call_checking_registers("crypto_sign_open", verify);
    state.signed_bytes = whole;
    after_call("crypto_sign_open");
    if (status == 0) {
        harness_fail("crypto_sign_open accepted %s", what);
    }
}

static void expect_bit_matters(size_t byte, unsigned bit) {
    char what[96];
    (void)snprintf(what, sizeof what, "a signed message with bit %u of byte %zu changed", bit,
                   byte);
    state.signed_message.bytes[byte] ^= (uint8_t)(1U << bit);
    expect_rejection(state.signed_bytes, what);
    state.signed_message.bytes[byte] ^= (uint8_t)(1U << bit);
}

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
    expect_message(state.opened.bytes, state.opened_bytes);
}

static void write_kat(size_t count) {
    uint8_t seed[NIST_SEED_BYTES];
    (void)randombytes(seed, sizeof seed);
    new_message(33 * (count + 1));
    harness_use_nist(seed);
    checked_keypair();
    checked_sign();

    harness_transcript_number("count = ", count);
    harness_transcript_hex("seed = ", seed, sizeof seed, UPPER_HEX);
    harness_transcript_number("mlen = ", state.message.size);
    harness_transcript_hex("msg = ", state.message.bytes, state.message.size, UPPER_HEX);
    harness_transcript_hex("pk = ", state.pk.bytes, state.pk.size, UPPER_HEX);
    harness_transcript_hex("sk = ", state.sk.bytes, state.sk.size, UPPER_HEX);
    harness_transcript_number("smlen = ", state.signed_bytes);
    harness_transcript_hex("sm = ", state.signed_message.bytes, state.signed_bytes, UPPER_HEX);

    checked_open();
    /* No digest covers verification, and one that checks nothing would top every table. */
    if (count == 0) {
        harness_say("fact signature-bytes %zu", state.signed_bytes - state.message.size);
        expect_bit_matters(state.signed_bytes / 2, 0);
    }
}

static void write_test_vectors(void) {
    for (size_t size = 0; size <= 1024; size = size == 0 ? 1 : 2 * size) {
        new_message(size);
        checked_keypair();
        checked_sign();
        harness_transcript_hex("", state.pk.bytes, state.pk.size, LOWER_HEX);
        harness_transcript_hex("", state.sk.bytes, state.sk.size, LOWER_HEX);
        harness_transcript_hex("", state.signed_message.bytes, state.signed_bytes, LOWER_HEX);
        checked_open();
    }
}

/* The functional and negative checks. */

static void make_signed_message(void) {
    checked_keypair();
    new_message(MESSAGE_BYTES);
    checked_sign();
}

/* Signs and opens messages of several lengths, and adds all outputs to the transcript. */
static void round_trip(void) {
    static const size_t sizes[] = {0, 1, MESSAGE_BYTES, 136, 100001};
    checked_keypair();
    harness_transcript_hex("", state.pk.bytes, state.pk.size, LOWER_HEX);
    harness_transcript_hex("", state.sk.bytes, state.sk.size, LOWER_HEX);
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        harness_use_seeded(0, i, 1);
        new_message(sizes[i]);
        checked_sign();
        harness_transcript_hex("", state.signed_message.bytes, state.signed_bytes, LOWER_HEX);
        checked_open();
    }
}

/* Repeats round_trip at odd addresses. The transcript must be the same. */
static void unaligned_buffers(void) {
    harness_use_layout(UNALIGNED);
    round_trip();
}

static void try_another_key(void) {
    /* A second key pair would double the time of Rainbow's tests, so take random bytes. */
    if (state.keypair_seconds > SLOW_KEYPAIR_SECONDS) {
        harness_use_seeded(0, 0, 1);
        (void)randombytes(state.pk.bytes, state.pk.size);
    } else {
        checked_keypair();
    }
    expect_rejection(state.signed_bytes, "a signature made with another key");
}

static void try_changed_signatures(void) {
    size_t size = state.signed_bytes;
    for (unsigned bit = 0; bit < 8; bit++) {
        expect_bit_matters((size - 1) * bit / 7, bit);
    }
    expect_rejection(size - 1, "a signed message without its last byte");
    expect_rejection(size - state.message.size - 1, "less than a signature");
    expect_rejection(0, "an empty signed message");
    checked_open(); /* the rejections were for the changes alone */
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
    checked_keypair();
    /* The message at the start, where the signature goes; and where it will end up. */
    const size_t offsets[] = {0, API->signature_bytes};
    for (size_t i = 0; i < 2; i++) {
        new_message(API->signature_bytes + MESSAGE_BYTES);
        uint8_t *sm = state.signed_message.bytes;
        uint8_t *m = sm + offsets[i];
        memcpy(m, state.message.bytes, state.message.size);
        expect_success("crypto_sign in place",
                       API->sign(sm, &state.signed_bytes, m, state.message.size, state.sk.bytes));
        expect_success("crypto_sign_open in place",
                       API->open(m, &state.opened_bytes, sm, state.signed_bytes, state.pk.bytes));
        expect_message(m, state.opened_bytes);
    }
}

static int verify_detached(const struct buffer *signature, size_t size) {
    int status = API->verify(signature->bytes, size, state.message.bytes, state.message.size,
                             state.pk.bytes);
    after_call("crypto_sign_verify");
    return status;
}

static void expect_detached_rejection(const struct buffer *signature, size_t size,
                                      const char *what) {
    if (verify_detached(signature, size) == 0) {
        harness_fail("crypto_sign_verify accepted %s", what);
    }
}

static int sign_detached(struct buffer *signature, size_t *size) {
    harness_buffer_reset(signature, API->signature_bytes);
    int status = API->signature(signature->bytes, size, state.message.bytes, state.message.size,
                                state.sk.bytes);
    harness_buffer_check(signature, "crypto_sign_signature");
    return status;
}

/* Signs the message with the detached API, verifies that, and returns the signature's length. */
static size_t checked_detached(struct buffer *signature) {
    size_t size = 0;
    expect_success("crypto_sign_signature", sign_detached(signature, &size));
    if (size == 0 || size > signature->size) {
        harness_fail("crypto_sign_signature gave a length of %zu", size);
    }
    expect_success("crypto_sign_verify", verify_detached(signature, size));
    return size;
}

static void detached_api(void) {
    static struct buffer signature = {.name = "signature"}, longer = {.name = "signature"};
    if (API->signature == NULL) {
        harness_fail("the program was built without the detached API");
    }
    checked_keypair();
    new_message(MESSAGE_BYTES);
    const size_t size = checked_detached(&signature);
    expect_detached_rejection(&signature, size - 1, "a signature that is too short");
    harness_buffer_reset(&longer, size + 1);
    memcpy(longer.bytes, signature.bytes, size);
    expect_detached_rejection(&longer, size + 1, "a signature that is too long");
    signature.bytes[size / 2] ^= 1;
    expect_detached_rejection(&signature, size, "a changed signature");
    signature.bytes[size / 2] ^= 1;
    state.message.bytes[0] ^= 1;
    expect_detached_rejection(&signature, size, "a changed message");
}

static void expect_rng_failure_reported(const char *operation, int status) {
    after_call(operation);
    harness_expect_rng_failure_reported(operation, status);
}

static void randombytes_failure(void) {
    static struct buffer signature = {.name = "signature"};
    checked_keypair();
    new_message(MESSAGE_BYTES);
    harness_use_failing();
    size_t size = 0;
    expect_rng_failure_reported("crypto_sign",
                                API->sign(state.signed_message.bytes, &size, state.message.bytes,
                                          state.message.size, state.sk.bytes));
    if (API->signature != NULL) {
        expect_rng_failure_reported("crypto_sign_signature", sign_detached(&signature, &size));
    }
    expect_rng_failure_reported("crypto_sign_keypair",
                                API->keypair(state.pk.bytes, state.sk.bytes));
}

/* The checks with input that no honest party sends. Every buffer ends at an inaccessible page. */

/* Short, since each of its bits and lengths costs a whole verification. */
#define SHORT_MESSAGE_BYTES ((size_t)2)
#define SEARCHED_BYTES ((size_t)16) /* of the message, in the output of a failed opening */
#define MAX_EXTRA_BYTES ((size_t)4)
/* A signer may try about this often before it gives up on a key. */
#define MAX_ATTEMPTS 256

static struct buffer bad_pk = {.name = "public key"}, bad_sk = {.name = "secret key"},
                     input = {.name = "signed message"}, output = {.name = "opened message"},
                     detached = {.name = "signature"};
static size_t detached_bytes;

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
    int status = API->open(output.bytes, &size, input.bytes, input.size, key->bytes);
    harness_say("tick");
    return status == 0;
}

static void guard_pages(void) {
    for (enum layout layout = GUARD_AT_END; layout <= GUARD_AT_START; layout++) {
        harness_use_layout(layout);
        checked_keypair();
        new_message(MESSAGE_BYTES);
        checked_sign();
        /* A signature may be shorter than the room that it was given. */
        resize(&input, state.signed_bytes, state.signed_message.bytes, state.signed_bytes);
        if (!accepts_input(&state.pk)) {
            harness_fail("crypto_sign_open rejected a signature beside an inaccessible page");
        }
        if (API->signature != NULL) {
            detached_bytes = checked_detached(&detached);
        }
    }
}

static void try_bit(size_t index) {
    expect_bit_matters(index / 8, index % 8);
}

static void every_bit(void) {
    sign_beside_guards(SHORT_MESSAGE_BYTES);
    harness_sweep(8 * state.signed_bytes, try_bit);
}

static void try_signed_length(size_t size) {
    resize(&input, size, state.signed_message.bytes, state.signed_bytes);
    if (accepts_input(&state.pk)) {
        harness_fail("crypto_sign_open accepted a length of %zu in place of %zu", size,
                     state.signed_bytes);
    }
}

static void try_detached_length(size_t size) {
    static struct buffer resized = {.name = "signature"};
    resize(&resized, size, detached.bytes, detached_bytes);
    if (API->verify(resized.bytes, size, state.message.bytes, state.message.size, state.pk.bytes) ==
        0) {
        harness_fail("crypto_sign_verify accepted a length of %zu in place of %zu", size,
                     detached_bytes);
    }
    harness_say("tick");
}

/* Tries one wrong length: first those of the signed message, then those of the signature. */
static void try_length(size_t index) {
    const size_t signed_lengths = state.signed_bytes + MAX_EXTRA_BYTES;
    if (index < signed_lengths) {
        try_signed_length(index + (index >= state.signed_bytes));
    } else {
        index -= signed_lengths;
        try_detached_length(index + (index >= detached_bytes));
    }
}

static void every_length(void) {
    sign_beside_guards(SHORT_MESSAGE_BYTES);
    detached_bytes = API->signature == NULL ? 0 : checked_detached(&detached);
    harness_sweep(state.signed_bytes + MAX_EXTRA_BYTES + 2 * detached_bytes, try_length);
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
static void withheld_message(void) {
    sign_beside_guards(MESSAGE_BYTES);
    const uint8_t *middle = state.message.bytes + (MESSAGE_BYTES - SEARCHED_BYTES) / 2;
    for (size_t half = 0; half <= 2; half++) {
        const size_t byte = (state.signed_bytes - 1) * half / 2;
        resize(&input, state.signed_bytes, state.signed_message.bytes, state.signed_bytes);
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
    const struct buffer genuine = {.bytes = state.signed_message.bytes, .size = state.signed_bytes};
    harness_buffer_fill(&bad_pk, &state.pk, key);
    harness_buffer_fill(&input, &genuine, rest);
    if (accepts_input(&bad_pk) && key == GENUINE) {
        harness_fail("crypto_sign_open accepted a signed message of %s bytes",
                     harness_filling_names[rest]);
    }
}

static void extreme_input(void) {
    sign_beside_guards(MESSAGE_BYTES);
    harness_sweep(FILLINGS * FILLINGS - 1, try_fillings);
}

static void sign_with_damaged_key(void) {
    size_t size = 0;
    harness_buffer_reset(&input, state.signed_message.size);
    int status =
        API->sign(input.bytes, &size, state.message.bytes, state.message.size, bad_sk.bytes);
    harness_say("tick");
    if (status == 0 && (size <= state.message.size || size > input.size)) {
        harness_fail("with a damaged key, crypto_sign returned 0 and a length of %zu", size);
    }
}

static void damaged_key(void) {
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

static const struct operation operations[] = {
    {"keypair", keypair}, {"sign", sign}, {"verify", verify}, {NULL, NULL}};

static const struct check kat_checks[] = {
    {"changed-signature", try_changed_signatures},
    {"wrong-key", try_another_key},
    {NULL, NULL},
};

static const struct check checks[] = {
    {"round-trip", round_trip},
    {"wrong-key", wrong_key},
    {"changed-signature", changed_signature},
    {"detached-api", detached_api},
    {"unaligned-buffers", unaligned_buffers},
    {"overlapping-buffers", overlapping_buffers},
    {"randombytes-failure", randombytes_failure},
    {"guard-pages", guard_pages},
    {"every-bit", every_bit},
    {"every-length", every_length},
    {"withheld-message", withheld_message},
    {"extreme-input", extreme_input},
    {"damaged-key", damaged_key},
    {NULL, NULL},
};

const struct kind harness_sign_kind = {
    .report_sizes = report_sizes,
    .begin_iteration = begin_iteration,
    .operations = operations,
    .end_iteration = end_iteration,
    .write_kat = write_kat,
    .write_test_vectors = write_test_vectors,
    .kat_checks = kat_checks,
    .checks = checks,
};
