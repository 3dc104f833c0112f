#include "random.h"

#include <string.h>

#include "protocol.h"

static int (*selected)(uint8_t *out, size_t size);
static uint64_t seeded_state;
static int refusals;

int randombytes(uint8_t *out, size_t size) {
    return selected(out, size);
}

int PQCLEAN_randombytes(uint8_t *out, size_t size) {
    return selected(out, size);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the prototype is NIST's */
__attribute__((weak)) void randombytes_init(unsigned char *entropy, unsigned char *personalization,
                                            int strength) {
    (void)entropy;
    (void)personalization;
    (void)strength;
}

void harness_use_generator(int (*generator)(uint8_t *out, size_t size)) {
    selected = generator;
}

/* Steele, Lea and Flood's SplitMix64. */
static uint64_t split_mix(uint64_t *state) {
    *state += 0x9E3779B97F4A7C15;
    uint64_t z = *state;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
}

static int seeded_bytes(uint8_t *out, size_t size) {
    uint64_t state = seeded_state;
    for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), out += sizeof(uint64_t)) {
        uint64_t word = split_mix(&state);
        memcpy(out, &word, sizeof word);
    }
    for (uint64_t word = split_mix(&state); size > 0; size--, word >>= 8) {
        *out++ = (uint8_t)word;
    }
    seeded_state = state;
    return 0;
}

void harness_use_seeded(uint64_t seed, uint64_t round, uint64_t step) {
    uint64_t state = split_mix(&seed) ^ round;
    state = split_mix(&state) ^ step;
    seeded_state = split_mix(&state);
    selected = seeded_bytes;
}

static int refuse(uint8_t *out, size_t size) {
    memset(out, 0, size);
    refusals++;
    return -1;
}

void harness_use_failing(void) {
    selected = refuse;
}

/* A deterministic signer draws nothing, and so has nothing to pass on. */
void harness_expect_failure_passed_on(const char *operation, int status) {
    if (refusals > 0 && status == 0) {
        harness_fail("%s returned 0 although randombytes failed", operation);
    }
    refusals = 0;
}
