/* Compression and packing of a ciphertext's two parts. Decapsulation compresses secrets, so nothing
 * here divides. */
#include "clean_names.h"
#include "neon_bits.h"
#include "polyvec.h"

#define D_U (KYBER_POLYVECCOMPRESSEDBYTES / KYBER_K * 8 / KYBER_N)
#define D_V (KYBER_POLYCOMPRESSEDBYTES * 8 / KYBER_N)

/* round(2^(15 + d) / q) */
#define RATIO(d) (((1 << (15 + (d))) + KYBER_Q / 2) / KYBER_Q)

/* Computes round(x * 2^d / q), for d = D_U and x in (-q, q). Adding q to x adds 2^d to that, so
 * the sign of x does not matter to the low d bits. The estimate is right or one short, and its
 * remainder tells which. */
PQV8_FORCE_INLINE uint16x8_t compress_u(int16x8_t x) {
    const int16x8_t estimate = vqdmulhq_s16(x, vdupq_n_s16(RATIO(D_U)));
    const int16x8_t remainder = vmlsq_s16((int16x8_t)((uint16x8_t)x << D_U), estimate, modulus());
    return (uint16x8_t)estimate - vcgtq_s16(remainder, vdupq_n_s16(KYBER_Q / 2));
}

/* Computes the same for d = D_V, from eight coefficients in (-q, q). For so few bits one product
 * needs no correction: x * RATIO(11) / 2^15 is x * 2^11 / q closely enough that every such x rounds
 * the right way, which the tests check for each. */
PQV8_FORCE_INLINE uint16x8_t compress_v(const int16_t *x) {
    return (uint16x8_t)vrshrq_n_s16(vqdmulhq_n_s16(vld1q_s16(x), RATIO(11)), 11 - D_V);
}

/* Compresses sixteen coefficients likewise, into a byte each. */
PQV8_FORCE_INLINE uint8x16_t compress_v_to_bytes(const int16_t *x) {
    return vuzp1q_u8((uint8x16_t)compress_v(x), (uint8x16_t)compress_v(x + LANES));
}

/* Compresses and packs a polynomial of u. */
PQV8_FORCE_INLINE void compress_poly(uint8_t *out, const poly *a) {
    for (size_t i = 0; i < KYBER_N; i += 2 * LANES, out += 2 * D_U) {
        const int16x8_t first = vld1q_s16(a->coeffs + i);
        const int16x8_t second = vld1q_s16(a->coeffs + i + LANES);
        pack(out, compress_u(first), compress_u(second), D_U);
    }
}

/* Unpacks and decompresses a polynomial. With y at the top of 15 bits, SQRDMULH by q is exactly
 * round(y * q / 2^d), in [0, q). */
PQV8_FORCE_INLINE void decompress_poly(poly *r, const uint8_t *in, uint16_t d) {
    PQV8_UNROLL
    for (size_t i = 0; i < KYBER_N; i += 2 * LANES) {
        const uint16x8x2_t y = unpack(in + i / 8 * d, d, (int16_t)(15 - d));
        vst1q_s16(r->coeffs + i, vqrdmulhq_s16((int16x8_t)y.val[0], modulus()));
        vst1q_s16(r->coeffs + i + LANES, vqrdmulhq_s16((int16x8_t)y.val[1], modulus()));
    }
}

/* Decompresses likewise sixteen values, each at the top of a byte. */
PQV8_FORCE_INLINE void decompress_bytes(int16_t *r, uint8x16_t y) {
    vst1q_s16(r, vqrdmulhq_s16((int16x8_t)vshll_n_u8(vget_low_u8(y), 7), modulus()));
    vst1q_s16(r + LANES, vqrdmulhq_s16((int16x8_t)vshll_high_n_u8(y, 7), modulus()));
}

void CLEAN(poly_compress)(uint8_t r[KYBER_POLYCOMPRESSEDBYTES], const poly *a) {
    if (D_V == 4) { /* No value crosses a byte, so one SLI packs 32 of them. */
        for (size_t i = 0; i < KYBER_N; i += 4 * LANES) {
            const uint8x16x2_t even_odd = vuzpq_u8(compress_v_to_bytes(a->coeffs + i),
                                                   compress_v_to_bytes(a->coeffs + i + 2 * LANES));
            vst1q_u8(r + i / 2, vsliq_n_u8(even_odd.val[0], even_odd.val[1], 4));
        }
        return;
    }
    for (size_t i = 0; i < KYBER_N; i += 2 * LANES, r += 2 * D_V) {
        pack(r, compress_v(a->coeffs + i), compress_v(a->coeffs + i + LANES), D_V);
    }
}

void CLEAN(poly_decompress)(poly *r, const uint8_t a[KYBER_POLYCOMPRESSEDBYTES]) {
    if (D_V == 4) { /* No value crosses a byte, so it takes no TBL to put each at the top of one. */
        PQV8_UNROLL
        for (size_t i = 0; i < KYBER_N; i += 4 * LANES) {
            const uint8x16_t bytes = vld1q_u8(a + i / 2);
            const uint8x16x2_t y = vzipq_u8(bytes << 4, bytes & 0xF0);
            decompress_bytes(r->coeffs + i, y.val[0]);
            decompress_bytes(r->coeffs + i + 2 * LANES, y.val[1]);
        }
        return;
    }
    decompress_poly(r, a, D_V);
}

void CLEAN(polyvec_compress)(uint8_t r[KYBER_POLYVECCOMPRESSEDBYTES], const polyvec *a) {
    for (size_t k = 0; k < KYBER_K; k++) {
        compress_poly(r + k * (KYBER_N / 8 * D_U), &a->vec[k]);
    }
}

void CLEAN(polyvec_decompress)(polyvec *r, const uint8_t a[KYBER_POLYVECCOMPRESSEDBYTES]) {
    for (size_t k = 0; k < KYBER_K; k++) {
        decompress_poly(&r->vec[k], a + k * (KYBER_N / 8 * D_U), D_U);
    }
}
