/* The kind of authenticated ciphers, with NIST's lightweight API: operations, KATs and checks. */
#include "aead.h"

#include "cipher.h"

#define API ((const struct aead_api *)harness_scheme.api)
#define KAT_LENGTHS ((size_t)33) /* of the plaintext, and of the associated data: 0 to 32 */
#define KAT_RECORDS (KAT_LENGTHS * KAT_LENGTHS)
/* The lengths of forgeries: with a partial last block, whatever the rate. */
#define SOME_MESSAGE 19
#define SOME_AD 17

static struct buffer key = {.name = "key"}, nonce = {.name = "nonce"};
static struct buffer ad = {.name = "associated data"}, message = {.name = "message"};
static struct buffer ciphertext = {.name = "ciphertext"}, opened = {.name = "decrypted message"};
static struct buffer key_cache = {.name = "key cache"}, prefix_cache = {.name = "prefix cache"};
static struct buffer genuine = {.name = "genuine bytes"}, state = {.name = "state"};

static struct {
    unsigned long long ciphertext, opened;
} lengths;

/* What encryption reads and decryption writes: the ciphertext's own buffer, if they overlap. */
static const struct buffer *source = &message, *sink = &opened;

/* What the key cache's form writes. In an iteration it has buffers of its own, since the prefix
 * cache's form would overwrite them before they are checked. */
static struct buffer own_ciphertext = {.name = "ciphertext"};
static struct buffer own_opened = {.name = "decrypted message"};
static const struct buffer *key_cache_ciphertext = &ciphertext, *key_cache_sink = &opened;

/* Operations */

static int encrypt(void) {
    return API->encrypt(ciphertext.bytes, &lengths.ciphertext, source->bytes, message.size,
                        ad.bytes, ad.size, NULL, nonce.bytes, key.bytes);
}

static int decrypt(void) {
    return API->decrypt(sink->bytes, &lengths.opened, NULL, ciphertext.bytes, ciphertext.size,
                        ad.bytes, ad.size, nonce.bytes, key.bytes);
}

static int cache_key(void) {
    return API->cache_key(key_cache.bytes, key.bytes);
}

static int encrypt_key_cache(void) {
    return API->encrypt_key_cache(key_cache_ciphertext->bytes, source->bytes, message.size,
                                  ad.bytes, ad.size, nonce.bytes, key_cache.bytes);
}

static int decrypt_key_cache(void) {
    return API->decrypt_key_cache(key_cache_sink->bytes, key_cache_ciphertext->bytes,
                                  ciphertext.size, ad.bytes, ad.size, nonce.bytes, key_cache.bytes);
}

static int cache_prefix(void) {
    return API->cache_prefix(prefix_cache.bytes, nonce.bytes, key_cache.bytes);
}

static int encrypt_prefix_cache(void) {
    return API->encrypt_prefix_cache(ciphertext.bytes, source->bytes, message.size, ad.bytes,
                                     ad.size, nonce.bytes + API->prefix_bytes, prefix_cache.bytes);
}

static int decrypt_prefix_cache(void) {
    return API->decrypt_prefix_cache(sink->bytes, ciphertext.bytes, ciphertext.size, ad.bytes,
                                     ad.size, nonce.bytes + API->prefix_bytes, prefix_cache.bytes);
}

static int permute_short(void) {
    return API->permute_short(state.bytes, key_cache.bytes);
}

static int permute_long(void) {
    return API->permute_long(state.bytes, key_cache.bytes);
}

enum { CACHE_KEY, KEY_CACHE_FORM, CACHE_PREFIX = 3, PREFIX_CACHE_FORM, PERMUTATIONS = 6 };

static const struct operation plain_operations[] = {
    {"encrypt", encrypt}, {"decrypt", decrypt}, {NULL, NULL}};
/* Without the permutations, list_cached_operations ends this list early. */
static struct operation cached_operations[] = {{"cache-key", cache_key},
                                               {"encrypt-key-cache", encrypt_key_cache},
                                               {"decrypt-key-cache", decrypt_key_cache},
                                               {"cache-prefix", cache_prefix},
                                               {"encrypt-prefix-cache", encrypt_prefix_cache},
                                               {"decrypt-prefix-cache", decrypt_prefix_cache},
                                               {"permute-short", permute_short},
                                               {"permute-long", permute_long},
                                               {NULL, NULL}};

