/* The operating system's RNG. getentropy waits until it is seeded, and needs no file. */
#include "randombytes.h"

#include <sys/types.h>

#include <sys/random.h>

enum { GETENTROPY_MAX_BYTES = 256 };

int randombytes(uint8_t *out, size_t size) {
    while (size > 0) {
        size_t part = size < GETENTROPY_MAX_BYTES ? size : GETENTROPY_MAX_BYTES;
        if (getentropy(out, part) != 0) {
            return -1;
        }
        out += part;
        size -= part;
    }
    return 0;
}
