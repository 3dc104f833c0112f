/* The algorithms of FIPS 203 in the plainest C, with division and one bit at a time. */
#ifndef KYBER_MODEL_H
#define KYBER_MODEL_H

#include <stddef.h>
#include <stdint.h>

#define Q 3329
#define N 256

static int32_t mod_q(int64_t x) {
    return (int32_t)((x % Q + Q) % Q);
}

/* 17^exponent. The order of 17 is 256. */
static int32_t root_power(size_t exponent) {
    static int32_t powers[256];

    if (powers[0] == 0) {
        for (size_t i = 0; i < 256; i++) {
            powers[i] = i == 0 ? 1 : mod_q(powers[i - 1] * 17);
        }
    }
    return powers[exponent % 256];
}

/* Pair i of the NTT domain is a remainder modulo X^2 - 17^(2 BitRev7(i) + 1). */
static size_t pair_exponent(size_t i) {
    size_t reversed = 0;

    for (size_t bit = 0; bit < 7; bit++) {
        reversed = reversed << 1 | (i >> bit & 1);
    }
    return 2 * reversed + 1;
}

/* Coefficient i of the NTT, from its definition: no butterflies, and no table of roots. */
static int32_t ntt_coefficient(const int16_t f[N], size_t i) {
    const size_t exponent = pair_exponent(i / 2);
    int64_t sum = 0;

    for (size_t j = 0; j < N / 2; j++) {
        sum += (int64_t)f[2 * j + i % 2] * root_power(exponent * j);
    }
    return mod_q(sum);
}

/* Value i of ByteDecode, without its reduction. */
static int32_t field(const uint8_t *bytes, size_t i, size_t d) {
    int32_t value = 0;

    for (size_t bit = 0; bit < d; bit++) {
        value |= (bytes[(i * d + bit) / 8] >> (i * d + bit) % 8 & 1) << bit;
    }
    return value;
}

static void set_field(uint8_t *bytes, size_t i, size_t d, int32_t value) {
    for (size_t bit = 0; bit < d; bit++) {
        const size_t at = i * d + bit;
        bytes[at / 8] = (uint8_t)((bytes[at / 8] & ~(1 << at % 8)) | (value >> bit & 1) << at % 8);
    }
}

static int32_t compressed(int32_t x, size_t d) {
    return ((mod_q(x) << (d + 1)) + Q) / (2 * Q) % (1 << d);
}

static int32_t decompressed(int32_t y, size_t d) {
    return (2 * y * Q + (1 << d)) / (2 << d);
}

static int32_t binomial(const uint8_t *bytes, size_t i, size_t eta) {
    int32_t value = 0;

    for (size_t j = 0; j < eta; j++) {
        value += field(bytes, 2 * i * eta + j, 1) - field(bytes, (2 * i + 1) * eta + j, 1);
    }
    return value;
}

/* Whether f is what SampleNTT makes of the stream. Returns the bytes used, or 0 if it is not. */
static size_t sampled_from(const int16_t f[N], const uint8_t *stream, size_t size) {
    size_t count = 0;

    for (size_t i = 0; i < size / 3 * 2; i++) {
        const int32_t candidate = field(stream, i, 12);
        if (candidate < Q && f[count++] != candidate) {
            return 0;
        }
        if (count == N) {
            return (i / 2 + 1) * 3;
        }
    }
    return 0;
}

#endif
