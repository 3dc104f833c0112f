// Prints a key pair and a signed message made from fixed randomness.
#include <stdio.h>

#include "api.h"

int randombytes(uint8_t *out, size_t size);
int randombytes(uint8_t *out, size_t size) {
    static uint32_t state = 1;
    for (size_t i = 0; i < size; i++) {
        state = state * 1664525U + 1013904223U;
        out[i] = (uint8_t)(state >> 24);
    }
    return 0;
}

int main(void) {
    static uint8_t pk[CRYPTO_PUBLICKEYBYTES];
    static uint8_t sk[CRYPTO_SECRETKEYBYTES];
    static uint8_t message[59];
    static uint8_t sm[CRYPTO_BYTES + sizeof message];
    static uint8_t opened[sizeof sm];
    size_t smlen = 0;
    size_t mlen = 0;
    randombytes(message, sizeof message);
    if (crypto_sign_keypair(pk, sk) != 0 ||
        crypto_sign(sm, &smlen, message, sizeof message, sk) != 0 ||
        crypto_sign_open(opened, &mlen, sm, smlen, pk) != 0) {
        return 1;
    }
    return fwrite(pk, sizeof pk, 1, stdout) != 1 || fwrite(sk, sizeof sk, 1, stdout) != 1 ||
           fwrite(sm, smlen, 1, stdout) != 1;
}
