/* Bernstein's SURF, keyed with the digits of pi and run in counter mode. */
#include "random.h"

#define BLOCK_BYTES 8

static const uint32_t key[32] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3,
                                 2, 3, 8, 4, 6, 2, 6, 4, 3, 3, 8, 3, 2, 7, 9, 5};

static void surf_block(uint8_t out[BLOCK_BYTES], uint32_t number) {
    static const unsigned rotations[4] = {5, 7, 9, 13};
    uint32_t w[12];
    for (size_t j = 0; j < 12; j++) {
        w[j] = key[12 + j];
    }
    w[0] ^= number;
    for (size_t j = 0; j < BLOCK_BYTES; j++) {
        out[BLOCK_BYTES - 1 - j] = (uint8_t)key[24 + j];
    }
    for (uint32_t round = 1; round <= 32; round++) {
        for (size_t j = 0; j < 12; j++) {
            uint32_t x = w[(j + 11) % 12];
            unsigned r = rotations[j % 4];
            w[j] += ((x ^ key[j]) + round * 0x9E3779B9U) ^ ((x << r) | (x >> (32 - r)));
        }
        if (round % 16 == 0) {
            for (size_t j = 0; j < BLOCK_BYTES; j++) {
                out[BLOCK_BYTES - 1 - j] ^= (uint8_t)w[4 + j];
            }
        }
    }
}

static uint64_t position;

static int surf_bytes(uint8_t *out, size_t size) {
    static uint8_t block[BLOCK_BYTES];
    for (size_t i = 0; i < size; i++, position++) {
        if (position % BLOCK_BYTES == 0) {
            surf_block(block, (uint32_t)(position / BLOCK_BYTES + 1));
        }
        out[i] = block[position % BLOCK_BYTES];
    }
    return 0;
}

void harness_use_surf(void) {
    position = 0;
    harness_use_generator(surf_bytes);
}
