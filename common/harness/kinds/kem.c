/* KEMs: the operations, the KATs, and the functional and negative checks. */
#include "kem.h"

#include <stdio.h>
#include <string.h>

#include "../core/kind.h"

#define API ((const struct kem_api *)harness_scheme.api)

#define UNWRITTEN 0xA3
#define MAX_PAIR_DISTANCE ((size_t)64)
#define MANY_KEYS ((size_t)256)

static struct buffer pk = {.name = "public key"}, sk = {.name = "secret key"},
                     ciphertext = {.name = "ciphertext"}, sent = {.name = "shared secret"},
                     received = {.name = "shared secret"};

static int keypair(void) {
    return API->keypair(pk.bytes, sk.bytes);
}

static int encaps(void) {
    return API->encaps(ciphertext.bytes, sent.bytes, pk.bytes);
}

static int decaps(void) {
    return API->decaps(received.bytes, ciphertext.bytes, sk.bytes);
}

static void new_buffers(void) {
    harness_buffer_reset(&pk, API->public_key_bytes);
    harness_buffer_reset(&sk, API->secret_key_bytes);
    harness_buffer_reset(&ciphertext, API->ciphertext_bytes);
    harness_buffer_reset(&sent, API->shared_secret_bytes);
    harness_buffer_reset(&received, API->shared_secret_bytes);
    /* With equal filler, two functions that write nothing would seem to agree. */
    memset(received.bytes, UNWRITTEN, received.size);
}

static void check_canaries(const char *operation) {
    const struct buffer *buffers[] = {&pk, &sk, &ciphertext, &sent, &received, NULL};
    for (size_t i = 0; buffers[i] != NULL; i++) {
        harness_buffer_check(buffers[i], operation);
    }
}

/* Calls an operation and returns its status. Fails unless it keeps the canaries and registers,
 * and leaves its inputs alone. */
static int call_checked(const char *operation, int (*run)(void)) {
    if (run == decaps) {
        harness_enter(operation, &ciphertext, &sk, NULL);
    } else {
        harness_enter(operation, run == encaps ? &pk : NULL, NULL);
    }
    int status = harness_call_checking_registers(operation, run);
    harness_leave();
    check_canaries(operation);
    harness_say("tick");
    return status;
}

static void expect_success(const char *operation, int (*run)(void)) {
    int status = call_checked(operation, run);
    if (status != 0) {
        harness_fail("%s returned %d for valid input", operation, status);
    }
}

static int secrets_agree(void) {
    return memcmp(sent.bytes, received.bytes, sent.size) == 0;
}

static void expect_agreement(void) {
    if (!secrets_agree()) {
        harness_fail("crypto_kem_dec did not give back the shared secret");
    }
}

static void checked_keypair(void) {
    expect_success("crypto_kem_keypair", keypair);
}

static void checked_encaps(void) {
    expect_success("crypto_kem_enc", encaps);
}

static void checked_decaps(void) {
    expect_success("crypto_kem_dec", decaps);
    expect_agreement();
}

static void exchange(void) {
    new_buffers();
    checked_keypair();
    checked_encaps();
    checked_decaps();
}

/* Fails unless decapsulation withholds the shared secret, whatever its status. What it gives in its
 * place is left in `received`, or zeros if it gives an error and writes nothing. */
static void expect_rejection(const char *what) {
    memset(received.bytes, UNWRITTEN, received.size);
    const int status = call_checked("crypto_kem_dec", decaps);
    if (secrets_agree()) {
        harness_fail("crypto_kem_dec gave the shared secret for %s", what);
    }
    size_t unwritten = 0;
    while (unwritten < received.size && received.bytes[unwritten] == UNWRITTEN) {
        unwritten++;
    }
    if (status != 0 && unwritten == received.size) {
        memset(received.bytes, 0, received.size);
    }
}

/* Adds the secret of a rejection to the transcript. Where the ciphertext is hashed into it, it
 * differs from the shared secret even without re-encryption, and only other code can fault it. */
static void record_rejection(void) {
    harness_transcript_hex("", received.bytes, received.size, LOWER_HEX);
}

static void expect_bit_matters(size_t byte, unsigned bit) {
    char what[96];
    (void)snprintf(what, sizeof what, "a ciphertext with bit %u of byte %zu changed", bit, byte);
    ciphertext.bytes[byte] ^= (uint8_t)(1U << bit);
    expect_rejection(what);
    ciphertext.bytes[byte] ^= (uint8_t)(1U << bit);
}

