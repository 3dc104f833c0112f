/* Saber's kernels against the specification's definitions, bit by bit and term by term. */
#include <string.h>

#include "cbd.h"
#include "clean_names.h"
#include "fips202.h"
#include "pack_unpack.h"
#include "poly.h"
#include "property.h"

static uint8_t *some_bytes(size_t size) {
    uint8_t *bytes = property_buffer(size);

    property_fill_u8(bytes, size, 0, UINT8_MAX);
    return bytes;
}

static poly *some_polys(size_t count, int32_t low, int32_t high) {
    poly *polys = property_buffer(count * sizeof *polys);

    for (size_t i = 0; i < count; i++) {
        property_fill_u16(polys[i].coeffs, SABER_N, low, high);
    }
    return polys;
}

static unsigned bit_of(const uint8_t *bytes, size_t position) {
    return bytes[position / 8] >> position % 8 & 1;
}

/* Whether the bytes are the low bits of the coefficients, and the coefficients below the bound. */
static int is_packed(const uint8_t *bytes, const poly *polys, size_t count, unsigned width,
                     uint32_t bound) {
    for (size_t i = 0; i < count * SABER_N; i++) {
        const unsigned coefficient = polys[i / SABER_N].coeffs[i % SABER_N];
        unsigned field = 0;

        for (unsigned bit = 0; bit < width; bit++) {
            field |= bit_of(bytes, i * width + bit) << bit;
        }
        if (field != coefficient % (1U << width) || coefficient >= bound) {
            return 0;
        }
    }
    return 1;
}

static void check_fields(void (*pack)(uint8_t *, const poly *),
                         void (*unpack)(poly *, const uint8_t *), size_t count, unsigned width) {
    const size_t size = count * SABER_N * width / 8;
    const poly *polys = some_polys(count, 0, UINT16_MAX);
    uint8_t *packed = property_buffer(size);
    pack(packed, polys);
    EXPECT(is_packed(packed, polys, count, width, 1U << 16));

    const uint8_t *bytes = some_bytes(size);
    poly *unpacked = property_buffer(count * sizeof *unpacked);
    unpack(unpacked, bytes);
    EXPECT(is_packed(bytes, unpacked, count, width, 1U << width));
}

static void check_packing(void) {
    check_fields(CLEAN(POLVECq2BS), CLEAN(BS2POLVECq), SABER_L, SABER_EQ);
    check_fields(CLEAN(POLVECp2BS), CLEAN(BS2POLVECp), SABER_L, SABER_EP);
    check_fields(CLEAN(POLT2BS), CLEAN(BS2POLT), 1, SABER_ET);
    check_fields(CLEAN(POLmsg2BS), CLEAN(BS2POLmsg), 1, 1);
}

static int is_binomial(const poly *sample, const uint8_t *coins) {
    for (size_t i = 0; i < SABER_N; i++) {
        unsigned sum = 0;

        for (size_t bit = 0; bit < SABER_MU / 2; bit++) {
            sum += bit_of(coins, i * SABER_MU + bit);
            sum -= bit_of(coins, i * SABER_MU + SABER_MU / 2 + bit);
        }
        if (sample->coeffs[i] != (uint16_t)sum) {
            return 0;
        }
    }
    return 1;
}

static void check_sampler(void) {
    uint8_t *coins = some_bytes(SABER_POLYCOINBYTES);
    poly *sample = property_buffer(sizeof *sample);

    CLEAN(cbd)(sample->coeffs, coins);
    EXPECT(is_binomial(sample, coins));

    /* Every value of a field, so both ends of the output, and in every lane as the iterations go.
     */
    memset(coins, 0, SABER_POLYCOINBYTES);
    for (size_t bit = 0; bit < SABER_N * SABER_MU; bit++) {
        const size_t field =
            bit / SABER_MU + SABER_N * property_iteration() + property_iteration() / 4;
        coins[bit / 8] |= (uint8_t)((field >> bit % SABER_MU & 1) << bit % 8);
    }
    CLEAN(cbd)(sample->coeffs, coins);
    EXPECT(is_binomial(sample, coins));
}

static void check_expansion(void) {
    const uint8_t *seed = some_bytes(SABER_SEEDBYTES);
    poly(*matrix)[SABER_L] = property_buffer(SABER_L * sizeof *matrix);
    poly *secret = property_buffer(SABER_L * sizeof *secret);
    uint8_t stream[SABER_L * SABER_POLYVECBYTES];

    shake128(stream, sizeof stream, seed, SABER_SEEDBYTES);
    CLEAN(GenMatrix)(matrix, seed);
    CLEAN(GenSecret)(secret, seed);
    for (size_t i = 0; i < SABER_L; i++) {
        EXPECT(is_packed(stream + i * SABER_POLYVECBYTES, matrix[i], SABER_L, SABER_EQ, SABER_Q));
        EXPECT(is_binomial(&secret[i], stream + i * SABER_POLYCOINBYTES));
    }
}

/* Whether c is the sum of a[j * stride] s[j], modulo q and x^256 + 1. */
static int is_sum_of_products(const poly *c, const poly *a, size_t stride, const poly *s) {
    uint32_t sum[2 * SABER_N] = {0};

    for (size_t j = 0; j < SABER_L; j++) {
        for (size_t i = 0; i < SABER_N; i++) {
            for (size_t k = 0; k < SABER_N; k++) {
                sum[i + k] += (uint32_t)a[j * stride].coeffs[i] * s[j].coeffs[k];
            }
        }
    }
    for (size_t i = 0; i < SABER_N; i++) {
        if ((sum[i] - sum[SABER_N + i] - c->coeffs[i]) % SABER_Q != 0) {
            return 0;
        }
    }
    return 1;
}

static void check_products(int32_t max_public, int32_t min_secret, int32_t max_secret) {
    const poly *matrix = some_polys(SABER_L * SABER_L, 0, max_public);
    const poly *secret = some_polys(SABER_L, min_secret, max_secret);
    poly *c = property_buffer(SABER_L * sizeof *c);

    for (int16_t transpose = 0; transpose < 2; transpose++) {
        CLEAN(MatrixVectorMul)(c, (const poly(*)[SABER_L])matrix, secret, transpose);
        for (size_t i = 0; i < SABER_L; i++) {
            const poly *first = transpose ? matrix + i : matrix + i * SABER_L;
            EXPECT(is_sum_of_products(&c[i], first, transpose ? SABER_L : 1, secret));
        }
    }
    /* Decryption writes the product over its first factor. */
    memcpy(c, matrix, SABER_L * sizeof *c);
    CLEAN(InnerProd)(c, c, secret);
    EXPECT(is_sum_of_products(c, matrix, 1, secret));
}

static void check_products_in_range(void) {
    check_products(SABER_Q - 1, -SABER_MU / 2, SABER_MU / 2);
}

static void check_products_of_any_words(void) {
    check_products(UINT16_MAX, 0, UINT16_MAX);
}

const property properties[] = {
    {"packing", check_packing, 32},
    {"sampler", check_sampler, 32},
    {"expansion", check_expansion, 4},
    {"products in range", check_products_in_range, 12},
    {"products of any words", check_products_of_any_words, 12},
    {0},
};
