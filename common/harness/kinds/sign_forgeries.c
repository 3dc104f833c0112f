/* The checks that a verifier rejects what was not signed: another key, signature or message. */
#include "sign_calls.h"

#define SLOW_KEYPAIR_SECONDS 5.0
#define FEW_BYTES ((size_t)3) /* the longest stretch that a finished sweep leaves untried */
/* Past two blocks of every hash in use, and past what fits in a byte. */
#define SHORT_MESSAGES ((size_t)340)
#define MESSAGES_PER_KEY 8
#define MAX_PAIR_DISTANCE ((size_t)16)

/* The verifier under test, and where its input holds the signature and the message. */
static struct {
    const char *name;
    int (*call)(void);
    uint8_t *signature; /* with the message inside, if `before` is less than its size */
    size_t signature_bytes, before;
    uint8_t *message;
} verifier;
static unsigned next_bit;

/* Makes crypto_sign_open the verifier. The format is the scheme's, so the message is searched for.
 */
static void use_signed_message(void) {
    const size_t whole = state.length.signed_message, size = state.message.size;
    uint8_t *const sm = state.signed_message.bytes;
    size_t at = whole - size;
    while (at > 0 && memcmp(sm + at, state.message.bytes, size) != 0) {
        at--;
    }
    const int found = memcmp(sm + at, state.message.bytes, size) == 0;
    verifier.name = "crypto_sign_open";
    verifier.call = call_open;
    verifier.signature = sm;
    verifier.signature_bytes = found ? whole - size : whole; /* else it recovers the message */
    verifier.before = found ? at : whole;
    verifier.message = sm + (found ? at : whole - size);
}

static void sign_attached(void) {
    checked_sign();
    checked_open();
    record(&state.signed_message, state.length.signed_message);
    use_signed_message();
}

static const struct detached *detached;

static void sign_apart(void) {
    detached->sign();
    record(&state.signature, state.length.signature);
    verifier.name = detached->verifier;
    verifier.call = detached->verify_message;
    verifier.signature = state.signature.bytes;
    verifier.signature_bytes = verifier.before = state.length.signature;
    verifier.message = state.message.bytes;
}

static uint8_t *signature_byte(size_t index) {
    return verifier.signature + index + (index < verifier.before ? 0 : state.message.size);
}

static int accepts_change(uint8_t *byte, unsigned mask) {
    *byte ^= (uint8_t)mask;
    const int status = verifier.call();
    *byte ^= (uint8_t)mask;
    return status == 0;
}

/* Fails if a byte of the signature is ignored, or the same bit of two neighbours. A lone bit may be
 * padding, which much valid code ignores; it is only reported. */
static void try_signature_byte(size_t index) {
    const unsigned bit = next_bit++ % 8;
    if (!accepts_change(signature_byte(index), 1U << bit)) {
        return;
    }
    if (accepts_change(signature_byte(index), 0xFF)) {
        harness_fail("%s ignores byte %zu of the signature", verifier.name, index);
    }
    const size_t neighbour = index > 0 ? index - 1 : verifier.signature_bytes > 1;
    if (accepts_change(signature_byte(neighbour), 1U << bit)) {
        harness_fail("%s ignores bit %u of bytes %zu and %zu of the signature", verifier.name, bit,
                     neighbour, index);
    }
    harness_say("remark %s bit %u of byte %zu is ignored, as padding may be", harness_check_name(),
                bit, index);
}

/* Tries pairs of changes, which cancel in a comparison that adds or XORs its differences. */
static void try_pairs(void) {
    for (size_t other = 1; other <= MAX_PAIR_DISTANCE && other < verifier.signature_bytes;
         other *= 2) {
        *signature_byte(0) ^= 0x80;
        if (accepts_change(signature_byte(other), 0x80)) {
            harness_fail("%s accepted a signature with bit 7 of bytes 0 and %zu changed",
                         verifier.name, other);
        }
        *signature_byte(0) ^= 0x80;
    }
}

static void sweep_signature(void) {
    const double started = harness_hal_cpu_seconds();
    if (verifier.call() != 0) { /* the rejections are for the changes alone */
        harness_fail("%s rejected a signature that it had accepted", verifier.name);
    }
    if (harness_sweep_affords(16 * (harness_hal_cpu_seconds() - started))) {
        try_pairs();
    }
    harness_bisect((struct range){.what = "bytes of the signature",
                                  .size = verifier.signature_bytes,
                                  .try_at = try_signature_byte,
                                  .allowed_gap = FEW_BYTES,
                                  .share = 1});
}

static void try_message_byte(size_t index) {
    const unsigned bit = next_bit++ % 8;
    if (accepts_change(verifier.message + index, 1U << bit)) {
        harness_fail("%s accepted a message of %zu bytes with bit %u of byte %zu changed",
                     verifier.name, state.message.size, bit, index);
    }
}

static void (*sign_message)(void);

/* Signs a message of one more byte than `index`, and changes its ends. With a new key now and then,
 * these are also the many inputs that reach a signer's retries. */