static const struct operation *list_cached_operations(void) {
    if (API->state_bytes == 0) {
        cached_operations[PERMUTATIONS].name = NULL;
    }
    return cached_operations;
}

/* One way to encrypt and decrypt: from the key, or from one of the caches. */
struct form {
    const struct operation *encrypt, *decrypt;
    const struct buffer *secret;
};

static const struct form forms[] = {
    {&plain_operations[0], &plain_operations[1], &key},
    {&cached_operations[KEY_CACHE_FORM], &cached_operations[KEY_CACHE_FORM + 1], &key_cache},
    {&cached_operations[PREFIX_CACHE_FORM], &cached_operations[PREFIX_CACHE_FORM + 1],
     &prefix_cache},
};
static const struct form *const plain = &forms[0];

/* Returns the end of the forms that the implementation has. */
static const struct form *forms_end(void) {
    return forms + (API->cache_key == NULL ? 1 : COUNT_OF(forms));
}

/* Calls that are checked */

/* Makes the caches that the form needs, from the key and the nonce as they are now. */
static void prepare(const struct form *form) {
    if (form->secret != &key) {
        harness_buffer_reset(&key_cache, API->key_cache_bytes);
        harness_enter(cached_operations[CACHE_KEY].name, &key, NULL);
        expect_success(cached_operations[CACHE_KEY], finish_call(cached_operations[CACHE_KEY]));
        harness_buffer_check(&key_cache, cached_operations[CACHE_KEY].name);
    }
    if (form->secret == &prefix_cache) {
        harness_buffer_reset(&prefix_cache, API->prefix_cache_bytes);
        harness_enter(cached_operations[CACHE_PREFIX].name, &key_cache, &nonce, NULL);
        expect_success(cached_operations[CACHE_PREFIX],
                       finish_call(cached_operations[CACHE_PREFIX]));
        harness_buffer_check(&prefix_cache, cached_operations[CACHE_PREFIX].name);
    }
}

static void expect_length(const char *operation, unsigned long long given, size_t expected) {
    if (given != expected) {
        harness_fail("%s gave the length %llu, not %zu", operation, given, expected);
    }
}

static void seal(const struct form *form) {
    harness_buffer_reset(&ciphertext, message.size + API->tag_bytes);
    if (source == &ciphertext) {
        memcpy(ciphertext.bytes, message.bytes, message.size);
    }
    lengths.ciphertext = UINT64_MAX;
    harness_enter(form->encrypt->name, form->secret, &nonce, &ad, &message, NULL);
    expect_success(*form->encrypt, finish_call(*form->encrypt));
    harness_buffer_check(&ciphertext, form->encrypt->name);
    if (form == plain) {
        expect_length(form->encrypt->name, lengths.ciphertext, ciphertext.size);
    }
}

/* Decrypts whatever the buffers hold, and returns the status. NIST's API comes from SUPERCOP's,
 * whose output has room for the whole ciphertext, and submissions write whole blocks there. */
static int try_to_open(const struct form *form) {
    const size_t unused = form == plain ? 0 : API->tag_bytes;
    harness_buffer_reset(&opened, (size_t)saturating_sub(ciphertext.size, unused));
    lengths.opened = UINT64_MAX;
    harness_enter(form->decrypt->name, form->secret, &nonce, &ad,
                  sink == &ciphertext ? &message : &ciphertext, NULL);
    const int status = finish_call(*form->decrypt);
    harness_buffer_check(sink, form->decrypt->name);
    return status;
}

static void expect_message(const struct form *form) {
    if (form == plain) {
        expect_length(form->decrypt->name, lengths.opened, message.size);
    }
    if (memcmp(sink->bytes, message.bytes, message.size) != 0) {
        harness_fail("%s did not give back a message of %zu bytes, with %zu of associated data",
                     form->decrypt->name, message.size, ad.size);
    }
}

