/* Kyber's kernels against kyber_model.h, over the ranges that their comments state. */
#include <stdlib.h>
#include <string.h>

#include "cbd.h"
#include "clean_names.h"
#include "indcpa.h"
#include "kyber_model.h"
#include "ntt.h"
#include "property.h"
#include "symmetric.h"

#define D_U (KYBER_K == 4 ? 11 : 10)
#define D_V (KYBER_K == 4 ? 5 : 4)

/* After the iterations at the ends of the range, every value of the range is taken in turn. */
#define END_ITERATIONS 12
#define SWEEP_ITERATIONS(values) (END_ITERATIONS + (values) / N + 1)

static poly *polys(size_t count, int32_t low, int32_t high) {
    poly *p = property_buffer(count * sizeof *p);

    for (size_t k = 0; k < count; k++) {
        property_fill_i16(p[k].coeffs, N, low, high);
    }
    return p;
}

static int32_t swept(size_t i, int32_t low, int32_t high) {
    return low +
           (int32_t)(((property_iteration() - END_ITERATIONS) * N + i) % (size_t)(high - low + 1));
}

static poly *swept_polys(size_t count, int32_t low, int32_t high) {
    poly *p = polys(count, low, high);

    for (size_t i = 0; property_iteration() >= END_ITERATIONS && i < N; i++) {
        p[property_iteration() % count].coeffs[i] = (int16_t)swept(i, low, high);
    }
    return p;
}

static uint8_t *swept_fields(size_t count, size_t d) {
    uint8_t *bytes = property_buffer(count * N / 8 * d);
    const poly *values = swept_polys(count, 0, (1 << d) - 1);

    for (size_t i = 0; i < count * N; i++) {
        set_field(bytes, i, d, values[i / N].coeffs[i % N]);
    }
    return bytes;
}

static void check_ntt(void) {
    poly *r = polys(1, 1 - Q, Q - 1);
    const poly f = *r;

    CLEAN(ntt)(r->coeffs);
    for (size_t i = 0; i < N; i++) {
        EXPECT(mod_q(r->coeffs[i]) == ntt_coefficient(f.coeffs, i));
        EXPECT(abs(r->coeffs[i]) <= 18300);
    }
}

static void check_inverse_ntt(void) {
    poly *r = polys(1, 1 - Q, Q - 1);

    /* Runs of one sign make the largest sums, and then the largest difference. */
    for (size_t i = 0; property_iteration() >= END_ITERATIONS && property_iteration() % 2 && i < N;
         i++) {
        r->coeffs[i] = (int16_t)(i >> (property_iteration() / 2 % 8) & 1 ? 1 - Q : Q - 1);
    }
    const poly f = *r;

    CLEAN(invntt)(r->coeffs);
    for (size_t i = 0; i < N; i++) {
        EXPECT(ntt_coefficient(r->coeffs, i) == mod_q(f.coeffs[i] * 65536LL));
        EXPECT(abs(r->coeffs[i]) <= 20000);
    }
}

static void check_inner_product(void) {
    const poly *a = polys(KYBER_K, -4095, 4095);
    const poly *b = polys(KYBER_K, 1 - Q, Q - 1);
    poly *r = property_buffer(sizeof *r);

    CLEAN(polyvec_basemul_acc_montgomery)(r, (const polyvec *)a, (const polyvec *)b);
    for (size_t i = 0; i < N; i += 2) {
        int64_t sums[2] = {0, 0};
        for (size_t k = 0; k < KYBER_K; k++) {
            const int16_t *x = a[k].coeffs + i;
            const int16_t *y = b[k].coeffs + i;
            sums[0] += x[0] * y[0] + (int64_t)x[1] * y[1] * root_power(pair_exponent(i / 2));
            sums[1] += x[0] * y[1] + x[1] * y[0];
        }
        for (size_t j = 0; j < 2; j++) {
            EXPECT(mod_q(r->coeffs[i + j] * 65536LL) == mod_q(sums[j]));
            EXPECT(abs(r->coeffs[i + j]) < Q);
        }
    }
}

