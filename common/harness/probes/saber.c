/* Saber's kernels, for PQClean's clean and its variants. Each has clean's name, and every input is
 * secret. */
#ifndef CLEAN_PREFIX
#define CLEAN_PREFIX PQV8_API_PREFIX
#endif

#include "cbd.h"
#include "kernels/clean_names.h"
#include "pack_unpack.h"
#include "poly.h"
#include "pqv8_probe.h"

static poly matrix[SABER_L][SABER_L], column[SABER_L], result[SABER_L];
static uint8_t bytes[SABER_POLYVECBYTES];

/* Keeps the low bits of each coefficient. Implementations leave different bits above them. */
static void reduce(poly *p, size_t count, unsigned bits) {
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < SABER_N; i++) {
            p[k].coeffs[i] &= (uint16_t)((1U << bits) - 1);
        }
    }
}

static void output_reduced(poly *p, size_t count, unsigned bits) {
    reduce(p, count, bits);
    pqv8_probe_output(p, count * sizeof *p);
}

/* Draws the matrix modulo q, and a secret in the sampler's range: a multiplication by the NTT is
 * right only for that. */
static void draw_factors(void) {
    pqv8_probe_secret(matrix, sizeof matrix);
    pqv8_probe_secret(column, sizeof column);
    for (size_t k = 0; k < SABER_L; k++) {
        reduce(matrix[k], SABER_L, SABER_EQ);
        for (size_t i = 0; i < SABER_N; i++) {
            const uint32_t scaled = column[k].coeffs[i] * (SABER_MU + 1U) >> 16;
            column[k].coeffs[i] = (uint16_t)(scaled - SABER_MU / 2);
        }
    }
}

static void matrix_product(int16_t transpose) {
    const poly(*const factor)[SABER_L] = (const poly(*)[SABER_L])matrix;

    draw_factors();
    PQV8_PROBE_TIME(result, CLEAN(MatrixVectorMul)(result, factor, column, transpose));
    output_reduced(result, SABER_L, SABER_EQ);
}

static void MatrixVectorMul(void) {
    matrix_product(0);
}

static void MatrixVectorMul_transposed(void) {
    matrix_product(1);
}

static void InnerProd(void) {
    draw_factors();
    PQV8_PROBE_TIME(result, CLEAN(InnerProd)(result, matrix[0], column));
    output_reduced(result, 1, SABER_EQ);
}

static void GenMatrix(void) {
    pqv8_probe_secret(bytes, SABER_SEEDBYTES);
    PQV8_PROBE_TIME(matrix, CLEAN(GenMatrix)(matrix, bytes));
    for (size_t k = 0; k < SABER_L; k++) {
        output_reduced(matrix[k], SABER_L, SABER_EQ);
    }
}

/* From `size` bytes to `count` polynomials with coefficients of so many bits. */
#define DECODER(name, operand, count, bits, size)                                                  \
    static void name(void) {                                                                       \
        pqv8_probe_secret(bytes, size);                                                            \
        PQV8_PROBE_TIME(result, CLEAN(name)(operand, bytes));                                      \
        output_reduced(result, count, bits);                                                       \
    }

/* The same, and the way back. */
#define CODEC(pack, unpack, count, bits, size)                                                     \
    static void pack(void) {                                                                       \
        pqv8_probe_secret(column, (count) * sizeof(poly));                                         \
        reduce(column, count, bits);                                                               \
        PQV8_PROBE_TIME(bytes, CLEAN(pack)(bytes, column));                                        \
        pqv8_probe_output(bytes, size);                                                            \
    }                                                                                              \
    DECODER(unpack, result, count, bits, size)

DECODER(cbd, result->coeffs, 1, SABER_EQ, SABER_POLYCOINBYTES)
DECODER(GenSecret, result, SABER_L, SABER_EQ, SABER_NOISESEEDBYTES)
CODEC(POLVECq2BS, BS2POLVECq, SABER_L, SABER_EQ, SABER_POLYVECBYTES)
CODEC(POLVECp2BS, BS2POLVECp, SABER_L, SABER_EP, SABER_POLYVECCOMPRESSEDBYTES)
CODEC(POLT2BS, BS2POLT, 1, SABER_ET, SABER_SCALEBYTES_KEM)
CODEC(POLmsg2BS, BS2POLmsg, 1, 1, SABER_KEYBYTES)

PQV8_PROBES(PQV8_PROBE(MatrixVectorMul), PQV8_PROBE(MatrixVectorMul_transposed),
            PQV8_PROBE(InnerProd), PQV8_PROBE(cbd), PQV8_PROBE(GenSecret), PQV8_PROBE(GenMatrix),
            PQV8_PROBE(POLVECq2BS), PQV8_PROBE(BS2POLVECq), PQV8_PROBE(POLVECp2BS),
            PQV8_PROBE(BS2POLVECp), PQV8_PROBE(POLT2BS), PQV8_PROBE(BS2POLT), PQV8_PROBE(POLmsg2BS),
            PQV8_PROBE(BS2POLmsg));