static void open_genuine(const struct form *form) {
    if (try_to_open(form) != 0) {
        harness_fail("%s rejected a genuine message of %zu bytes, with %zu of associated data",
                     form->decrypt->name, message.size, ad.size);
    }
    expect_message(form);
}

/* Encrypts and decrypts in each form before `end`. `genuine` then holds the one ciphertext. */
static void round_trip_in(const struct form *end) {
    for (const struct form *form = forms; form != end; form++) {
        prepare(form);
        seal(form);
        if (form == plain) {
            harness_buffer_fill(&genuine, &ciphertext, GENUINE);
        } else if (!are_equal(&genuine, &ciphertext)) {
            harness_fail("%s and encrypt differ for a message of %zu bytes, with %zu of "
                         "associated data",
                         form->encrypt->name, message.size, ad.size);
        }
        open_genuine(form);
    }
}

/* Flips one bit of a buffer, and fails unless that is rejected. */
static void expect_flip_rejected(const struct form *form, struct buffer *buffer, size_t byte,
                                 size_t bit) {
    buffer->bytes[byte] ^= (uint8_t)(1U << bit);
    if (buffer == &key || buffer == &nonce) {
        prepare(form);
    }
    if (try_to_open(form) == 0) {
        harness_fail("%s accepted a change in byte %zu of the %s", form->decrypt->name, byte,
                     buffer->name);
    }
    buffer->bytes[byte] ^= (uint8_t)(1U << bit);
}

static void draw_inputs(size_t message_bytes, size_t ad_bytes) {
    draw(&key, API->key_bytes);
    draw(&nonce, API->nonce_bytes);
    draw(&ad, ad_bytes);
    draw(&message, message_bytes);
}

static void try_lengths(const struct form *end, size_t message_bytes, size_t ad_bytes) {
    draw_inputs(message_bytes, ad_bytes);
    round_trip_in(end);
    harness_transcript_hex("CT = ", genuine.bytes, genuine.size, UPPER_HEX);
}

/* Iterations */

static void report_sizes(void) {
    harness_say("size key %zu", API->key_bytes);
    harness_say("size nonce %zu", API->nonce_bytes);
    harness_say("size tag %zu", API->tag_bytes);
}

static void begin_iteration(size_t message_bytes) {
    draw_inputs(message_bytes, 0);
    harness_buffer_reset(&ciphertext, message_bytes + API->tag_bytes);
    harness_buffer_reset(&opened, ciphertext.size);
}

static void end_iteration(void) {
    harness_buffer_check(&ciphertext, "encrypt");
    harness_buffer_check(&opened, "decrypt");
    expect_length("encrypt", lengths.ciphertext, ciphertext.size);
    expect_message(plain);
}

static void report_cache_sizes(void) {
    if (API->cache_key == NULL) {
        harness_fail("it does not claim prepared-keys");
    }
    harness_say("size key-cache %zu", API->key_cache_bytes);
    harness_say("size prefix-cache %zu", API->prefix_cache_bytes);
}

static void reset_every_buffer(size_t message_bytes) {
    begin_iteration(message_bytes);
    harness_buffer_reset(&key_cache, API->key_cache_bytes);
    harness_buffer_reset(&prefix_cache, API->prefix_cache_bytes);
    count_up(&state, API->state_bytes);
}

static void begin_cached_iteration(size_t message_bytes) {
    reset_every_buffer(message_bytes);
    harness_buffer_reset(&own_ciphertext, ciphertext.size);
    harness_buffer_reset(&own_opened, opened.size);
    key_cache_ciphertext = &own_ciphertext;
    key_cache_sink = &own_opened;
}

static void end_cached_iteration(void) {
    key_cache_ciphertext = &ciphertext;
    key_cache_sink = &opened;
    harness_buffer_check(&own_ciphertext, "encrypt-key-cache");
    harness_buffer_check(&own_opened, "decrypt-key-cache");
    harness_buffer_check(&ciphertext, "encrypt-prefix-cache");
    harness_buffer_check(&opened, "decrypt-prefix-cache");
    expect_message(&forms[2]);
    if (!are_equal(&own_ciphertext, &ciphertext)) {
        harness_fail("the two caches give other bytes for a message of %zu bytes", message.size);
    }
    if (memcmp(own_opened.bytes, message.bytes, message.size) != 0) {
        harness_fail("decrypt-key-cache did not give back a message of %zu bytes", message.size);
    }
}

