/* A toy kind for the tests: a MAC, with two operations. This file is all the C that it takes. */
#include "api.h"
#include "harness/core/kind.h"

static struct buffer key = {.name = "key"}, message = {.name = "message"}, tag = {.name = "tag"};

static void report_sizes(void) {
    harness_say("size key %d", CRYPTO_KEYBYTES);
    harness_say("size tag %d", CRYPTO_BYTES);
}

static void begin_iteration(size_t message_bytes) {
    harness_buffer_reset(&key, CRYPTO_KEYBYTES);
    harness_buffer_reset(&message, message_bytes);
    harness_buffer_reset(&tag, CRYPTO_BYTES);
    if (randombytes(key.bytes, key.size) != 0 || randombytes(message.bytes, message.size) != 0) {
        harness_fail("randombytes failed");
    }
}

static int authenticate(void) {
    return crypto_auth(tag.bytes, message.bytes, message.size, key.bytes);
}

static int confirm(void) {
    return crypto_auth_verify(tag.bytes, message.bytes, message.size, key.bytes);
}

static void end_iteration(void) {
    harness_buffer_check(&tag, "crypto_auth");
}

static void write_kat(size_t count) {
    begin_iteration(count + 1);
    if (authenticate() != 0 || confirm() != 0) {
        harness_fail("crypto_auth_verify rejected a valid tag");
    }
    end_iteration();
    harness_transcript_hex("tag = ", tag.bytes, tag.size, UPPER_HEX);
}

static void round_trip(void) {
    write_kat(100);
}

static void changed_tag(void) {
    write_kat(0);
    tag.bytes[0] ^= 1;
    if (confirm() == 0) {
        harness_fail("crypto_auth_verify accepted a changed tag");
    }
}

static const struct operation operations[] = {
    {"authenticate", authenticate}, {"confirm", confirm}, {NULL, NULL}};
static const struct check checks[] = {
    {"round-trip", round_trip}, {"changed-tag", changed_tag}, {NULL, NULL}};
static const struct kind mac = {
    .report_sizes = report_sizes,
    .begin_iteration = begin_iteration,
    .operations = operations,
    .end_iteration = end_iteration,
    .write_kat = write_kat,
    .checks = checks,
};
const struct scheme harness_scheme = {.kind = &mac};
