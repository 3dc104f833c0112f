#include "rng.h"

#include <string.h>

#include "protocol.h"

static int (*selected)(uint8_t *out, size_t size);
static uint64_t seeded_state;
static int failed_calls;

int randombytes(uint8_t *out, size_t size) {
    return selected(out, size);
}

/* Does the same, under its name in PQClean's own randombytes.h. */
int PQCLEAN_randombytes(uint8_t *out, size_t size) {
    return selected(out, size);
}

/* NIST's call to seed the DRBG. It does nothing: the harness chooses the seeds. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the prototype is NIST's */
__attribute__((weak)) void randombytes_init(unsigned char *entropy, unsigned char *personalization,
                                            int strength) {
    (void)entropy;
    (void)personalization;
    (void)strength;
}

/* Returns the next word of Steele, Lea and Flood's SplitMix64. */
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

void harness_use_seeded(uint64_t seed, uint64_t iteration, uint64_t step) {
    uint64_t state = split_mix(&seed) ^ iteration;
    state = split_mix(&state) ^ step;
    seeded_state = split_mix(&state);
    selected = seeded_bytes;
}

static int failing_bytes(uint8_t *out, size_t size) {
    memset(out, 0, size);
    failed_calls++;
    return -1;
}

void harness_use_failing(void) {
    selected = failing_bytes;
}

void harness_expect_rng_failure_reported(const char *operation, int status) {
    /* A deterministic signer draws nothing, and so has nothing to report. */
    if (failed_calls > 0 && status == 0) {
        harness_fail("%s returned 0 although randombytes failed", operation);
    }
    failed_calls = 0;
}

/* Bernstein's SURF, keyed with the digits of pi and run in counter mode. */

#define SURF_BYTES 8

static const uint32_t surf_key[32] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3,
                                      2, 3, 8, 4, 6, 2, 6, 4, 3, 3, 8, 3, 2, 7, 9, 5};

static void surf_block(uint8_t out[SURF_BYTES], uint32_t number) {
    static const unsigned rotations[4] = {5, 7, 9, 13};
    uint32_t w[12];
    for (size_t j = 0; j < 12; j++) {
        w[j] = surf_key[12 + j];
    }
    w[0] ^= number;
    for (size_t j = 0; j < SURF_BYTES; j++) {
        out[SURF_BYTES - 1 - j] = (uint8_t)surf_key[24 + j];
    }
    for (uint32_t round = 1; round <= 32; round++) {
        for (size_t j = 0; j < 12; j++) {
            uint32_t x = w[(j + 11) % 12];
            unsigned r = rotations[j % 4];
            w[j] += ((x ^ surf_key[j]) + round * 0x9E3779B9U) ^ ((x << r) | (x >> (32 - r)));
        }
        if (round % 16 == 0) {
            for (size_t j = 0; j < SURF_BYTES; j++) {
                out[SURF_BYTES - 1 - j] ^= (uint8_t)w[4 + j];
            }
        }
    }
}

static uint64_t surf_position;

static int surf_bytes(uint8_t *out, size_t size) {
    static uint8_t block[SURF_BYTES];
    for (size_t i = 0; i < size; i++, surf_position++) {
        if (surf_position % SURF_BYTES == 0) {
            surf_block(block, (uint32_t)(surf_position / SURF_BYTES + 1));
        }
        out[i] = block[surf_position % SURF_BYTES];
    }
    return 0;
}

void harness_use_surf(void) {
    surf_position = 0;
    selected = surf_bytes;
}

/* The DRBG of NIST's KAT files: AES-256 CTR_DRBG without a derivation function. It has its own AES,
 * which owes nothing to the code under test. Its keys are public, so the S-box may be a table. */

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

static uint8_t xtime(uint8_t x) {
    return (uint8_t)((x << 1) ^ ((x >> 7) * 0x1B));
}

static void make_sbox(void) {
    uint8_t powers[255] = {1}; /* of 3, which generates the field */
    for (size_t i = 1; i < 255; i++) {
        powers[i] = powers[i - 1] ^ xtime(powers[i - 1]);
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
        column[j] ^= old[0] ^ old[1] ^ old[2] ^ old[3] ^ xtime(old[j] ^ old[(j + 1) % 4]);
    }
}

/* Increments the counter and encrypts it. */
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

/* CTR_DRBG_Update of SP 800-90A, section 10.2.1.2. */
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

static void instantiate(struct drbg *drbg, const uint8_t seed[NIST_SEED_BYTES]) {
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
        instantiate(&outer, seed);
        started = 1;
    }
    current = &outer;
    selected = nist_bytes;
}

void harness_use_nist(const uint8_t seed[NIST_SEED_BYTES]) {
    instantiate(&inner, seed);
    current = &inner;
    drawn = 0;
    selected = nist_bytes;
}

size_t harness_nist_drawn(void) {
    return drawn;
}

static struct {
    uint64_t seeded_state;
    struct drbg inner;
} mark;

void harness_rng_mark(void) {
    mark.seeded_state = seeded_state;
    mark.inner = inner;
}

void harness_rng_rewind(void) {
    seeded_state = mark.seeded_state;
    inner = mark.inner;
}