/* KATs */

/* Adds a record of NIST's file to the transcript. `index` counts from 0. */
static void write_record(const struct form *end, size_t index) {
    count_up(&key, API->key_bytes);
    count_up(&nonce, API->nonce_bytes);
    count_up(&message, index / KAT_LENGTHS);
    count_up(&ad, index % KAT_LENGTHS);
    round_trip_in(end);
    harness_transcript_number("Count = ", index + 1);
    harness_transcript_hex("Key = ", key.bytes, key.size, UPPER_HEX);
    harness_transcript_hex("Nonce = ", nonce.bytes, nonce.size, UPPER_HEX);
    harness_transcript_hex("PT = ", message.bytes, message.size, UPPER_HEX);
    harness_transcript_hex("AD = ", ad.bytes, ad.size, UPPER_HEX);
    harness_transcript_hex("CT = ", genuine.bytes, genuine.size, UPPER_HEX);
}

/* Returns the record that stands for a KAT count. The file's first ones have no plaintext, so this
 * starts with 31 bytes and 29 of associated data, and then strides over all lengths.
 * mupq/discover/lwc.py takes the same records from a file. */
static size_t record_of(size_t count) {
    return (1052 + 265 * count) % KAT_RECORDS;
}

/* Adds the KAT of this count, made in each form before `end`. For count 0 it also changes each byte
 * of the tag: no digest covers the comparison, and bench runs no other check if one is stored. */
static void write_kat_in(const struct form *end, size_t count) {
    write_record(end, record_of(count));
    for (const struct form *form = forms; count == 0 && form != end; form++) {
        for (size_t byte = 0; byte < API->tag_bytes; byte++) {
            expect_flip_rejected(form, &ciphertext, message.size + byte, byte % 8);
        }
    }
}

static void write_kat(size_t count) {
    write_kat_in(plain + 1, count);
}

static void write_cached_kat(size_t count) {
    write_kat_in(forms_end(), count);
}

/* Makes the transcript the text of NIST's whole file. */
static void kat_file(void) {
    for (size_t index = 0; index < KAT_RECORDS; index++) {
        write_record(harness_kind->prepared != NULL ? plain + 1 : forms_end(), index);
        harness_transcript_text("\n");
    }
}

/* Checks of genuine messages */

/* Makes round trips of several lengths. The last overflow a counter of one byte. */
static void round_trips(const struct form *end) {
    static const size_t tried[][2] = {{0, 0}, {SOME_MESSAGE, SOME_AD}, {64, 64}, {261, 259}};
    for (size_t i = 0; i < COUNT_OF(tried); i++) {
        try_lengths(end, tried[i][0], tried[i][1]);
    }
}

static void round_trip(void) {
    round_trips(plain + 1);
}

static void short_lengths_in(const struct form *end) {
    for (size_t bytes = 0; bytes <= KAT_LENGTHS; bytes++) {
        try_lengths(end, bytes, 0);
        try_lengths(end, bytes % 3, bytes);
    }
}

static void short_lengths(void) {
    short_lengths_in(plain + 1);
    static struct buffer untouched = {.name = "filler"};
    try_lengths(plain + 1, 1, 0);
    harness_buffer_reset(&untouched, opened.size);
    if (memcmp(opened.bytes + 1, untouched.bytes + 1, opened.size - 1) != 0) {
        harness_say("remark %s decrypt writes past the message, so give it room for the ciphertext",
                    harness_check_name());
    }
}

static void prepared_lengths(void) {
    short_lengths_in(forms_end());
    round_trips(forms_end());
}

/* Adds the output of each permutation to the transcript. Only another implementation can fault
 * it. */
