// Prints the first record of NIST's known-answer file. Like PQClean's test programs, it knows the
// scheme only by PQCLEAN_NAMESPACE, and takes AES from the tree.
#include <stdio.h>
#include <string.h>

#include "aes.h"
#include "api.h"
#include "randombytes.h"

#ifdef PQCLEAN_NAMESPACE
#define PASTE(prefix, name) prefix##_##name
#define PREFIXED(prefix, name) PASTE(prefix, name)
#define CRYPTO_PUBLICKEYBYTES PREFIXED(PQCLEAN_NAMESPACE, CRYPTO_PUBLICKEYBYTES)
#define CRYPTO_SECRETKEYBYTES PREFIXED(PQCLEAN_NAMESPACE, CRYPTO_SECRETKEYBYTES)
#define CRYPTO_BYTES PREFIXED(PQCLEAN_NAMESPACE, CRYPTO_BYTES)
#define crypto_sign_keypair PREFIXED(PQCLEAN_NAMESPACE, crypto_sign_keypair)
#define crypto_sign PREFIXED(PQCLEAN_NAMESPACE, crypto_sign)
#define crypto_sign_open PREFIXED(PQCLEAN_NAMESPACE, crypto_sign_open)
#endif

enum { KEY_BYTES = 32, STATE_BYTES = 48 };

// The CTR_DRBG's key, and then its counter.
static uint8_t state[STATE_BYTES];

static void draw(uint8_t *out, size_t size) {
    aes256ctx context;
    uint8_t block[16];

    aes256_ecb_keyexp(&context, state);
    for (size_t i = 0; i < size; i++) {
        if (i % sizeof block == 0) {
            for (size_t k = STATE_BYTES - 1; k >= KEY_BYTES && ++state[k] == 0; k--) {
            }
            aes256_ecb(block, state + KEY_BYTES, 1, &context);
        }
        out[i] = block[i % sizeof block];
    }
    aes256_ctx_release(&context);
}

static void update(const uint8_t input[STATE_BYTES]) {
    uint8_t next[STATE_BYTES];

    draw(next, sizeof next);
    for (size_t i = 0; i < STATE_BYTES; i++) {
        state[i] = next[i] ^ input[i];
    }
}

int randombytes(uint8_t *out, size_t size) {
    static const uint8_t nothing[STATE_BYTES];

    draw(out, size);
    update(nothing);
    return 0;
}

static void print(const char *name, const uint8_t *bytes, size_t size) {
    printf("%s = ", name);
    for (size_t i = 0; i < size; i++) {
        printf("%02X", bytes[i]);
    }
    printf("\n");
}

int main(void) {
    static uint8_t seed[STATE_BYTES], message[33], sm[CRYPTO_BYTES + sizeof message];
    static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
    size_t length = 0;

    for (size_t i = 0; i < sizeof seed; i++) {
        seed[i] = (uint8_t)i;
    }
    update(seed);
    randombytes(seed, sizeof seed);
    randombytes(message, sizeof message);
    memset(state, 0, sizeof state);
    update(seed);
    if (crypto_sign_keypair(pk, sk) != 0 ||
        crypto_sign(sm, &length, message, sizeof message, sk) != 0) {
        return 1;
    }
    printf("count = 0\n");
    print("seed", seed, sizeof seed);
    printf("mlen = %zu\n", sizeof message);
    print("msg", message, sizeof message);
    print("pk", pk, sizeof pk);
    print("sk", sk, sizeof sk);
    printf("smlen = %zu\n", length);
    print("sm", sm, length);
    return crypto_sign_open(sm, &length, sm, length, pk) != 0;
}