static void try_length(size_t index) {
    static size_t signed_so_far;
    signed_so_far = index == 0 ? 0 : signed_so_far + 1;
    harness_use_seeded(0, index, 1);
    if (signed_so_far % MESSAGES_PER_KEY == MESSAGES_PER_KEY - 1) {
        checked_keypair();
    }
    new_message(index + 1);
    sign_message();
    try_message_byte(index);
    if (index % 2 == 1) {
        try_message_byte(0);
    }
}

static void sweep_message(size_t size, size_t allowed_gap, double share) {
    harness_use_seeded(0, size, 2);
    new_message(size);
    sign_message();
    harness_bisect((struct range){.what = "bytes of a message",
                                  .size = size,
                                  .try_at = try_message_byte,
                                  .allowed_gap = allowed_gap,
                                  .share = share});
}

/* Sweeps the bytes of three messages, and the lengths of short ones. A long message is hashed anew
 * for each change, so no budget would reach all its bytes. */
static void sweep_messages(void) {
    /* One less than the lengths at which the padding of SHAKE and SHA-2 changes shape. */
    static const size_t block_ends[] = {134, 135, 166, 167, 54, 55, 110, 111};
    sweep_message(SHORT_MESSAGES, FEW_BYTES, 0.5);
    sweep_message(4099, 255, 0.1);
    sweep_message(100001, 16383, 0.1);
    harness_bisect((struct range){.what = "shortest lengths of a message",
                                  .size = SHORT_MESSAGES,
                                  .try_at = try_length,
                                  .allowed_gap = 15,
                                  .share = 1,
                                  .recorded = 1,
                                  .suspects = block_ends,
                                  .suspect_count = sizeof block_ends / sizeof *block_ends});
}

void harness_sign_signature_bytes(void) {
    use_signed_message();
    sweep_signature();
}

void harness_sign_message_bytes(void) {
    checked_keypair();
    sign_message = sign_attached;
    sweep_messages();
}

/* Records whether a change to the key is noticed. It need not be, where a coefficient meets a zero
 * of the signature, so only another implementation can fault the answer. */
static void try_key_byte(size_t index) {
    harness_transcript_text(accepts_change(state.pk.bytes + index, 0x11) ? "1" : "0");
}

/* Changes bytes of the public key. That shows a verifier which skips equations, as no change to a
 * signature would. */
void harness_sign_key_bytes(void) {
    use_signed_message();
    harness_bisect((struct range){.what = "bytes of the public key",
                                  .size = state.pk.size,
                                  .try_at = try_key_byte,
                                  .allowed_gap = state.pk.size / 16,
                                  .share = 0.5,
                                  .recorded = 1});
}

void harness_sign_wrong_key(void) {
    harness_use_seeded(0, 0, 1);
    /* A second key pair would double the time of Rainbow's tests, so take random bytes. */
    if (state.keypair_seconds > SLOW_KEYPAIR_SECONDS) {
        (void)randombytes(state.pk.bytes, state.pk.size);
    } else {
        checked_keypair();
    }
    if (call_open() == 0) {
        harness_fail("crypto_sign_open accepted a signature made with another key");
    }
}

/* Fails if the verifier accepts its input when told that it has `size` bytes. */
static void expect_length_matters(size_t *length, size_t size, const char *what) {
    const size_t whole = *length;
    *length = size;
    if (verifier.call() == 0) {
        harness_fail("%s accepted %s", verifier.name, what);
    }
    *length = whole;
}

void harness_sign_changed_signature(void) {
    size_t *const length = &state.length.signed_message;
    use_signed_message();
    for (unsigned bit = 0; bit < 8; bit++) {
        expect_bit_matters((*length - 1) * bit / 7, bit);
    }
    expect_length_matters(length, *length - 1, "a signed message without its last byte");
    expect_length_matters(length, *length - state.message.size - 1, "less than a signature");
    expect_length_matters(length, 0, "an empty signed message");
    checked_open(); /* the rejections were for the changes alone */
}

static void try_longer_signature(void) {
    static struct buffer genuine = {.name = "signature"};
    const size_t size = state.length.signature;
    harness_buffer_fill(&genuine, &state.signature, GENUINE);
    harness_buffer_reset(&state.signature, size + 1);
    memcpy(state.signature.bytes, genuine.bytes, size);
    expect_length_matters(&state.length.signature, size + 1, "a signature that is too long");
}

/* Tries changes to a signature, to its length and to messages, under new keys. */
void harness_sign_sweep_detached(const struct detached *api) {
    detached = api;
    checked_keypair();
    new_message(MESSAGE_BYTES);
    sign_message = sign_apart;
    sign_message();
    verifier.call = api->verify_signature;
    sweep_signature();
    expect_length_matters(&state.length.signature, state.length.signature - 1,
                          "a signature that is too short");
    try_longer_signature();
    sweep_messages();
}

void harness_sign_detached_api(void) {
    static const struct detached api = {"crypto_sign_verify", checked_detached, call_verify,
                                        call_verify};
    if (API->signature == NULL) {
        harness_fail("the program was built without the detached API");
    }
    harness_sign_sweep_detached(&api);
}