static void expect_multiple(void (*kernel)(poly *), int64_t by, int32_t bound) {
    poly *r = swept_polys(1, INT16_MIN, INT16_MAX);
    const poly f = *r;

    kernel(r);
    for (size_t i = 0; i < N; i++) {
        EXPECT(mod_q(r->coeffs[i]) == mod_q(f.coeffs[i] * by));
        EXPECT(abs(r->coeffs[i]) <= bound);
    }
}

static void check_reduce(void) {
    expect_multiple(CLEAN(poly_reduce), 1, 2200);
}

static void check_to_montgomery(void) {
    expect_multiple(CLEAN(poly_tomont), 65536, Q - 1);
}

static void expect_sum(void (*kernel)(poly *, const poly *, const poly *), int sign) {
    poly *p[3] = {polys(1, -20000, 20000), polys(1, -12767, 12767), polys(1, 0, 0)};
    const poly a = *p[0];
    const poly b = *p[1];
    poly *r = p[property_iteration() % 3];

    kernel(r, p[0], p[1]);
    for (size_t i = 0; i < N; i++) {
        EXPECT(r->coeffs[i] == a.coeffs[i] + sign * b.coeffs[i]);
    }
}

static void check_add(void) {
    expect_sum(CLEAN(poly_add), 1);
}

static void check_subtract(void) {
    expect_sum(CLEAN(poly_sub), -1);
}

static void expect_noise(void (*kernel)(poly *, const uint8_t *), size_t eta) {
    const uint8_t *bytes = swept_fields(1, 2 * eta);
    poly *r = property_buffer(sizeof *r);

    kernel(r, bytes);
    for (size_t i = 0; i < N; i++) {
        EXPECT(r->coeffs[i] == binomial(bytes, i, eta));
    }
}

static void check_noise(void) {
    expect_noise(CLEAN(poly_cbd_eta1), KYBER_ETA1);
    expect_noise(CLEAN(poly_cbd_eta2), KYBER_ETA2);
}

/* Keys are not compressed: their d is 12. */
static void expect_packed(void (*kernel)(uint8_t *, const poly *), size_t count, size_t d) {
    const poly *a = swept_polys(count, 1 - Q, Q - 1);
    uint8_t *bytes = property_buffer(count * N / 8 * d);

    kernel(bytes, a);
    for (size_t i = 0; i < count * N; i++) {
        const int32_t x = a[i / N].coeffs[i % N];
        EXPECT(field(bytes, i, d) == (d == 12 ? mod_q(x) : compressed(x, d)));
    }
}

static void expect_unpacked(void (*kernel)(poly *, const uint8_t *), size_t count, size_t d) {
    const uint8_t *bytes = swept_fields(count, d);
    poly *r = property_buffer(count * sizeof *r);

    kernel(r, bytes);
    for (size_t i = 0; i < count * N; i++) {
        const int32_t y = field(bytes, i, d);
        EXPECT(r[i / N].coeffs[i % N] == (d == 12 ? y : decompressed(y, d)));
    }
}

static void compress_vector(uint8_t *bytes, const poly *a) {
    CLEAN(polyvec_compress)(bytes, (const polyvec *)a);
}

static void decompress_vector(poly *r, const uint8_t *bytes) {
    CLEAN(polyvec_decompress)((polyvec *)r, bytes);
}

static void check_keys(void) {
    expect_packed(CLEAN(poly_tobytes), 1, 12);
    expect_unpacked(CLEAN(poly_frombytes), 1, 12);
}

static void check_message(void) {
    expect_packed(CLEAN(poly_tomsg), 1, 1);
    expect_unpacked(CLEAN(poly_frommsg), 1, 1);
}

static void check_ciphertext(void) {
    expect_packed(compress_vector, KYBER_K, D_U);
    expect_unpacked(decompress_vector, KYBER_K, D_U);
    expect_packed(CLEAN(poly_compress), 1, D_V);
    expect_unpacked(CLEAN(poly_decompress), 1, D_V);
}

#define MATRIX_ITERATIONS 150

