/* The public matrix, by rejection sampling. Nothing is secret, so addresses follow the data. */
#include <string.h>

#include "clean_names.h"
#include "indcpa.h"
#include "neon_bits.h"
#include "symmetric.h"

#define STEP_BYTES 24
#define BLOCK_CANDIDATES (XOF_BLOCKBYTES / 3 * 2)
#define MIN_BLOCKS ((KYBER_N + BLOCK_CANDIDATES - 1) / BLOCK_CANDIDATES)
_Static_assert(XOF_BLOCKBYTES % STEP_BYTES == 0, "no step lies across two blocks");

/* Row m, as indices for TBL, moves the lanes whose bits are set in m to the front. */
__extension__ typedef unsigned __int128 row;
#define KEEP(m, lane, rest)                                                                        \
    ((rest) << 16 * ((m) >> (lane) & 1) | ((m) >> (lane) & 1) * (0x0100 + 0x0202 * (lane)))
#define KEEP_4(m, lane, rest)                                                                      \
    KEEP(m, lane, KEEP(m, (lane) + 1, KEEP(m, (lane) + 2, KEEP(m, (lane) + 3, rest))))
#define ROW(m) KEEP_4(m, 0, KEEP_4(m, 4, (row)0))
#define ROWS_4(m) ROW(m), ROW((m) + 1), ROW((m) + 2), ROW((m) + 3)
#define ROWS_16(m) ROWS_4(m), ROWS_4((m) + 4), ROWS_4((m) + 8), ROWS_4((m) + 12)
#define ROWS_64(m) ROWS_16(m), ROWS_16((m) + 16), ROWS_16((m) + 32), ROWS_16((m) + 48)
static const row to_front[256] = {ROWS_64(0), ROWS_64(64), ROWS_64(128), ROWS_64(192)};

/* Writes eight lanes, those below q first, and returns the end of those. */
PQV8_FORCE_INLINE uint8_t *accept_eight(uint8_t *out, uint16x8_t candidates) {
    /* Their sum has the row in its low byte, and the number of bytes to keep in its high one. */
    const uint16x8_t weights = {0x201, 0x202, 0x204, 0x208, 0x210, 0x220, 0x240, 0x280};
    const uint64_t sum = vaddlvq_u16(vcltq_u16(candidates, vdupq_n_u16(KYBER_Q)) & weights);
    const uint8x16_t indices = vld1q_u8((const uint8_t *)&to_front[sum & 0xff]);

    vst1q_u8(out, vqtbl1q_u8((uint8x16_t)candidates, indices));
    return out + (sum >> 8);
}

/* Appends the candidates below q from `count` blocks, and returns their end. There must be room for
 * all the candidates. */
static uint8_t *accept_blocks(uint8_t *out, const uint8_t *blocks, size_t count) {
    for (; count > 0; count--, blocks += XOF_BLOCKBYTES) {
        PQV8_UNROLL
        for (size_t i = 0; i < XOF_BLOCKBYTES; i += STEP_BYTES) {
            const uint16x8x2_t candidates = unpack(blocks + i, 12, 0);
            out = accept_eight(accept_eight(out, candidates.val[0]), candidates.val[1]);
        }
    }
    return out;
}

/* Samples one entry of the matrix: SampleNTT of FIPS 203. */
static void sample(poly *entry, const uint8_t seed[KYBER_SYMBYTES], uint8_t x, uint8_t y) {
    uint8_t blocks[MIN_BLOCKS * XOF_BLOCKBYTES];
    uint8_t accepted[sizeof *entry + BLOCK_CANDIDATES * sizeof(int16_t)];
    uint8_t *end = accepted;
    xof_state state;

    xof_absorb(&state, seed, x, y);
    for (size_t count = MIN_BLOCKS; end < accepted + sizeof *entry; count = 1) {
        xof_squeezeblocks(blocks, count, &state);
        end = accept_blocks(end, blocks, count);
    }
    xof_ctx_release(&state);
    memcpy(entry, accepted, sizeof *entry);
}

void CLEAN(gen_matrix)(polyvec *a, const uint8_t seed[KYBER_SYMBYTES], int transposed) {
    for (uint8_t i = 0; i < KYBER_K; i++) {
        for (uint8_t j = 0; j < KYBER_K; j++) {
            sample(&a[i].vec[j], seed, transposed ? i : j, transposed ? j : i);
        }
    }
}
