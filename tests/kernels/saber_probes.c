/* Each of Saber's kernels by itself, with every input secret. */
#include "cbd.h"
#include "clean_names.h"
#include "pack_unpack.h"
#include "poly.h"
#include "pqv8_probe.h"

static poly matrix[SABER_L][SABER_L], column[SABER_L], result[SABER_L];
static uint8_t bytes[SABER_POLYVECBYTES];

static void matrix_product(void) {
    pqv8_probe_secret(matrix, sizeof matrix);
    pqv8_probe_secret(column, sizeof column);
    for (int16_t transpose = 0; transpose < 2; transpose++) {
        CLEAN(MatrixVectorMul)(result, (const poly(*)[SABER_L])matrix, column, transpose);
        pqv8_probe_keep(result);
    }
}

static void inner_product(void) {
    pqv8_probe_secret(matrix[0], sizeof matrix[0]);
    pqv8_probe_secret(column, sizeof column);
    CLEAN(InnerProd)(result, matrix[0], column);
    pqv8_probe_keep(result);
}

static void sampler(void) {
    pqv8_probe_secret(bytes, SABER_POLYCOINBYTES);
    CLEAN(cbd)(result->coeffs, bytes);
    pqv8_probe_keep(result);
}

static void expansion(void) {
    pqv8_probe_secret(bytes, SABER_SEEDBYTES);
    CLEAN(GenSecret)(result, bytes);
    CLEAN(GenMatrix)(matrix, bytes);
    pqv8_probe_keep(result);
    pqv8_probe_keep(matrix);
}

static void both_ways(void (*pack)(uint8_t *, const poly *),
                      void (*unpack)(poly *, const uint8_t *)) {
    pqv8_probe_secret(column, sizeof column);
    pack(bytes, column);
    pqv8_probe_keep(bytes);

    pqv8_probe_secret(bytes, sizeof bytes);
    unpack(result, bytes);
    pqv8_probe_keep(result);
}

static void packing(void) {
    both_ways(CLEAN(POLVECq2BS), CLEAN(BS2POLVECq));
    both_ways(CLEAN(POLVECp2BS), CLEAN(BS2POLVECp));
    both_ways(CLEAN(POLT2BS), CLEAN(BS2POLT));
    both_ways(CLEAN(POLmsg2BS), CLEAN(BS2POLmsg));
}

PQV8_PROBES(PQV8_PROBE(matrix_product), PQV8_PROBE(inner_product), PQV8_PROBE(sampler),
            PQV8_PROBE(expansion), PQV8_PROBE(packing));