static void check_matrix(void) {
    static unsigned long_entries;
    const int transposed = property_iteration() % 4 >= 2;
    uint8_t *seed = property_buffer(KYBER_SYMBYTES);
    polyvec *a = property_buffer(KYBER_K * sizeof *a);
    uint8_t input[KYBER_SYMBYTES + 2];
    uint8_t stream[5 * SHAKE128_RATE];

    CLEAN(gen_matrix)(a, seed, transposed);
    memcpy(input, seed, KYBER_SYMBYTES);
    for (uint8_t i = 0; i < KYBER_K; i++) {
        for (uint8_t j = 0; j < KYBER_K; j++) {
            input[KYBER_SYMBYTES] = j;
            input[KYBER_SYMBYTES + 1] = i;
            shake128(stream, sizeof stream, input, sizeof input);
            const poly *entry = transposed ? &a[j].vec[i] : &a[i].vec[j];
            const size_t used = sampled_from(entry->coeffs, stream, sizeof stream);
            EXPECT(used > 0);
            long_entries += used > 3 * SHAKE128_RATE;
        }
    }
    /* About one entry in a hundred needs a fourth block. */
    EXPECT(property_iteration() + 1 < MATRIX_ITERATIONS || long_entries > 0);
}

/* No seed makes SHAKE give the ends of the sampler's range, so a copy of it reads a script. */
static uint8_t script[16 * SHAKE128_RATE];
static size_t script_position;

static void read_script(uint8_t *out, size_t blocks) {
    EXPECT(script_position + blocks * SHAKE128_RATE <= sizeof script);
    memcpy(out, script + script_position, blocks * SHAKE128_RATE);
    script_position += blocks * SHAKE128_RATE;
}

#undef xof_absorb
#undef xof_squeezeblocks
#undef xof_ctx_release
#undef CLEAN_PREFIX
#define xof_absorb(state, seed, x, y) ((void)(seed), (void)(x), (void)(y), script_position = 0)
#define xof_squeezeblocks(out, blocks, state) read_script(out, blocks)
#define xof_ctx_release(state) ((void)(state))
#define CLEAN_PREFIX scripted_
void scripted_gen_matrix(polyvec *a, const uint8_t seed[KYBER_SYMBYTES], int transposed);
#include "neon_matrix.c" /* NOLINT(bugprone-suspicious-include) */

/* Candidates at both ends of both ranges. In odd iterations, groups of eight are accepted in the
 * 256 patterns in turn. In even iterations all are accepted, but for a gap after the 255th. */
static void check_rejection(void) {
    const size_t iteration = property_iteration();
    poly *entry = property_buffer(sizeof *entry);

    for (size_t i = 0; i < sizeof script / 3 * 2; i++) {
        const int in_pattern = ((i / 8 + iteration / 2 * 8) >> i % 8 & 1) != 0;
        const int in_gap = i >= N - 1 && i < N - 1 + iteration / 2 * 27;
        const int32_t inside = (int32_t)property_below(Q);
        const int32_t good[] = {0, Q - 1, inside, inside};
        const int32_t bad[] = {Q, 4095};
        const int accepted = iteration % 2 ? in_pattern : !in_gap;
        set_field(script, i, 12, accepted ? good[property_below(4)] : bad[property_below(2)]);
    }
    sample(entry, script, 0, 0);

    const size_t used = sampled_from(entry->coeffs, script, sizeof script);
    EXPECT(used > 0);
    EXPECT(script_position >= used && script_position < used + SHAKE128_RATE);
}

const property properties[] = {
    {"ntt", check_ntt, 60},
    {"inverse_ntt", check_inverse_ntt, 60},
    {"inner_product", check_inner_product, 100},
    {"reduce", check_reduce, SWEEP_ITERATIONS(65536)},
    {"to_montgomery", check_to_montgomery, SWEEP_ITERATIONS(65536)},
    {"add", check_add, END_ITERATIONS},
    {"subtract", check_subtract, END_ITERATIONS},
    {"noise", check_noise, 30},
    {"keys", check_keys, SWEEP_ITERATIONS(2 * Q)},
    {"message", check_message, SWEEP_ITERATIONS(2 * Q)},
    {"ciphertext", check_ciphertext, SWEEP_ITERATIONS(2 * Q)},
    {"matrix", check_matrix, MATRIX_ITERATIONS},
    {"rejection", check_rejection, 64},
    {0},
};