static void permutations(void) {
    draw_inputs(0, 0);
    prepare(plain + 1);
    draw(&state, API->state_bytes);
    for (const struct operation *each = list_cached_operations() + PERMUTATIONS; each->name != NULL;
         each++) {
        harness_enter(each->name, &key_cache, NULL);
        expect_success(*each, finish_call(*each));
        harness_buffer_check(&state, each->name);
        harness_transcript_hex("State = ", state.bytes, state.size, UPPER_HEX);
    }
}

static void unaligned_buffers(void) {
    harness_use_layout(UNALIGNED);
    round_trips(forms_end());
}

static void overlapping_buffers(void) {
    for (size_t bytes = 0; bytes <= KAT_LENGTHS; bytes += 3) {
        try_lengths(plain + 1, bytes, SOME_AD);
        source = sink = key_cache_sink = &ciphertext;
        for (const struct form *form = forms; form != forms_end(); form++) {
            prepare(form);
            seal(form);
            if (!are_equal(&genuine, &ciphertext)) {
                harness_fail("%s gives other bytes in place", form->encrypt->name);
            }
            open_genuine(form);
        }
        source = &message;
        sink = key_cache_sink = &opened;
    }
}

static void guard_pages(void) {
    harness_use_layout(GUARD_AT_END);
    short_lengths_in(forms_end());
    harness_use_layout(GUARD_AT_START);
    short_lengths_in(forms_end());
}

/* Checks of forgeries */

static void seal_some(const struct form *form) {
    draw_inputs(SOME_MESSAGE, SOME_AD);
    prepare(form);
    seal(form);
    open_genuine(form);
}

static void flip_each_byte(const struct form *form, struct buffer *buffer, size_t bytes) {
    seal_some(form);
    for (size_t byte = 0; byte < bytes; byte++) {
        expect_flip_rejected(form, buffer, byte, byte % 8);
    }
}

/* Flips the top bit of the tag's last byte and of one other. Two such changes cancel in a
 * comparison that gathers the differences of bytes or words with XOR or with +, and not with OR. */
static void change_two_tag_bytes(const struct form *form) {
    uint8_t *const tag = ciphertext.bytes + message.size;
    for (size_t byte = 0; byte + 1 < API->tag_bytes; byte++) {
        tag[byte] ^= 0x80;
        tag[API->tag_bytes - 1] ^= 0x80;
        if (try_to_open(form) == 0) {
            harness_fail("%s accepted a change in two bytes of the tag", form->decrypt->name);
        }
        tag[byte] ^= 0x80;
        tag[API->tag_bytes - 1] ^= 0x80;
    }
}

static void change_tag(const struct form *form) {
    seal_some(form);
    for (size_t bit = 0; bit < 8 * API->tag_bytes; bit++) {
        expect_flip_rejected(form, &ciphertext, message.size + bit / 8, bit % 8);
    }
    change_two_tag_bytes(form);
    if (memcmp(opened.bytes, message.bytes, message.size) == 0) {
        harness_say("remark %s %s leaves the plaintext of a forgery in its output",
                    harness_check_name(), form->decrypt->name);
    }
}

/* Changes each byte, and then the length: padding with zeros alone would accept one more. */
static void change_ad(const struct form *form) {
    flip_each_byte(form, &ad, SOME_AD);
    harness_buffer_fill(&genuine, &ad, GENUINE);
    const size_t other_lengths[] = {0, SOME_AD - 1, SOME_AD + 1};
    for (size_t i = 0; i < COUNT_OF(other_lengths); i++) {
        harness_buffer_reset(&ad, other_lengths[i]);
        for (size_t byte = 0; byte < ad.size; byte++) {
            ad.bytes[byte] = byte < genuine.size ? genuine.bytes[byte] : 0;
        }
        if (try_to_open(form) == 0) {
            harness_fail("%s accepted %zu bytes of associated data in place of %zu",
                         form->decrypt->name, ad.size, genuine.size);
        }
    }
}

static void shorten_ciphertext(const struct form *form) {
    seal_some(form);
    harness_buffer_fill(&genuine, &ciphertext, GENUINE);
    for (size_t bytes = genuine.size; bytes-- > 0;) {
        harness_buffer_reset(&ciphertext, bytes);
        memcpy(ciphertext.bytes, genuine.bytes, bytes);
        if (try_to_open(form) == 0) {
            harness_fail("%s accepted the first %zu of a ciphertext's %zu bytes",
                         form->decrypt->name, bytes, genuine.size);
        }
    }
}

