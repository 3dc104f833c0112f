/* The SHA-512 compression function. The instructions are inline assembly because GCC 12 offers
 * their intrinsics only under some of the flags that enable them. */
#include "pqv8_isa.h"
#include "secret.h"
#include "sha2_compress.h"

#if PQV8_HAS_SHA512
#include <arm_neon.h>
#endif

static const uint64_t constants[80] = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
};

#if PQV8_HAS_SHA512

void PQV8_COMMON(sha512_compress)(uint64_t words[8], const uint8_t *in, size_t blocks) {
    for (; blocks > 0; blocks--, in += PQV8_SHA512_BLOCK_BYTES) {
        uint64x2_t ab = vld1q_u64(words);
        uint64x2_t cd = vld1q_u64(words + 2);
        uint64x2_t ef = vld1q_u64(words + 4);
        uint64x2_t gh = vld1q_u64(words + 6);
        uint64x2_t w[8];
#pragma GCC unroll 40
        for (size_t i = 0; i < 40; i++) { /* Two rounds each. */
            if (i < 8) {
                w[i] = vreinterpretq_u64_u8(vrev64q_u8(vld1q_u8(in + 16 * i)));
            } else {
                uint64x2_t seven_back = vextq_u64(w[(i + 4) % 8], w[(i + 5) % 8], 1);
                __asm__("sha512su0 %0.2d, %1.2d" : "+w"(w[i % 8]) : "w"(w[(i + 1) % 8]));
                __asm__("sha512su1 %0.2d, %1.2d, %2.2d"
                        : "+w"(w[i % 8])
                        : "w"(w[(i + 7) % 8]), "w"(seven_back));
            }
            uint64x2_t input = vaddq_u64(w[i % 8], vld1q_u64(constants + 2 * i));
            uint64x2_t fg = vextq_u64(ef, gh, 1);
            uint64x2_t de = vextq_u64(cd, ef, 1);
            uint64x2_t sum = vaddq_u64(vextq_u64(input, input, 1), gh);
            __asm__("sha512h %q0, %q1, %2.2d" : "+w"(sum) : "w"(fg), "w"(de));
            gh = ef;
            ef = vaddq_u64(cd, sum);
            __asm__("sha512h2 %q0, %q1, %2.2d" : "+w"(sum) : "w"(cd), "w"(ab));
            cd = ab;
            ab = sum;
        }
        vst1q_u64(words, vaddq_u64(vld1q_u64(words), ab));
        vst1q_u64(words + 2, vaddq_u64(vld1q_u64(words + 2), cd));
        vst1q_u64(words + 4, vaddq_u64(vld1q_u64(words + 4), ef));
        vst1q_u64(words + 6, vaddq_u64(vld1q_u64(words + 6), gh));
    }
}

#else

static inline uint64_t rotate(uint64_t word, unsigned bits) {
    return (word >> bits) | (word << (64 - bits));
}

/* Computes word t of the message schedule, which keeps its last 16 words. */
static inline uint64_t next_word(uint64_t w[16], const uint8_t *block, size_t t) {
    if (t < 16) {
        memcpy(&w[t], block + t * sizeof w[0], sizeof w[0]);
        w[t] = __builtin_bswap64(w[t]);
    } else {
        uint64_t early = w[(t - 15) % 16];
        uint64_t late = w[(t - 2) % 16];
        w[t % 16] += w[(t - 7) % 16];
        w[t % 16] += rotate(early, 1) ^ rotate(early, 8) ^ (early >> 7);
        w[t % 16] += rotate(late, 19) ^ rotate(late, 61) ^ (late >> 6);
    }
    return w[t % 16];
}

void PQV8_COMMON(sha512_compress)(uint64_t words[8], const uint8_t *in, size_t blocks) {
    uint64_t schedule[16];
    for (; blocks > 0; blocks--, in += PQV8_SHA512_BLOCK_BYTES) {
        uint64_t a = words[0];
        uint64_t b = words[1];
        uint64_t c = words[2];
        uint64_t d = words[3];
        uint64_t e = words[4];
        uint64_t f = words[5];
        uint64_t g = words[6];
        uint64_t h = words[7];
#pragma GCC unroll 80
        for (size_t t = 0; t < 80; t++) {
            uint64_t t1 = h + (rotate(e, 14) ^ rotate(e, 18) ^ rotate(e, 41)) +
                          (g ^ (e & (f ^ g))) + constants[t] + next_word(schedule, in, t);
            uint64_t t2 =
                (rotate(a, 28) ^ rotate(a, 34) ^ rotate(a, 39)) + (b ^ ((a ^ b) & (b ^ c)));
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