/* Changes the same bit in two bytes, which cancels in a comparison that XORs its differences. */
static void try_pair(size_t byte, size_t other) {
    ciphertext.bytes[other] ^= 1;
    ciphertext.bytes[byte] ^= 1;
    expect_rejection("a ciphertext with the same bit changed in two bytes");
    record_rejection();
    ciphertext.bytes[byte] ^= 1;
    ciphertext.bytes[other] ^= 1;
}

static void changed_ciphertext(void) {
    const size_t last = ciphertext.size - 1;
    for (unsigned bit = 0; bit < 8; bit++) {
        expect_bit_matters(last * bit / 7, bit);
        record_rejection();
    }
    for (size_t distance = 1; distance <= MAX_PAIR_DISTANCE && distance <= last; distance *= 2) {
        try_pair(0, distance);
        try_pair(last, last - distance);
    }
    static struct buffer genuine = {.name = "ciphertext"};
    harness_buffer_fill(&genuine, &ciphertext, GENUINE);
    for (enum filling filling = RANDOM; filling < FILLINGS; filling++) {
        harness_buffer_fill(&ciphertext, &genuine, filling);
        expect_rejection("a ciphertext that nobody made");
        record_rejection();
    }
    harness_buffer_fill(&ciphertext, &genuine, GENUINE);
    checked_decaps(); /* the rejections were for the changes alone */
}

/* Changes a byte's lowest bit and one other. Only a change that decryption corrects needs the
 * comparison of that very byte, and in most bytes the lowest bit is one. */
static void try_byte(size_t index) {
    static unsigned tries;
    tries = index == 0 ? 0 : tries + 1;
    expect_bit_matters(index, 0);
    record_rejection();
    expect_bit_matters(index, 1 + tries % 7);
    record_rejection();
}

static void ciphertext_bytes(void) {
    harness_bisect((struct range){.what = "bytes of the ciphertext",
                                  .size = ciphertext.size,
                                  .try_at = try_byte,
                                  .allowed_gap = 3,
                                  .share = 1,
                                  .recorded = 1});
}

static void wrong_key(void) {
    harness_use_surf();
    checked_keypair();
    expect_rejection("a ciphertext made for another key");
    record_rejection();
}

static void record_exchanges(size_t count) {
    const struct buffer *outputs[] = {&pk, &sk, &ciphertext, &sent, &received, NULL};
    for (size_t done = 0; done < count; done++) {
        exchange();
        for (size_t i = 0; outputs[i] != NULL; i++) {
            harness_transcript_hex("", outputs[i]->bytes, outputs[i]->size, LOWER_HEX);
        }
    }
}

static void round_trip(void) {
    /* Unlike SplitMix64, SURF gives the same bytes however the scheme splits its requests. */
    harness_use_surf();
    record_exchanges(5);
}

/* Repeats round_trip at odd addresses. The transcript must be the same. */
static void unaligned_buffers(void) {
    harness_use_layout(UNALIGNED);
    round_trip();
}

static void try_key(size_t index) {
    (void)index;
    record_exchanges(1);
    expect_bit_matters(ciphertext.size - 1, 0);
    record_rejection();
}

/* Makes exchanges under many keys, to reach the paths that few take, such as a sampler's refill. */
static void many_keys(void) {
    harness_use_surf();
    harness_bisect((struct range){.what = "key pairs",
                                  .size = MANY_KEYS,
                                  .try_at = try_key,
                                  .allowed_gap = 7,
                                  .share = 1,
                                  .recorded = 1});
}

static void reject_one_change(void) {
    harness_use_seeded(0, 0, 1);
    expect_bit_matters(0, 0);
}

/* Makes each call in a process of its own. This one must not have called the scheme yet. */
static void first_call(void) {
    harness_use_layout(SHARED);
    new_buffers();
    harness_in_child(checked_keypair);
    harness_use_seeded(0, 0, 2);
    harness_in_child(checked_encaps);
    harness_in_child(checked_decaps);
    harness_in_child(reject_one_change);

    /* Two sides that lack the same set-up agree, so ask one that has had it too. */
    static struct buffer key = {.name = "secret key"}, rejection = {.name = "shared secret"};
    harness_buffer_fill(&key, &sk, GENUINE);
    harness_buffer_fill(&rejection, &received, GENUINE);
    checked_keypair();
    harness_buffer_fill(&sk, &key, GENUINE);
    checked_decaps();
    reject_one_change();
    if (memcmp(received.bytes, rejection.bytes, received.size) != 0) {
        harness_fail("crypto_kem_dec rejects with another secret when it is the first call");
    }
}

