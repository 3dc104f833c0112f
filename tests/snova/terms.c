/* Compares the sum over the terms with ref's value of the public map, for a random key and U. The
 * products U^T P_j U come from ref, so a fault of product.h does not show here. */
#define _DEFAULT_SOURCE

#include "terms.h"

#include <string.h>

#include "blocks.h"
#include "public_map.h"

static uint8_t pk[SNOVA_PK_BYTES], value[O][R][L];
static uint8_t *square;
static snova_stream stream;
static snova_terms *terms;

static void evaluate_by_ref(void) {
    static ref_x x;
    static ref_variables u;
    static ref_map p;

    random_fill(pk, sizeof pk);
    draw_x(&x);
    variables_of(&u, &x);
    ref_evaluate(value, &p, pk, &u);
    square = guarded(sizeof(snova_column[GROUPS][R]));
    put_squares(square, &x, &p, V + O);
}

static void prepare_terms(void) {
    terms = guarded(sizeof *terms);
    snova_stream_init(&stream, pk);
    snova_terms_prepare(
        terms, snova_coefficients_from_stream(guarded(sizeof(snova_coefficients)), &stream));
}

/* Returns the sums of random oil columns, and of the squares if the shape has those. */
PQV8_FORCE_INLINE const uint8_t *sums_of(terms_shape shape) {
    const size_t segment = SEGMENT_BYTES(shape.oil_columns, shape.square_columns);
    const uint8_t *oil = guarded(sizeof(snova_column[GROUPS][O]));
    uint8_t *sums = guarded(SUMS_BYTES(segment, shape.mirrored));

    sum_terms(sums, terms, oil, shape.square_columns > 0 ? square : oil,
              guarded(TERMS_SCRATCH_BYTES(segment)), shape);
    return sums;
}

PQV8_FORCE_INLINE void try_residuals(terms_shape shape) {
    const uint8_t *target = guarded(SNOVA_TARGET_BYTES);
    const uint8_t *sums = sums_of(shape);

    for (size_t at = 0; at < O * R * L; at++) {
        const size_t i = at / (R * L), s = at / L % R, y = at % L;

        expect(residual(sums, target, i, s, y, shape), value[i][s][y] ^ nibble(target, at));
    }
}

/* The value is met, and no longer once any one of its entries changes. */
static void check_for_verifying(void) {
    uint8_t *target = guarded(SNOVA_TARGET_BYTES);

    memset(target, 0, SNOVA_TARGET_BYTES);
    for (size_t at = 0; at < O * R * L; at++) {
        target[at / 2] |= (uint8_t)(value[at / (R * L)][at / L % R][at % L] << 4 * (at % 2));
    }
    expect(snova_meets_target(square, target, &stream), true);
    for (size_t at = 0; at < O * R * L; at++) {
        const uint8_t change = (uint8_t)((1 + at % 15) << 4 * (at % 2));

        target[at / 2] ^= change;
        expect(snova_meets_target(square, target, &stream), false);
        target[at / 2] ^= change;
    }
}

/* The oil lanes, and so the mirrored half, are held only to their bounds. system.c compares them.
 */
static void check_for_signing(void) {
    try_residuals((terms_shape){.oil_columns = O, .square_columns = R});
    sums_of((terms_shape){.oil_columns = O, .mirrored = true});
}

static void check_planted(void) {
    square[0] ^= 1;
    check_for_verifying();
}

int main(void) {
    evaluate_by_ref();
    prepare_terms();
    check("snova_meets_target", check_for_verifying);
    check("sum_terms-for-signing", check_for_signing);
    check("planted", check_planted);
    return 0;
}