static void wrong_key(void) {
    flip_each_byte(plain, &key, API->key_bytes);
}

static void changed_nonce(void) {
    flip_each_byte(plain, &nonce, API->nonce_bytes);
}

static void changed_ciphertext(void) {
    flip_each_byte(plain, &ciphertext, SOME_MESSAGE);
}

static void changed_tag(void) {
    change_tag(plain);
}

static void changed_ad(void) {
    change_ad(plain);
}

static void short_ciphertext(void) {
    shorten_ciphertext(plain);
}

static void prepared_forgeries(void) {
    for (const struct form *form = plain + 1; form != forms_end(); form++) {
        flip_each_byte(form, &key, API->key_bytes);
        flip_each_byte(form, &nonce, API->nonce_bytes);
        flip_each_byte(form, &ciphertext, SOME_MESSAGE);
        change_tag(form);
        change_ad(form);
        shorten_ciphertext(form);
    }
}

/* Fails if the cycles depend on the key or the data, or on where a forged tag is wrong. */
static void equal_cycles(void) {
    const struct operation *const lists[] = {plain_operations, list_cached_operations()};
    for (size_t list = 0; list < (API->cache_key == NULL ? 1 : 2); list++) {
        uint64_t cycles[COUNT_OF(cached_operations)];
        for (size_t trial = 0; trial < EQUAL_CYCLES_TRIALS; trial++) {
            reset_every_buffer(SOME_MESSAGE);
            count_up(&nonce, API->nonce_bytes);
            fill_secret(&key, API->key_bytes, trial);
            fill_secret(&message, SOME_MESSAGE, trial);
            fill_secret(&ad, SOME_AD, trial);
            for (size_t i = 0; lists[list][i].name != NULL; i++) {
                expect_success(lists[list][i], expect_equal_cycles(lists[list][i], trial,
                                                                   &cycles[i], "key and message"));
            }
        }
    }
    for (const struct form *form = forms; form != forms_end(); form++) {
        uint64_t cycles = 0;
        seal_some(form);
        for (size_t byte = 0; byte < API->tag_bytes; byte++) {
            ciphertext.bytes[message.size + byte] ^= 1;
            (void)expect_equal_cycles(*form->decrypt, byte, &cycles, "forged tag");
            ciphertext.bytes[message.size + byte] ^= 1;
        }
    }
}

static const struct check checks[] = {{"round-trip", round_trip},
                                      {"wrong-key", wrong_key},
                                      {"changed-nonce", changed_nonce},
                                      {"changed-tag", changed_tag},
                                      {"changed-ciphertext", changed_ciphertext},
                                      {"changed-ad", changed_ad},
                                      {"short-lengths", short_lengths},
                                      {"short-ciphertext", short_ciphertext},
                                      {"equal-cycles", equal_cycles},
                                      {"unaligned-buffers", unaligned_buffers},
                                      {"overlapping-buffers", overlapping_buffers},
                                      {"prepared-lengths", prepared_lengths},
                                      {"prepared-forgeries", prepared_forgeries},
                                      {"permutations", permutations},
                                      {"guard-pages", guard_pages},
                                      {"kat-file", kat_file},
                                      {NULL, NULL}};

static const struct kind with_caches = {
    .report_sizes = report_cache_sizes,
    .begin_iteration = begin_cached_iteration,
    .list = list_cached_operations,
    .end_iteration = end_cached_iteration,
    .write_kat = write_cached_kat,
    .checks = checks,
};

const struct kind harness_aead_kind = {
    .report_sizes = report_sizes,
    .begin_iteration = begin_iteration,
    .operations = plain_operations,
    .end_iteration = end_iteration,
    .lengths = &lengths,
    .lengths_size = sizeof lengths,
    .write_kat = write_kat,
    .write_test_vectors = round_trip,
    .checks = checks,
    .prepared = &with_caches,
};
