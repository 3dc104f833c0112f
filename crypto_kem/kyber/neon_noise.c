/* Centred binomial sampling (CBD). The ones among eta bits less the ones among the next eta are the
 * ones among all of them, with the second half inverted, less eta: one CNT. All of it is secret. */
#include "cbd.h"
#include "clean_names.h"
#include "neon_field.h"

_Static_assert(KYBER_ETA2 == 2 && (KYBER_ETA1 == 2 || KYBER_ETA1 == 3), "eta is 2 or 3");

PQV8_FORCE_INLINE int16x8_t centre_low(uint8x16_t ones, uint8_t eta) {
    return (int16x8_t)vsubl_u8(vget_low_u8(ones), vdup_n_u8(eta));
}

PQV8_FORCE_INLINE int16x8_t centre_high(uint8x16_t ones, uint8_t eta) {
    return (int16x8_t)vsubl_high_u8(ones, vdupq_n_u8(eta));
}

void CLEAN(poly_cbd_eta2)(poly *r, const uint8_t buf[KYBER_ETA2 * KYBER_N / 4]) {
    PQV8_UNROLL
    for (size_t i = 0; i < KYBER_N; i += 32) {
        const uint8x16_t bits = vld1q_u8(buf + i / 2) ^ 0xcc;
        const uint8x16_t even = vcntq_u8(bits & 0x0f);
        const uint8x16_t odd = vcntq_u8(bits >> 4);
        const uint8x16_t first = vzip1q_u8(even, odd);
        const uint8x16_t second = vzip2q_u8(even, odd);

        vst1q_s16(r->coeffs + i, centre_low(first, 2));
        vst1q_s16(r->coeffs + i + 8, centre_high(first, 2));
        vst1q_s16(r->coeffs + i + 16, centre_low(second, 2));
        vst1q_s16(r->coeffs + i + 24, centre_high(second, 2));
    }
}

#if KYBER_ETA1 == 2

void CLEAN(poly_cbd_eta1)(poly *r, const uint8_t buf[KYBER_ETA1 * KYBER_N / 4]) {
    CLEAN(poly_cbd_eta2)(r, buf);
}

#else

/* Counts the ones among the low six bits of each byte, with the upper three of them inverted. */
PQV8_FORCE_INLINE uint8x16_t count_six(uint8x16_t bits) {
    return vcntq_u8((bits ^ 0x38) & 0x3f);
}

void CLEAN(poly_cbd_eta1)(poly *r, const uint8_t buf[KYBER_ETA1 * KYBER_N / 4]) {
    PQV8_UNROLL
    for (size_t i = 0; i < KYBER_N; i += 64) {
        const uint8x16x3_t bytes = vld3q_u8(buf + i / 4 * 3);
        const uint8x16_t a = count_six(bytes.val[0]);
        const uint8x16_t b = count_six(vsliq_n_u8(bytes.val[0] >> 6, bytes.val[1], 2));
        const uint8x16_t c = count_six(vsliq_n_u8(bytes.val[1] >> 4, bytes.val[2], 4));
        const uint8x16_t d = count_six(bytes.val[2] >> 2);
        const int16x8x4_t low = {
            {centre_low(a, 3), centre_low(b, 3), centre_low(c, 3), centre_low(d, 3)}};
        const int16x8x4_t high = {
            {centre_high(a, 3), centre_high(b, 3), centre_high(c, 3), centre_high(d, 3)}};

        vst4q_s16(r->coeffs + i, low);
        vst4q_s16(r->coeffs + i + 32, high);
    }
}

#endif
