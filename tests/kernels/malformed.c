/* Prints what a scheme makes of keys and ciphertexts that are any bytes at all. */
#include <stdio.h>

#include "api.h"
#include "harness/adapters/names.h"
#include "property.h"

static uint8_t *any_bytes(size_t size) {
    uint8_t *bytes = property_buffer(size);

    property_fill_u8(bytes, size, 0, UINT8_MAX);
    return bytes;
}

static void print_result(int status, const uint8_t *bytes, size_t size) {
    printf("%d ", status);
    for (size_t i = 0; i < size; i++) {
        printf("%02x", bytes[i]);
    }
    putchar('\n');
}

#ifdef IS_KEM

static void encapsulate(void) {
    const uint8_t *key = any_bytes(HARNESS_API(CRYPTO_PUBLICKEYBYTES));
    uint8_t *ciphertext = property_buffer(HARNESS_API(CRYPTO_CIPHERTEXTBYTES));
    uint8_t *secret = property_buffer(HARNESS_API(CRYPTO_BYTES));
    const int status = HARNESS_API(crypto_kem_enc)(ciphertext, secret, key);

    print_result(status, ciphertext, HARNESS_API(CRYPTO_CIPHERTEXTBYTES));
}

/* Implicit rejection would hide what was decrypted, so this goes below the KEM. */
void HARNESS_API(DECRYPT)(uint8_t *message, const uint8_t *first, const uint8_t *second);

/* Kyber takes the ciphertext first and Saber the key, so both inputs have the larger size. */
static void decrypt(void) {
    const uint8_t *first = any_bytes(HARNESS_API(CRYPTO_SECRETKEYBYTES));
    const uint8_t *second = any_bytes(HARNESS_API(CRYPTO_SECRETKEYBYTES));
    uint8_t *message = property_buffer(HARNESS_API(CRYPTO_BYTES));

    HARNESS_API(DECRYPT)(message, first, second);
    print_result(0, message, HARNESS_API(CRYPTO_BYTES));
}

const property properties[] = {{"encapsulate", encapsulate, 24}, {"decrypt", decrypt, 24}, {0}};

#else

/* Keys of one repeated byte give only singular matrices, and signing gives up. */
static void sign(void) {
    const uint8_t *key = any_bytes(HARNESS_API(CRYPTO_SECRETKEYBYTES));
    const uint8_t message[] = "message";
    uint8_t *signature = property_buffer(HARNESS_API(CRYPTO_BYTES));
    size_t size = 0;
    const int status =
        HARNESS_API(crypto_sign_signature)(signature, &size, message, sizeof message, key);

    print_result(status, signature, HARNESS_API(CRYPTO_BYTES));
}

const property properties[] = {{"sign", sign, 4}, {0}};

#endif
