/* rejection [key] [signature]
 *
 * Signs one message, then prints what verification makes of it and of malformed copies.
 * The arguments name what has a spare nibble.
 * Each line is: case, its number, the status of crypto_sign_verify, that of crypto_sign_open,
 * and with prepared keys those of preparing and of verifying. */
#include <stdio.h>
#include <string.h>

#include "api.h"
#include "randombytes.h"

#define MESSAGE_BYTES 33
#define SALT_BYTES 16

static uint8_t pk[CRYPTO_PUBLICKEYBYTES];
static uint8_t sk[CRYPTO_SECRETKEYBYTES];
static uint8_t sm[CRYPTO_BYTES + MESSAGE_BYTES];

int randombytes(uint8_t *out, size_t size) {
    for (size_t k = 0; k < size; k++) {
        out[k] = (uint8_t)(size + k);
    }
    return 0;
}

static void report(const char *name, size_t number, size_t siglen, size_t smlen) {
    uint8_t m[MESSAGE_BYTES];
    size_t mlen = 0;

    printf("%s %zu %d %d", name, number,
           crypto_sign_verify(sm, siglen, sm + CRYPTO_BYTES, MESSAGE_BYTES, pk),
           crypto_sign_open(m, &mlen, sm, smlen, pk));
#ifdef CRYPTO_PREPAREDPUBLICKEYBYTES
    /* It is kept between cases, so that a refused key has an earlier one to replace. */
    static uint8_t ppk[CRYPTO_PREPAREDPUBLICKEYBYTES];

    printf(" %d", crypto_sign_prepare_pk(ppk, pk));
    printf(" %d", crypto_sign_verify_prepared(sm, siglen, sm + CRYPTO_BYTES, MESSAGE_BYTES, ppk));
#endif
    printf("\n");
}

static void report_high_nibbles(const char *name, uint8_t *byte) {
    const uint8_t original = *byte;

    for (size_t nibble = 0; nibble < 16; nibble++) {
        *byte = (uint8_t)((original & 0x0fU) | nibble << 4);
        report(name, nibble, CRYPTO_BYTES, sizeof sm);
    }
    *byte = original;
}

int main(int argc, char **argv) {
    const uint8_t message[MESSAGE_BYTES] = "a message";
    size_t smlen = 0;

    if (crypto_sign_keypair(pk, sk) != 0 ||
        crypto_sign(sm, &smlen, message, sizeof message, sk) != 0) {
        return 1;
    }
    for (size_t length = 0; length < CRYPTO_BYTES; length++) {
        report("short", length, length, length);
    }
    /* For crypto_sign_open, a longer signature is a shorter message. */
    report("long", 1, CRYPTO_BYTES + 1, sizeof sm - 1);
    report("long", MESSAGE_BYTES, sizeof sm, CRYPTO_BYTES);
    for (int i = 1; i < argc; i++) {
        report_high_nibbles(argv[i], strcmp(argv[i], "key") == 0
                                         ? &pk[CRYPTO_PUBLICKEYBYTES - 1]
                                         : &sm[CRYPTO_BYTES - SALT_BYTES - 1]);
    }
    return 0;
}
