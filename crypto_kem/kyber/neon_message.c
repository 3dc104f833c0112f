/* The secret message: one bit for each coefficient. */
#include "clean_names.h"
#include "neon_field.h"
#include "poly.h"

void CLEAN(poly_frommsg)(poly *r, const uint8_t msg[KYBER_INDCPA_MSGBYTES]) {
    /* Opaque, so that the compiler cannot take the masks for choices and branch on them. */
    const int16x8_t bits = opaque((int16x8_t){1, 2, 4, 8, 16, 32, 64, 128});
    const int16x8_t half = opaque(vdupq_n_s16((KYBER_Q + 1) / 2));

    UNROLLED for (size_t i = 0; i < KYBER_INDCPA_MSGBYTES; i++) {
        const uint16x8_t set = vtstq_s16((int16x8_t)vld1q_dup_u8(msg + i), bits);
        vst1q_s16(r->coeffs + i * LANES, (int16x8_t)set & half);
    }
}

/* All ones where x, in (-q, q), is nearer to q/2 than to 0: where |x| is from 833 to 2496. */
INLINE uint8x16_t near_half(const int16_t *x) {
    const uint16x8_t above = (uint16x8_t)vabsq_s16(vld1q_s16(x)) - (KYBER_Q + 3) / 4;
    return (uint8x16_t)vcltq_u16(above, vdupq_n_u16(KYBER_Q / 2));
}

/* Each of sixteen coefficients as its bit, in that bit's place in a byte. */
INLINE uint8x16_t placed_bits(const int16_t *x) {
    const uint8x16_t bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    return vuzp1q_u8(near_half(x), near_half(x + LANES)) & bits;
}

INLINE uint8x16_t nibbles(const int16_t *x) {
    return vpaddq_u8(vpaddq_u8(placed_bits(x), placed_bits(x + 16)),
                     vpaddq_u8(placed_bits(x + 32), placed_bits(x + 48)));
}

/* Takes coefficients in (-q, q). */
void CLEAN(poly_tomsg)(uint8_t msg[KYBER_INDCPA_MSGBYTES], const poly *a) {
    for (size_t i = 0; i < KYBER_N; i += 128) {
        vst1q_u8(msg + i / 8, vpaddq_u8(nibbles(a->coeffs + i), nibbles(a->coeffs + i + 64)));
    }
}
