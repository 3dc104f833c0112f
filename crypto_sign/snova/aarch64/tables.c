#include "tables.h"

/* Half a table is linear in the pair's bits. Bit k of both scalars selects the eight bytes x*2^k,
 * and one integer multiplication places them in both nibbles without a carry. */
#define TERM(pair, k, multiples) ((((pair) >> (k)) & 0x11u) * UINT64_C(multiples))
#define HALF(pair, m0, m1, m2, m3)                                                                 \
    (TERM(pair, 0, m0) ^ TERM(pair, 1, m1) ^ TERM(pair, 2, m2) ^ TERM(pair, 3, m3))
#define TABLE(pair)                                                                                \
    {HALF(pair, 0x0706050403020100, 0x0e0c0a0806040200, 0x0f0b07030c080400, 0x0d050e060b030800),   \
     HALF(pair, 0x0f0e0d0c0b0a0908, 0x0d0f090b05070103, 0x090d01050a0e0206, 0x0109020a070f040c)}
#define TABLES_4(n) TABLE(n), TABLE((n) + 1), TABLE((n) + 2), TABLE((n) + 3)
#define TABLES_16(n) TABLES_4(n), TABLES_4((n) + 4), TABLES_4((n) + 8), TABLES_4((n) + 12)
#define TABLES_64(n) TABLES_16(n), TABLES_16((n) + 16), TABLES_16((n) + 32), TABLES_16((n) + 48)

ALIGNED const uint64_t snova_all_tables[256][2] = {TABLES_64(0u), TABLES_64(64u), TABLES_64(128u),
                                                   TABLES_64(192u)};

KERNEL vector times_public(vector packed, uint8_t scalar) {
    const vector table = public_table(scalar);
    return join_low(vqtbl1q_u8(table, low_nibbles(packed)),
                    vqtbl1q_u8(table, high_nibbles(packed)));
}

void snova_make_tables(uint8_t *tables, const uint8_t *pairs, size_t count) {
    /* Each word of a vector serves one pair. An index with its top bit set gives zero. */
    const vector to_words = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    const vector only_1_and_3 = vreinterpretq_u8_u32(vdupq_n_u32(0x00800080));
    const vector only_2_and_3 = vreinterpretq_u8_u32(vdupq_n_u32(0x00008080));

    for (const uint8_t *end = pairs + count; pairs < end; pairs += 16) {
        const vector times_1 = vld1q_u8(pairs);
        const vector times_2 = times_public(times_1, 2);
        const vector times_4 = times_public(times_1, 4);
        const vector times_8 = times_public(times_1, 8);

        UNROLL
        for (uint8_t first = 0; first < 16; first += 4) {
            const vector pick = to_words + vdupq_n_u8(first);
            const vector entries_0_to_3 =
                vqtbl1q_u8(times_1, pick | only_1_and_3) ^ vqtbl1q_u8(times_2, pick | only_2_and_3);
            const vector entries_4_to_7 = entries_0_to_3 ^ vqtbl1q_u8(times_4, pick);
            const vector plus_8 = vqtbl1q_u8(times_8, pick);
            const uint32x4x4_t words = {{vreinterpretq_u32_u8(entries_0_to_3),
                                         vreinterpretq_u32_u8(entries_4_to_7),
                                         vreinterpretq_u32_u8(entries_0_to_3 ^ plus_8),
                                         vreinterpretq_u32_u8(entries_4_to_7 ^ plus_8)}};

            vst4q_u32((uint32_t *)(void *)tables, words);
            tables += 4 * 16;
        }
    }
}
