/* The generator of NIST's known-answer files: AES-256 CTR_DRBG without a derivation function.
 * It has its own AES, which owes nothing to the code under test. Its keys are public test data,
 * so the S-box may be a table. */
#include <string.h>

#include "random.h"

#define BLOCK ((size_t)16)
#define KEY_BYTES ((size_t)32)
#define ROUNDS ((size_t)14)

struct drbg {
    uint8_t round_keys[BLOCK * (ROUNDS + 1)];
    uint8_t counter[BLOCK];
};

static uint8_t sbox[256];
static struct drbg outer, inner, *current;
static size_t drawn;

static uint8_t times_two(uint8_t x) {
    return (uint8_t)((x << 1) ^ ((x >> 7) * 0x1B));
}

static void make_sbox(void) {
    uint8_t powers[255] = {1}; /* of 3, which generates the field */
    for (size_t i = 1; i < 255; i++) {
        powers[i] = powers[i - 1] ^ times_two(powers[i - 1]);
    }
    sbox[0] = 0x63;
    for (size_t i = 0; i < 255; i++) {
        unsigned inverse = powers[(255 - i) % 255];
        unsigned sum = inverse ^ inverse << 1 ^ inverse << 2 ^ inverse << 3 ^ inverse << 4;
        sbox[powers[i]] = (uint8_t)(sum ^ sum >> 8 ^ 0x63);
    }
}

static void set_key(struct drbg *drbg, const uint8_t key[KEY_BYTES]) {
    uint8_t *w = drbg->round_keys;
    memcpy(w, key, KEY_BYTES);
    for (size_t i = KEY_BYTES; i < sizeof drbg->round_keys; i += 4) {
        size_t rotation = i % KEY_BYTES == 0 ? 1 : 0;
        for (size_t j = 0; j < 4; j++) {
            uint8_t previous = w[i - 4 + (j + rotation) % 4];
            w[i + j] = w[i + j - KEY_BYTES] ^ (i % BLOCK == 0 ? sbox[previous] : previous);
        }
        w[i] ^= (uint8_t)(rotation << (i / KEY_BYTES - 1));
    }
}

static void mix_column(uint8_t column[4]) {
    const uint8_t old[4] = {column[0], column[1], column[2], column[3]};
    for (size_t j = 0; j < 4; j++) {
        column[j] ^= old[0] ^ old[1] ^ old[2] ^ old[3] ^ times_two(old[j] ^ old[(j + 1) % 4]);
    }
}

static void next_block(struct drbg *drbg, uint8_t out[BLOCK]) {
    for (size_t i = BLOCK; i-- > 0;) {
        if (++drbg->counter[i] != 0) {
            break;
        }
    }
    for (size_t i = 0; i < BLOCK; i++) {
        out[i] = drbg->counter[i] ^ drbg->round_keys[i];
    }
    for (size_t round = 1; round <= ROUNDS; round++) {
        uint8_t state[BLOCK];
        for (size_t i = 0; i < BLOCK; i++) {
            state[i] = sbox[out[5 * i % BLOCK]]; /* ShiftRows takes byte i from byte 5i */
        }
        for (size_t i = 0; round < ROUNDS && i < BLOCK; i += 4) {
            mix_column(state + i);
        }
        for (size_t i = 0; i < BLOCK; i++) {
            out[i] = state[i] ^ drbg->round_keys[BLOCK * round + i];
        }
    }
}

static void update(struct drbg *drbg, const uint8_t data[NIST_SEED_BYTES]) {
    uint8_t fresh[NIST_SEED_BYTES];
    for (size_t i = 0; i < NIST_SEED_BYTES; i += BLOCK) {
        next_block(drbg, fresh + i);
    }
    for (size_t i = 0; i < NIST_SEED_BYTES; i++) {
        fresh[i] ^= data[i];
    }
    set_key(drbg, fresh);
    memcpy(drbg->counter, fresh + KEY_BYTES, BLOCK);
}

static const uint8_t zeros[NIST_SEED_BYTES];

static void start(struct drbg *drbg, const uint8_t seed[NIST_SEED_BYTES]) {
    make_sbox();
    set_key(drbg, zeros);
    memset(drbg->counter, 0, BLOCK);
    update(drbg, seed);
}

static int nist_bytes(uint8_t *out, size_t size) {
    for (size_t done = 0; done < size; done += BLOCK) {
        uint8_t block[BLOCK];
        next_block(current, block);
        memcpy(out + done, block, size - done < BLOCK ? size - done : BLOCK);
    }
    update(current, zeros);
    drawn += size;
    return 0;
}

void harness_use_nist_outer(void) {
    static int started;
    if (!started) {
        uint8_t seed[NIST_SEED_BYTES];
        for (size_t i = 0; i < NIST_SEED_BYTES; i++) {
            seed[i] = (uint8_t)i;
        }
        start(&outer, seed);
        started = 1;
    }
    current = &outer;
    harness_use_generator(nist_bytes);
}

void harness_use_nist(const uint8_t seed[NIST_SEED_BYTES]) {
    start(&inner, seed);
    current = &inner;
    drawn = 0;
    harness_use_generator(nist_bytes);
}

size_t harness_nist_drawn(void) {
    return drawn;
}
