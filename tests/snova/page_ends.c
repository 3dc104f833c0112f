/* Runs one round with every buffer against an inaccessible page, first behind it and then in front.
 * A vector access that strays from a key or a signature crashes. */
#define _DEFAULT_SOURCE
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "api.h"

#define MESSAGE_BYTES 3

static uint8_t *beside_guard(size_t size, int guard_is_behind) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t usable = (size + page - 1) / page * page;
    uint8_t *mapping = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);

    if (mapping == MAP_FAILED || mprotect(mapping + page, usable, PROT_READ | PROT_WRITE) != 0) {
        exit(2);
    }
    return mapping + page + (guard_is_behind ? usable - size : 0);
}

int main(void) {
    for (int behind = 0; behind < 2; behind++) {
        uint8_t *pk = beside_guard(CRYPTO_PUBLICKEYBYTES, behind);
        uint8_t *sk = beside_guard(CRYPTO_SECRETKEYBYTES, behind);
        uint8_t *sig = beside_guard(CRYPTO_BYTES, behind);
        const uint8_t *message = beside_guard(MESSAGE_BYTES, behind);
        size_t length = 0;

        if (crypto_sign_keypair(pk, sk) != 0 ||
            crypto_sign_signature(sig, &length, message, MESSAGE_BYTES, sk) != 0 ||
            crypto_sign_verify(sig, length, message, MESSAGE_BYTES, pk) != 0) {
            return 1;
        }
    }
    return 0;
}
