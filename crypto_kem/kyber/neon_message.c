/* The secret message: one bit for each coefficient. */
#include "clean_names.h"
#include "neon_field.h"
#include "poly.h"

/* Turns each bit into the coefficient 0 or (q + 1) / 2. */
void CLEAN(poly_frommsg)(poly *r, const uint8_t msg[KYBER_INDCPA_MSGBYTES]) {
    int16x8_t bits = {1, 2, 4, 8, 16, 32, 64, 128};
    int16x8_t half = vdupq_n_s16((KYBER_Q + 1) / 2);

    /* Value barriers, so that the compiler cannot take the masks for choices and branch on them. */
    PQV8_BARRIER_VECTOR(bits);
    PQV8_BARRIER_VECTOR(half);
    PQV8_UNROLL_16
    for (size_t i = 0; i < KYBER_INDCPA_MSGBYTES; i++) {
        const uint16x8_t set = vtstq_s16((int16x8_t)vld1q_dup_u8(msg + i), bits);
        vst1q_s16(r->coeffs + i * LANES, (int16x8_t)set & half);
    }
}

/* Returns all ones where x, in (-q, q), is nearer to q/2 than to 0: where |x| is from 833 to
 * 2496. */
PQV8_FORCE_INLINE uint8x16_t near_half(const int16_t *x) {
    const uint16x8_t above = (uint16x8_t)vabsq_s16(vld1q_s16(x)) - (KYBER_Q + 3) / 4;
    return (uint8x16_t)vcltq_u16(above, vdupq_n_u16(KYBER_Q / 2));
}

/* Rounds sixteen coefficients to bits, each in its place in a byte of its own. */
PQV8_FORCE_INLINE uint8x16_t placed_bits(const int16_t *x) {
    const uint8x16_t bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    return vuzp1q_u8(near_half(x), near_half(x + LANES)) & bits;
}

/* Rounds 64 coefficients to bits, four in each byte. */
PQV8_FORCE_INLINE uint8x16_t nibbles(const int16_t *x) {
    return vpaddq_u8(vpaddq_u8(placed_bits(x), placed_bits(x + 16)),
                     vpaddq_u8(placed_bits(x + 32), placed_bits(x + 48)));
}

/* Rounds each coefficient, in (-q, q), to one bit. */
void CLEAN(poly_tomsg)(uint8_t msg[KYBER_INDCPA_MSGBYTES], const poly *a) {
    for (size_t i = 0; i < KYBER_N; i += 128) {
        vst1q_u8(msg + i / 8, vpaddq_u8(nibbles(a->coeffs + i), nibbles(a->coeffs + i + 64)));
    }
}