static void randombytes_failure(void) {
    exchange();
    harness_use_failing();
    harness_expect_rng_failure_reported("crypto_kem_enc", call_checked("crypto_kem_enc", encaps));
    harness_expect_rng_failure_reported("crypto_kem_keypair",
                                        call_checked("crypto_kem_keypair", keypair));
}

static void guard_pages(void) {
    harness_use_layout(GUARD_AT_END);
    exchange();
    harness_use_layout(GUARD_AT_START);
    exchange();
}

static void try_bit(size_t index) {
    expect_bit_matters(index / 8, index % 8);
}

static void every_bit(void) {
    harness_use_layout(GUARD_AT_END);
    exchange();
    harness_sweep(8 * ciphertext.size, try_bit);
}

/* Tries one pair of fillings. Under a key that nobody made, any status and secret will do. */
static void try_fillings(size_t index) {
    static struct buffer key = {.name = "key"}, other = {.name = "ciphertext"};
    const enum filling of_key = (enum filling)((index + 1) / FILLINGS);
    const enum filling of_ciphertext = (enum filling)((index + 1) % FILLINGS);
    harness_buffer_fill(&key, &pk, of_key);
    harness_buffer_reset(&other, ciphertext.size);
    harness_enter("crypto_kem_enc", &key, NULL);
    (void)API->encaps(other.bytes, received.bytes, key.bytes);
    harness_leave();

    harness_buffer_fill(&key, &sk, of_key);
    harness_buffer_fill(&other, &ciphertext, of_ciphertext);
    harness_enter("crypto_kem_dec", &other, &key, NULL);
    const int status = API->decaps(received.bytes, other.bytes, key.bytes);
    harness_leave();
    if (status == 0 && of_key == GENUINE && secrets_agree()) {
        harness_fail("crypto_kem_dec gave the shared secret for a ciphertext of %s bytes",
                     harness_filling_names[of_ciphertext]);
    }
    harness_say("tick");
}

static void extreme_input(void) {
    harness_use_layout(GUARD_AT_END);
    exchange();
    harness_sweep(FILLINGS * FILLINGS - 1, try_fillings);
}

static void report_sizes(void) {
    harness_say("size public-key %zu", API->public_key_bytes);
    harness_say("size secret-key %zu", API->secret_key_bytes);
    harness_say("size ciphertext %zu", API->ciphertext_bytes);
    harness_say("size shared-secret %zu", API->shared_secret_bytes);
}

static void begin_iteration(size_t message_bytes) {
    (void)message_bytes;
    new_buffers();
}

static void end_iteration(void) {
    check_canaries("an operation");
    expect_agreement();
}

static void write_kat(size_t count) {
    uint8_t seed[NIST_SEED_BYTES];
    (void)randombytes(seed, sizeof seed);
    harness_use_nist(seed);
    exchange();

    harness_transcript_number("count = ", count);
    harness_transcript_hex("seed = ", seed, sizeof seed, UPPER_HEX);
    harness_transcript_hex("pk = ", pk.bytes, pk.size, UPPER_HEX);
    harness_transcript_hex("sk = ", sk.bytes, sk.size, UPPER_HEX);
    harness_transcript_hex("ct = ", ciphertext.bytes, ciphertext.size, UPPER_HEX);
    harness_transcript_hex("ss = ", sent.bytes, sent.size, UPPER_HEX);

    /* No digest covers the re-encryption. Without it, decapsulation would take half the time and
     * correct a change as small as this one. */
    if (count == 0) {
        expect_bit_matters(0, 0);
    }
}

static void write_test_vectors(void) {
    record_exchanges(2);
}

static const struct operation operations[] = {
    {"keypair", keypair}, {"encaps", encaps}, {"decaps", decaps}, {NULL, NULL}};

static const struct check kat_checks[] = {
    {"changed-ciphertext", changed_ciphertext},
    {"ciphertext-bytes", ciphertext_bytes},
    {"wrong-key", wrong_key}, /* last, since it replaces the key */
    {NULL, NULL},
};

static const struct check checks[] = {
    {"round-trip", round_trip},
    {"first-call", first_call},
    {"many-keys", many_keys},
    {"unaligned-buffers", unaligned_buffers},
    {"randombytes-failure", randombytes_failure},
    {"guard-pages", guard_pages},
    {"every-bit", every_bit},
    {"extreme-input", extreme_input},
    {NULL, NULL},
};

const struct kind harness_kem_kind = {
    .report_sizes = report_sizes,
    .begin_iteration = begin_iteration,
    .operations = operations,
    .end_iteration = end_iteration,
    .write_kat = write_kat,
    .write_test_vectors = write_test_vectors,
    .kat_checks = kat_checks,
    .checks = checks,
};
