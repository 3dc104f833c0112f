/* What the checks of signatures share: the buffers, and guarded calls of the scheme on them. */
#ifndef HARNESS_SIGN_CALLS_H
#define HARNESS_SIGN_CALLS_H

#include <string.h>

#include "../core/kind.h"
#include "../platform/hal.h"
#include "sign.h"

#define API ((const struct sign_api *)harness_scheme.api)
#define MESSAGE_BYTES ((size_t)59)
/* Short, since each of its bits and lengths costs a whole verification. */
#define SHORT_MESSAGE_BYTES ((size_t)2)
/* A signer may try about this often before it gives up on a key. */
#define MAX_ATTEMPTS 256

struct sign_state {
    struct buffer pk, sk, message, signed_message, opened, signature;
    struct {
        size_t signed_message, opened, signature;
    } length;               /* that the scheme gave, or is to be given */
    double keypair_seconds; /* of CPU time, for the latest */
    struct buffer ppk, psk; /* the prepared keys */
};

_Static_assert(offsetof(struct sign_state, message.size) == HARNESS_MESSAGE_SIZE_OFFSET,
               "adapters/detached_only.h repeats the start of this state: change it too");

/* Hidden, so that a measured operation reaches it without the GOT. */
extern struct sign_state harness_sign_state __attribute__((visibility("hidden")));
#define state harness_sign_state

/* A way to sign and verify with the signature apart from the message. */
struct detached {
    const char *verifier; /* the function's name */
    /* Signs the message into state.signature, and verifies that. The key may be a new one. */
    void (*sign)(void);
    /* Each returns the verifier's status: for a signature, or a message, that may be changed. */
    int (*verify_signature)(void);
    int (*verify_message)(void);
};

/* sign.c. Adds the KAT of this count to the transcript, and leaves its keys and signed message.
 * The RNG's mark is where signing began. */
void harness_sign_write_record(size_t count);
/* sign_forgeries.c */
void harness_sign_sweep_detached(const struct detached *api);
void harness_sign_wrong_key(void);
void harness_sign_changed_signature(void);
void harness_sign_signature_bytes(void);
void harness_sign_key_bytes(void);
void harness_sign_message_bytes(void);
void harness_sign_detached_api(void);
/* sign_bad_input.c */
void harness_sign_guard_pages(void);
void harness_sign_every_bit(void);
void harness_sign_every_length(void);
void harness_sign_withheld_message(void);
void harness_sign_extreme_input(void);
void harness_sign_damaged_key(void);
/* sign_prepared.c */
extern const struct kind harness_sign_prepared_kind;
void harness_sign_prepared_keys(void);
void harness_sign_prepared_forgeries(void);
void harness_sign_prepared_damage(void);
void harness_sign_prepared_bad_input(void);
/* What other checks add for prepared keys, on their own keys and message. Each does nothing for an
 * implementation that has none. */
void harness_sign_prepared_round_trip(void);
void harness_sign_prepared_first_calls(void);
void harness_sign_prepared_rng_failure(void);

static inline int keypair(void) {
    return API->keypair(state.pk.bytes, state.sk.bytes);
}

static inline int sign(void) {
    return API->sign(state.signed_message.bytes, &state.length.signed_message, state.message.bytes,
                     state.message.size, state.sk.bytes);
}

static inline int verify(void) {
    return API->open(state.opened.bytes, &state.length.opened, state.signed_message.bytes,
                     state.length.signed_message, state.pk.bytes);
}

static inline int sign_detached(void) {
    return API->signature(state.signature.bytes, &state.length.signature, state.message.bytes,
                          state.message.size, state.sk.bytes);
}

static inline int verify_detached(void) {
    return API->verify(state.signature.bytes, state.length.signature, state.message.bytes,
                       state.message.size, state.pk.bytes);
}

static inline void new_key_buffers(void) {
    harness_buffer_reset(&state.pk, API->public_key_bytes);
    harness_buffer_reset(&state.sk, API->secret_key_bytes);
}

/* Draws a message, and resets the buffers that depend on its length. */
static inline void new_message(size_t size) {
    harness_buffer_reset(&state.message, size);
    harness_buffer_reset(&state.signed_message, size + API->signature_bytes);
    /* By NIST's API, crypto_sign_open may use as much room as the signed message takes. */
    harness_buffer_reset(&state.opened, size + API->signature_bytes);
    state.length.signed_message = state.length.opened = SIZE_MAX;
    (void)randombytes(state.message.bytes, size);
}

