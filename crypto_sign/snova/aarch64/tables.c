#include "tables.h"

#include "stepping.h"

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

/* Multiplies packed elements by a public scalar. */
PQV8_FORCE_INLINE vector times_public(vector packed, uint8_t scalar) {
    const vector table = public_table(scalar);
    return join_low(vqtbl1q_u8(table, low_nibbles(packed)),
                    vqtbl1q_u8(table, high_nibbles(packed)));
}

/* Builds eight words in two vectors. Word i is made of lane i in one half of a, b, c and d. */
PQV8_FORCE_INLINE uint8x16x2_t make_words(bool is_upper, vector a, vector b, vector c, vector d) {
    return is_upper ? vzipq_u8(vzip2q_u8(a, c), vzip2q_u8(b, d))
                    : vzipq_u8(vzip1q_u8(a, c), vzip1q_u8(b, d));
}

typedef struct {
    vector of_1, of_2, of_3, of_4, of_8;
} multiples;

/* A table is four words: the multiples 0 to 3 of its pair, and those plus 4, 8 and 12 times it. */
PQV8_FORCE_INLINE void store_eight_tables(uint8_t **tables, multiples m, bool is_upper) {
    const uint8x16x2_t first = make_words(is_upper, vdupq_n_u8(0), m.of_1, m.of_2, m.of_3);
    const uint8x16x2_t plus_4 = make_words(is_upper, m.of_4, m.of_4, m.of_4, m.of_4);
    const uint8x16x2_t plus_8 = make_words(is_upper, m.of_8, m.of_8, m.of_8, m.of_8);

    PQV8_UNROLL
    for (size_t i = 0; i < 2; i++) {
        const vector second = first.val[i] ^ plus_4.val[i];
        store_words_and_step(tables, first.val[i], second, first.val[i] ^ plus_8.val[i],
                             second ^ plus_8.val[i]);
    }
}

void snova_make_tables(uint8_t *tables, const uint8_t *pairs, size_t count) {
    const uint8_t *end = tables + 16 * count;

    CHECK_ACCESS(tables, TABLES_BYTES(count));
    do {
        const vector once = vld1q_u8(pairs);
        const vector twice = times_public(once, 2);
        const multiples m = {once, twice, once ^ twice, times_public(once, 4),
                             times_public(once, 8)};

        store_eight_tables(&tables, m, false);
        if (tables >= end) {
            return;
        }
        store_eight_tables(&tables, m, true);
        pairs += 16;
    } while (tables < end);
}
