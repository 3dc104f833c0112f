/* Seeded inputs for the probes, and F16 as the textbook has it. */
#ifndef RANDOM_INPUT_H
#define RANDOM_INPUT_H

#include <stddef.h>
#include <stdint.h>

static _Thread_local uint64_t random_state;

/* SplitMix64 */
static inline size_t random_below(size_t limit) {
    uint64_t z = random_state += 0x9e3779b97f4a7c15;

    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (size_t)((z ^ z >> 31) % limit);
}

static inline void random_fill(void *memory, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)memory)[i] = (uint8_t)random_below(256);
    }
}

static inline uint8_t plain_product(unsigned a, unsigned b) {
    unsigned product = 0;

    for (; b != 0; b >>= 1) {
        product ^= b & 1 ? a : 0;
        a = a << 1 ^ (a & 8 ? 0x13 : 0);
    }
    return (uint8_t)product;
}

static inline uint8_t nibble(const void *packed, size_t index) {
    return ((const uint8_t *)packed)[index / 2] >> 4 * (index % 2) & 0x0f;
}

#endif
