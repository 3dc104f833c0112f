/* Two sponges in step: interleaved for the SHA3 instructions, otherwise one after the other. */
#include "shake_x2.h"

#include <string.h>

#include "hashing_hooks.h"
#include "keccak.h"
#include "pqv8_isa.h"
#include "secret.h"

#if PQV8_HAS_SHA3

static inline uint64_t *lane(keccakx2_state *state, size_t which, size_t index) {
    return &state->interleaved[index][which];
}

static inline void permute(keccakx2_state *state) {
    PQV8_COMMON(keccak_permute_pair)(state->interleaved);
}

#else

static inline uint64_t *lane(keccakx2_state *state, size_t which, size_t index) {
    return &state->apart[which][index];
}

static inline void permute(keccakx2_state *state) {
    PQV8_COMMON(keccak_permute)(state->apart[0]);
    PQV8_COMMON(keccak_permute)(state->apart[1]);
}

#endif

static inline uint8_t *byte(keccakx2_state *state, size_t which, size_t index) {
    return (uint8_t *)lane(state, which, index / 8) + index % 8;
}

/* Adds `size` bytes, at most a block, from `in + offset` to one of the states. */
static inline void add_bytes(keccakx2_state *state, size_t which, const uint8_t *in, size_t offset,
                             size_t size) {
    for (size_t i = 0; i < size / 8; i++) {
        uint64_t word;
        memcpy(&word, in + offset + 8 * i, 8);
        *lane(state, which, i) ^= word;
    }
    for (size_t i = size - size % 8; i < size; i++) {
        *byte(state, which, i) ^= in[offset + i];
    }
}

static inline void take_bytes(uint8_t *out, keccakx2_state *state, size_t which, size_t size) {
    for (size_t i = 0; i < size / 8; i++) {
        memcpy(out + 8 * i, lane(state, which, i), 8);
    }
    for (size_t i = size - size % 8; i < size; i++) {
        out[i] = *byte(state, which, i);
    }
}

static inline void absorb(keccakx2_state *state, const uint8_t *in0, const uint8_t *in1,
                          size_t size, size_t rate) {
    PQV8_HASHING_ENTER();
    memset(state, 0, sizeof *state);
    size_t done = 0;
    for (; size - done >= rate; done += rate) {
        add_bytes(state, 0, in0, done, rate);
        add_bytes(state, 1, in1, done, rate);
        permute(state);
    }
    for (size_t which = 0; which < 2; which++) {
        add_bytes(state, which, which == 0 ? in0 : in1, done, size - done);
        *byte(state, which, size - done) ^= PQV8_SHAKE_SUFFIX;
        *byte(state, which, rate - 1) ^= PQV8_KECCAK_PAD_END;
    }
    PQV8_HASHING_LEAVE();
}

/* Squeezes `size` bytes from each state. What it does not hand out of its last block is lost. */
static inline void squeeze(uint8_t *out0, uint8_t *out1, size_t size, keccakx2_state *state,
                           size_t rate) {
    PQV8_HASHING_ENTER();
    size_t done = 0;
    for (; size - done >= rate; done += rate) {
        permute(state);
        take_bytes(out0 + done, state, 0, rate);
        take_bytes(out1 + done, state, 1, rate);
    }
    if (done < size) {
        permute(state);
        take_bytes(out0 + done, state, 0, size - done);
        take_bytes(out1 + done, state, 1, size - done);
    }
    PQV8_HASHING_LEAVE();
}

#define DEFINE_SHAKE_X2(bits)                                                                      \
    void shake##bits##x2_absorb(keccakx2_state *state, const uint8_t *in0, const uint8_t *in1,     \
                                size_t inlen) {                                                    \
        absorb(state, in0, in1, inlen, SHAKE##bits##_RATE);                                        \
    }                                                                                              \
    void shake##bits##x2_squeezeblocks(uint8_t *out0, uint8_t *out1, size_t nblocks,               \
                                       keccakx2_state *state) {                                    \
        squeeze(out0, out1, nblocks * SHAKE##bits##_RATE, state, SHAKE##bits##_RATE);              \
    }                                                                                              \
    void shake##bits##x2(uint8_t *out0, uint8_t *out1, size_t outlen, const uint8_t *in0,          \
                         const uint8_t *in1, size_t inlen) {                                       \
        PQV8_HASHING_ENTER();                                                                      \
        keccakx2_state state;                                                                      \
        absorb(&state, in0, in1, inlen, SHAKE##bits##_RATE);                                       \
        squeeze(out0, out1, outlen, &state, SHAKE##bits##_RATE);                                   \
        pqv8_wipe(&state, sizeof state);                                                           \
        PQV8_HASHING_LEAVE();                                                                      \
    }

DEFINE_SHAKE_X2(128)
DEFINE_SHAKE_X2(256)
