/* The regions of an authenticated cipher: encryption, and decryption of genuine and forged
 * ciphertexts, from the key and from each cache.
 *
 * The key, the message and the caches are secret, and so is the ciphertext, which changes with
 * them. Whether a ciphertext is a forgery is public, but not where its tag is wrong. Traces of one
 * region are compared, so that place differs from secret to secret. */
#include <stdlib.h>

#include "../../ciphers/aead.h"
#include "../driver.h"
#include "../pqv8_probe.h"

#define API ((const struct aead_api *)harness_scheme.api)

/* The adapter points to this in place of the harness's kind. Nothing here reads it. */
const struct kind {
    char unused;
} harness_aead_kind = {0};

enum { LONG_BYTES = 261 };
enum form { PLAIN, KEY_CACHE, PREFIX_CACHE };

static const struct lengths {
    size_t message, ad;
    const char *input, *forged_input;
} lengths[] = {{19, 17, "", "forgery"},
               {0, 0, "empty message", "empty forgery"},
               {LONG_BYTES, 64, "long message", "long forgery"}};

static uint8_t *key, *nonce, *ad, *message, *sealed, *opened, *key_cache, *prefix_cache;

static void make_cache(enum form form, const char *input) {
    const char *const name = form == KEY_CACHE ? "cache-key" : "cache-prefix";

    pqv8_ct_begin(name, input);
    const int status = form == KEY_CACHE ? API->cache_key(key_cache, key)
                                         : API->cache_prefix(prefix_cache, nonce, key_cache);
    pqv8_ct_end();
    pqv8_ct_expect_success(name, status);
}

static void encrypt(enum form form, const struct lengths *of) {
    static const char *const names[] = {"encrypt", "encrypt-key-cache", "encrypt-prefix-cache"};
    unsigned long long length = 0;
    int status = 0;

    pqv8_ct_begin(names[form], of->input);
    if (form == PLAIN) {
        status = API->encrypt(sealed, &length, message, of->message, ad, of->ad, NULL, nonce, key);
    } else if (form == KEY_CACHE) {
        status = API->encrypt_key_cache(sealed, message, of->message, ad, of->ad, nonce, key_cache);
    } else {
        status = API->encrypt_prefix_cache(sealed, message, of->message, ad, of->ad,
                                           nonce + API->prefix_bytes, prefix_cache);
    }
    pqv8_ct_end();
    pqv8_ct_expect_success(names[form], status);
}

static bool accepts(enum form form, const struct lengths *of, const char *input) {
    static const char *const names[] = {"decrypt", "decrypt-key-cache", "decrypt-prefix-cache"};
    const size_t bytes = of->message + API->tag_bytes;
    unsigned long long length = 0;
    int status = 0;

    pqv8_ct_begin(names[form], input);
    if (form == PLAIN) {
        status = API->decrypt(opened, &length, NULL, sealed, bytes, ad, of->ad, nonce, key);
    } else if (form == KEY_CACHE) {
        status = API->decrypt_key_cache(opened, sealed, bytes, ad, of->ad, nonce, key_cache);
    } else {
        status = API->decrypt_prefix_cache(opened, sealed, bytes, ad, of->ad,
                                           nonce + API->prefix_bytes, prefix_cache);
    }
    pqv8_ct_end();
    pqv8_ct_declassify(&status, sizeof status);
    return status == 0;
}

/* Returns the byte of the tag that a secret's forgeries change: the first, the last, the second...
 */
static size_t wrong_byte(uint64_t secret) {
    const size_t step = (size_t)(secret / 2) % API->tag_bytes;

    return secret % 2 == 0 ? step : API->tag_bytes - 1 - step;
}

static void run_form(enum form form, const struct lengths *of, size_t forged_byte) {
    if (form != PLAIN) {
        make_cache(form, of->input);
    }
    encrypt(form, of);
    if (!accepts(form, of, of->input) || !pqv8_ct_equal(opened, message, of->message)) {
        pqv8_ct_fail("decryption does not give the message back");
    }
    sealed[of->message + forged_byte] ^= 1;
    if (accepts(form, of, of->forged_input)) {
        pqv8_ct_fail("decryption accepts a forgery");
    }
}

void pqv8_ct_run_regions(uint64_t secret) {
    if (API->tag_bytes == 0) {
        pqv8_ct_fail("it has no tag");
    }
    uint8_t **const buffers[] = {&key,    &nonce,  &ad,        &message,
                                 &sealed, &opened, &key_cache, &prefix_cache};
    const size_t size = LONG_BYTES + API->tag_bytes + API->key_bytes + API->nonce_bytes +
                        API->key_cache_bytes + API->prefix_cache_bytes; /* enough for any */
    const enum form last = API->cache_key == NULL ? PLAIN : PREFIX_CACHE;

    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++) {
        *buffers[i] = pqv8_ct_allocate(size);
    }
    for (size_t i = 0; i < sizeof lengths / sizeof lengths[0]; i++) {
        pqv8_probe_secret(key, API->key_bytes);
        pqv8_probe_secret(message, lengths[i].message);
        pqv8_probe_public(nonce, API->nonce_bytes);
        pqv8_probe_public(ad, lengths[i].ad);
        for (enum form form = PLAIN; form <= last; form++) {
            run_form(form, &lengths[i], wrong_byte(secret));
        }
    }
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++) {
        free(*buffers[i]);
    }
}
