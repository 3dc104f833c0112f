/* The polynomials of keys, public and secret: two coefficients in three bytes. */
#include "clean_names.h"
#include "neon_field.h"
#include "poly.h"

/* Maps (-q, q) to [0, q): read as unsigned, a negative x is larger than x + q. */
PQV8_FORCE_INLINE uint16x8_t canonical(int16x8_t x) {
    return vminq_u16((uint16x8_t)x, (uint16x8_t)x + KYBER_Q);
}

/* Packs coefficients in (-q, q). */
void CLEAN(poly_tobytes)(uint8_t r[KYBER_POLYBYTES], const poly *a) {
    PQV8_UNROLL
    for (size_t i = 0; i < KYBER_N; i += 32) {
        const int16x8x2_t first = vld2q_s16(a->coeffs + i);
        const int16x8x2_t second = vld2q_s16(a->coeffs + i + 16);
        const uint8x16_t even_0 = (uint8x16_t)canonical(first.val[0]);
        const uint8x16_t even_1 = (uint8x16_t)canonical(second.val[0]);
        const uint8x16_t odd_0 = (uint8x16_t)(canonical(first.val[1]) << 4);
        const uint8x16_t odd_1 = (uint8x16_t)(canonical(second.val[1]) << 4);
        const uint8x16x3_t bytes = {{vuzp1q_u8(even_0, even_1),
                                     vuzp2q_u8(even_0, even_1) | vuzp1q_u8(odd_0, odd_1),
                                     vuzp2q_u8(odd_0, odd_1)}};
        vst3q_u8(r + i / 2 * 3, bytes);
    }
}

/* Unpacks coefficients, in [0, 4096): like clean, it does not reduce them. */
void CLEAN(poly_frombytes)(poly *r, const uint8_t a[KYBER_POLYBYTES]) {
    PQV8_UNROLL
    for (size_t i = 0; i < KYBER_N; i += 32) {
        const uint8x16x3_t bytes = vld3q_u8(a + i / 2 * 3);
        const uint16x8x2_t first = {{(uint16x8_t)vzip1q_u8(bytes.val[0], bytes.val[1]) & 0xfff,
                                     (uint16x8_t)vzip1q_u8(bytes.val[1], bytes.val[2]) >> 4}};
        const uint16x8x2_t second = {{(uint16x8_t)vzip2q_u8(bytes.val[0], bytes.val[1]) & 0xfff,
                                      (uint16x8_t)vzip2q_u8(bytes.val[1], bytes.val[2]) >> 4}};
        vst2q_u16((uint16_t *)r->coeffs + i, first);
        vst2q_u16((uint16_t *)r->coeffs + i + 16, second);
    }
}
