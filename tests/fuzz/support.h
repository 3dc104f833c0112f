/* What the fuzz targets share. An input is a list of changes to genuine keys and signatures, since
 * bytes made from nothing would almost never come near a valid one. */
#ifndef FUZZ_SUPPORT_H
#define FUZZ_SUPPORT_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"
#include "harness/adapters/names.h"

#define PK_BYTES ((size_t)HARNESS_API(CRYPTO_PUBLICKEYBYTES))
#define SK_BYTES ((size_t)HARNESS_API(CRYPTO_SECRETKEYBYTES))
#define SIGNATURE_BYTES ((size_t)HARNESS_API(CRYPTO_BYTES))

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int randombytes(uint8_t *out, size_t size);
int PQCLEAN_randombytes(uint8_t *out, size_t size);

static uint8_t genuine_pk[PK_BYTES], genuine_sk[SK_BYTES];
static uint64_t random_state;

/* Predictable, so that an input that fails does so again. */
int randombytes(uint8_t *out, size_t size) {
    for (size_t i = 0; i < size; i++) {
        random_state = random_state * 6364136223846793005U + 1442695040888963407U;
        out[i] = (uint8_t)(random_state >> 56);
    }
    return 0;
}

int PQCLEAN_randombytes(uint8_t *out, size_t size) {
    return randombytes(out, size);
}

static void require(int holds, const char *complaint) {
    if (!holds) {
        (void)fprintf(stderr, "FAULT: %s\n", complaint);
        abort();
    }
}

static void make_keys(void) {
    require(HARNESS_API(crypto_sign_keypair)(genuine_pk, genuine_sk) == 0, "no key pair was made");
}

struct input {
    const uint8_t *data;
    size_t size;
};

/* The next bytes as a number. After its end, an input reads as zeros. */
static size_t take(struct input *input, size_t bytes) {
    size_t number = 0;
    for (size_t i = 0; i < bytes && input->size > 0; i++, input->size--) {
        number |= (size_t)*input->data++ << (8 * i);
    }
    return number;
}

/* On the heap and of the exact size, so that AddressSanitizer guards both ends. */
static uint8_t *new_buffer(size_t size, const uint8_t *start, size_t start_size) {
    uint8_t *bytes = calloc(size, 1); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
    require(bytes != NULL, "out of memory");
    if (start_size > 0) {
        memcpy(bytes, start, size < start_size ? size : start_size);
    }
    return bytes;
}

/* Half of the time nothing. Otherwise up to four runs of bytes, from one to 65,536, are each
 * flipped in some bits, set to one value or made random. */
static void damage(uint8_t *bytes, size_t size, struct input *input) {
    for (size_t runs = take(input, 1) % 8; runs >= 4 && size > 0; runs--) {
        const size_t manner = take(input, 1);
        const uint8_t value = (uint8_t)take(input, 1);
        const size_t start = take(input, 3) % size;
        const size_t wanted = (size_t)1 << (manner / 3 % 9 * 2);
        const size_t length = wanted < size - start ? wanted : size - start;
        if (manner % 3 == 0) {
            for (size_t i = 0; i < length; i++) {
                bytes[start + i] ^= value;
            }
        } else if (manner % 3 == 1) {
            memset(bytes + start, value, length);
        } else {
            random_state = value;
            (void)randombytes(bytes + start, length);
        }
    }
}

#endif
