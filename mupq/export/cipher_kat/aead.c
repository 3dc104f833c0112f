/* The records of an authenticated cipher: those of NIST's lightweight KAT file. */
#include "harness/ciphers/aead.h"

#include <string.h>

#include "harness/core/transcript.h"
#include "kat.h"

#define API ((const struct aead_api *)harness_scheme.api)

enum { LENGTHS = 33, RECORDS = LENGTHS * LENGTHS, MAX_TAG_BYTES = 64, UNWRITTEN = 0xA5 };
enum form { PLAIN, KEY_CACHE, PREFIX_CACHE };

static uint8_t sealed[LENGTHS + MAX_TAG_BYTES], out[sizeof sealed];
static size_t message_bytes, ad_bytes;

static enum form last_form(void) {
    return API->cache_key == NULL ? PLAIN : PREFIX_CACHE;
}

/* Encrypts or decrypts into `out` with one of the caches, and returns the status. */
static int with_cache(enum form form, bool encrypts, const uint8_t *in, size_t in_bytes) {
    uint8_t key_cache[API->key_cache_bytes], prefix_cache[API->prefix_cache_bytes];

    KAT_EXPECT(API->cache_key(key_cache, kat_input) == 0, "cache_key returned an error");
    if (form == KEY_CACHE) {
        harness_cached_call *const call =
            encrypts ? API->encrypt_key_cache : API->decrypt_key_cache;
        return call(out, in, in_bytes, kat_input, ad_bytes, kat_input, key_cache);
    }
    KAT_EXPECT(API->cache_prefix(prefix_cache, kat_input, key_cache) == 0,
               "cache_prefix returned an error");
    harness_cached_call *const call =
        encrypts ? API->encrypt_prefix_cache : API->decrypt_prefix_cache;
    return call(out, in, in_bytes, kat_input, ad_bytes, kat_input + API->prefix_bytes,
                prefix_cache);
}

static void encrypt(enum form form) {
    const size_t bytes = message_bytes + API->tag_bytes;
    unsigned long long length = form == PLAIN ? ~0ULL : bytes;

    KAT_EXPECT(API->tag_bytes <= MAX_TAG_BYTES, "the tag is too long for this test");
    memset(out, UNWRITTEN, sizeof out);
    const int status = form == PLAIN ? API->encrypt(out, &length, kat_input, message_bytes,
                                                    kat_input, ad_bytes, NULL, kat_input, kat_input)
                                     : with_cache(form, true, kat_input, message_bytes);
    KAT_EXPECT(status == 0 && length == bytes, "encryption gave an error or a wrong length");
    if (form == PLAIN) {
        memcpy(sealed, out, bytes);
    }
    KAT_EXPECT(memcmp(sealed, out, bytes) == 0, "a cache gave another ciphertext than the key");
}

static bool accepts(enum form form) {
    const size_t bytes = message_bytes + API->tag_bytes;
    unsigned long long length = ~0ULL;

    memset(out, UNWRITTEN, sizeof out);
    if (form != PLAIN) {
        return with_cache(form, false, sealed, bytes) == 0;
    }
    const int status =
        API->decrypt(out, &length, NULL, sealed, bytes, kat_input, ad_bytes, kat_input, kat_input);
    KAT_EXPECT(status != 0 || length == message_bytes, "decryption gave a wrong length");
    return status == 0;
}

static void write_record(unsigned count) {
    /* The choice is that of record_of in the harness. The file's first records have no message. */
    const unsigned index = kat_answer.is_file ? count : (1052 + 265U * count) % RECORDS;

    message_bytes = index / LENGTHS;
    ad_bytes = index % LENGTHS;
    kat_write_head(index, API->key_bytes, API->nonce_bytes, message_bytes);
    for (enum form form = PLAIN; form <= last_form(); form++) {
        encrypt(form);
        KAT_EXPECT(accepts(form) && memcmp(out, kat_input, message_bytes) == 0,
                   "decryption did not give the message back");
    }
    harness_transcript_hex("AD = ", kat_input, ad_bytes, UPPER_HEX);
    harness_transcript_hex("CT = ", sealed, message_bytes + API->tag_bytes, UPPER_HEX);
}

/* Changes a bit in each byte of a ciphertext and its tag. */
static void expect_forgeries_to_fail(void) {
    message_bytes = ad_bytes = 5;
    encrypt(PLAIN);
    for (size_t i = 0; i < message_bytes + API->tag_bytes; i++) {
        sealed[i] ^= (uint8_t)(1U << i % 8);
        for (enum form form = PLAIN; form <= last_form(); form++) {
            KAT_EXPECT(!accepts(form), "decryption accepted a forgery");
        }
        sealed[i] ^= (uint8_t)(1U << i % 8);
    }
}

const struct kind harness_aead_kind = {write_record, expect_forgeries_to_fail};
