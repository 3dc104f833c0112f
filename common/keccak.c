/* The sponge. Lanes are little-endian, so the state is read and written as plain bytes. */
#include "keccak.h"

#include <string.h>

#include "pqv8_isa.h" /* It refuses a big-endian target. */

const uint64_t PQV8_COMMON(keccak_round_constants)[PQV8_KECCAK_ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

/* XORs `size` bytes into the state. That is a constant of at most 16, so this compiles to two
 * loads, one XOR and a store. */
static inline void xor_piece(uint8_t *state, const uint8_t *in, size_t size) {
    uint64_t sum[2] = {0};
    uint64_t term[2] = {0};
    memcpy(sum, state, size);
    memcpy(term, in, size);
    sum[0] ^= term[0];
    sum[1] ^= term[1];
    memcpy(state, sum, size);
}

static inline void xor_bytes(uint8_t *state, const uint8_t *in, size_t size) {
    size_t done = 0;
    for (; done < (size & ~(size_t)15); done += 16) {
        xor_piece(state + done, in + done, 16);
    }
    if (size & 8) {
        xor_piece(state + done, in + done, 8);
        done += 8;
    }
    if (size & 4) {
        xor_piece(state + done, in + done, 4);
        done += 4;
    }
    if (size & 2) {
        xor_piece(state + done, in + done, 2);
        done += 2;
    }
    if (size & 1) {
        state[done] ^= in[done];
    }
}

void PQV8_COMMON(sponge_absorb)(pqv8_sponge *sponge, const uint8_t *in, size_t size, size_t rate) {
    while (size > 0) {
        size_t position = sponge->position;
        size_t part = size < rate - position ? size : rate - position;
        xor_bytes((uint8_t *)sponge->lanes + position, in, part);
        if (position + part < rate) {
            sponge->position = position + part;
            return;
        }
        PQV8_COMMON(keccak_permute)(sponge->lanes);
        sponge->position = 0;
        in += part;
        size -= part;
    }
}

void PQV8_COMMON(sponge_squeeze)(uint8_t *out, size_t size, pqv8_sponge *sponge, size_t rate) {
    size_t position = sponge->position;
    while (size > 0) {
        if (position == rate) {
            PQV8_COMMON(keccak_permute)(sponge->lanes);
            position = 0;
        }
        size_t part = size < rate - position ? size : rate - position;
        memcpy(out, (const uint8_t *)sponge->lanes + position, part);
        position += part;
        out += part;
        size -= part;
    }
    sponge->position = position;
}