static inline void check_canaries(const char *operation) {
    const struct buffer *buffers[] = {
        &state.pk,     &state.sk,        &state.message, &state.signed_message,
        &state.opened, &state.signature, &state.ppk,     &state.psk,
        NULL};
    for (size_t i = 0; buffers[i] != NULL; i++) {
        if (buffers[i]->bytes != NULL) {
            harness_buffer_check(buffers[i], operation);
        }
    }
}

/* Ends a call that harness_enter began. Fails if a canary has changed, and tells the host that the
 * program is alive. Returns the status. */
static inline int after_call(const char *operation, int status) {
    harness_leave();
    check_canaries(operation);
    harness_say("tick");
    return status;
}

/* Calls an operation with up to three inputs read-only, and returns its status. Fails unless it
 * keeps the canaries and the registers. */
static inline int call(const char *operation, int (*run)(void), const struct buffer *first,
                       const struct buffer *second, const struct buffer *third) {
    harness_enter(operation, first, second, third, NULL);
    return after_call(operation, harness_call_checking_registers(operation, run));
}

static inline int call_keypair(void) {
    return call("crypto_sign_keypair", keypair, NULL, NULL, NULL);
}

static inline int call_sign(void) {
    return call("crypto_sign", sign, &state.message, &state.sk, NULL);
}

static inline int call_open(void) {
    return call("crypto_sign_open", verify, &state.signed_message, &state.pk, NULL);
}

static inline int call_signature(void) {
    return call("crypto_sign_signature", sign_detached, &state.message, &state.sk, NULL);
}

static inline int call_verify(void) {
    return call("crypto_sign_verify", verify_detached, &state.signature, &state.message, &state.pk);
}

static inline void expect_success(const char *operation, int status) {
    if (status != 0) {
        harness_fail("%s returned %d for valid input", operation, status);
    }
}

static inline void expect_message(const uint8_t *bytes, size_t size) {
    if (size != state.message.size || memcmp(bytes, state.message.bytes, size) != 0) {
        harness_fail("crypto_sign_open did not give back the message of %zu bytes",
                     state.message.size);
    }
}

static inline void checked_keypair(void) {
    new_key_buffers();
    const double started = harness_hal_cpu_seconds();
    expect_success("crypto_sign_keypair", call_keypair());
    state.keypair_seconds = harness_hal_cpu_seconds() - started;
}

static inline void checked_sign(void) {
    expect_success("crypto_sign", call_sign());
    const size_t size = state.length.signed_message;
    if (size <= state.message.size || size > state.signed_message.size) {
        harness_fail("crypto_sign gave a length of %zu for a message of %zu bytes", size,
                     state.message.size);
    }
}

static inline void checked_open(void) {
    const int status = call_open();
    if (status != 0) {
        harness_fail("crypto_sign_open returned %d for a valid message of %zu bytes", status,
                     state.message.size);
    }
    expect_message(state.opened.bytes, state.length.opened);
}

static inline void checked_signature(void) {
    expect_success("crypto_sign_signature", call_signature());
    if (state.length.signature == 0 || state.length.signature > state.signature.size) {
        harness_fail("crypto_sign_signature gave a length of %zu", state.length.signature);
    }
}

static inline void checked_verify(void) {
    expect_success("crypto_sign_verify", call_verify());
}

/* Signs the message with the detached API, and verifies that. */
static inline void checked_detached(void) {
    harness_buffer_reset(&state.signature, API->signature_bytes);
    checked_signature();
    checked_verify();
}

/* Fails if crypto_sign_open accepts the signed message with one bit changed. */
static inline void expect_bit_matters(size_t byte, unsigned bit) {
    state.signed_message.bytes[byte] ^= (uint8_t)(1U << bit);
    if (call_open() == 0) {
        harness_fail("crypto_sign_open accepted a signed message with bit %u of byte %zu changed",
                     bit, byte);
    }
    state.signed_message.bytes[byte] ^= (uint8_t)(1U << bit);
}

static inline void record(const struct buffer *buffer, size_t size) {
    harness_transcript_hex("", buffer->bytes, size, LOWER_HEX);
}

#endif
