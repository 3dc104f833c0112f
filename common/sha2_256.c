/* The SHA-256 compression function. The instructions are inline assembly because GCC 12 offers
 * their intrinsics only under some of the flags that enable them. */
#include "pqv8_isa.h"
#include "secret.h"
#include "sha2_compress.h"

#if PQV8_HAS_SHA256
#include <arm_neon.h>
#endif

static const uint32_t constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

#if PQV8_HAS_SHA256

void PQV8_COMMON(sha256_compress)(uint32_t words[8], const uint8_t *in, size_t blocks) {
    uint32x4_t sum_abcd = vld1q_u32(words);
    uint32x4_t sum_efgh = vld1q_u32(words + 4);
    for (; blocks > 0; blocks--, in += PQV8_SHA256_BLOCK_BYTES) {
        uint32x4_t abcd = sum_abcd;
        uint32x4_t efgh = sum_efgh;
        uint32x4_t w[4];
#pragma GCC unroll 16
        for (size_t i = 0; i < 16; i++) { /* Four rounds each. */
            if (i < 4) {
                w[i] = vreinterpretq_u32_u8(vrev32q_u8(vld1q_u8(in + 16 * i)));
            } else {
                __asm__("sha256su0 %0.4s, %1.4s" : "+w"(w[i % 4]) : "w"(w[(i + 1) % 4]));
                __asm__("sha256su1 %0.4s, %1.4s, %2.4s"
                        : "+w"(w[i % 4])
                        : "w"(w[(i + 2) % 4]), "w"(w[(i + 3) % 4]));
            }
            uint32x4_t input = vaddq_u32(w[i % 4], vld1q_u32(constants + 4 * i));
            uint32x4_t old_abcd = abcd;
            __asm__("sha256h %q0, %q1, %2.4s" : "+w"(abcd) : "w"(efgh), "w"(input));
            __asm__("sha256h2 %q0, %q1, %2.4s" : "+w"(efgh) : "w"(old_abcd), "w"(input));
        }
        sum_abcd = vaddq_u32(sum_abcd, abcd);
        sum_efgh = vaddq_u32(sum_efgh, efgh);
    }
    vst1q_u32(words, sum_abcd);
    vst1q_u32(words + 4, sum_efgh);
}

#else

static inline uint32_t rotate(uint32_t word, unsigned bits) {
    return (word >> bits) | (word << (32 - bits));
}

/* Computes word t of the message schedule, which keeps its last 16 words. */
static inline uint32_t next_word(uint32_t w[16], const uint8_t *block, size_t t) {
    if (t < 16) {
        memcpy(&w[t], block + t * sizeof w[0], sizeof w[0]);
        w[t] = __builtin_bswap32(w[t]);
    } else {
        uint32_t early = w[(t - 15) % 16];
        uint32_t late = w[(t - 2) % 16];
        w[t % 16] += w[(t - 7) % 16];
        w[t % 16] += rotate(early, 7) ^ rotate(early, 18) ^ (early >> 3);
        w[t % 16] += rotate(late, 17) ^ rotate(late, 19) ^ (late >> 10);
    }
    return w[t % 16];
}

void PQV8_COMMON(sha256_compress)(uint32_t words[8], const uint8_t *in, size_t blocks) {
    uint32_t schedule[16];
    for (; blocks > 0; blocks--, in += PQV8_SHA256_BLOCK_BYTES) {
        uint32_t a = words[0];
        uint32_t b = words[1];
        uint32_t c = words[2];
        uint32_t d = words[3];
        uint32_t e = words[4];
        uint32_t f = words[5];
        uint32_t g = words[6];
        uint32_t h = words[7];
#pragma GCC unroll 64
        for (size_t t = 0; t < 64; t++) {
            uint32_t t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (g ^ (e & (f ^ g))) +
                          constants[t] + next_word(schedule, in, t);
            uint32_t t2 =
                (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + (b ^ ((a ^ b) & (b ^ c)));
            h = g;
            g = f;
            f = e;
            e = d + t1;
            d = c;
            c = b;
            b = a;
            a = t1 + t2;
        }
        words[0] += a;
        words[1] += b;
        words[2] += c;
        words[3] += d;
        words[4] += e;
        words[5] += f;
        words[6] += g;
        words[7] += h;
    }
    pqv8_wipe(schedule, sizeof schedule);
}

#endif
