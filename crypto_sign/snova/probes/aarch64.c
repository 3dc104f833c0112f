/* The replaceable kernels of SNOVA's aarch64, for it and its variants.
 *
 * The large products get their matrices from memory. So their figures hold a copy of each matrix,
 * and not the public stream, which `bench symmetric --kernels` times. */
#include <string.h>

#include "large_products.h"
#include "pqv8_probe.h"
#include "solver.h"
#include "tables.h"
#include "transpose.h"

static snova_matrix matrix;
static snova_oil_space oil_space;
static snova_depth depth;
static uint8_t sk[SNOVA_SK_BYTES];

/* Gives the one matrix for every j, with j in its first block so that each result differs. */
static void read_without_p22(snova_matrix *p, snova_matrices *matrices, size_t j,
                             uint8_t *scratch) { /* NOLINT(readability-non-const-parameter) */
    (void)matrices, (void)scratch;
    memcpy(p, &matrix, OIL_START * ROW_PITCH);
    for (size_t i = OIL_START; i < OIL_START + O; i++) {
        memcpy(p->rows[i], matrix.rows[i], OIL_BYTE);
    }
    p->rows[0][0] ^= (uint8_t)j;
}

/* Names the entries of a result that has `columns` columns, and none of its spare nibbles. */
static void output_result(const void *result, size_t columns) {
    const snova_column *groups = result;

    for (size_t j = 0; j < M1; j++) {
        for (size_t k = 0; k < columns; k++) {
            uint8_t entries[R * BLOCK];

            for (size_t at = 0; at < sizeof entries; at++) {
                const size_t lane = snova_lane(j, at / BLOCK, at / L % L);
                const uint8_t *plane = groups[j / GROUP * columns + k][at % L];

                entries[at] = plane[lane / 2] >> 4 * (lane % 2) & 0x0f;
            }
            pqv8_probe_output(entries, sizeof entries);
        }
    }
}

static void multiply_by_t(void) {
    static uint8_t pk[SNOVA_PK_BYTES];
    snova_matrices matrices = {read_without_p22};

    pqv8_probe_public(&matrix, sizeof matrix);
    pqv8_probe_public(pk, sizeof pk);
    pqv8_probe_secret(sk, sizeof sk);
    pqv8_probe_secret(&oil_space, sizeof oil_space);
    PQV8_PROBE_TIME(pk, snova_multiply_by_t(pk, sk, &oil_space, &matrices, &depth));
    pqv8_probe_output(pk, sizeof pk);
    pqv8_probe_output(sk, sizeof sk);
}

static void multiply_by_vinegar(void) {
    static snova_forms forms;
    static uint8_t vinegar[V * BYTES(L * R) + 16];

    pqv8_probe_secret(vinegar, sizeof vinegar);
#if SNOVA_EXPANDED_KEY
    pqv8_probe_secret(sk, sizeof sk);
    PQV8_PROBE_TIME(&forms, snova_multiply_key_by_vinegar(&forms, vinegar, sk, &depth));
#else
    snova_matrices matrices = {read_without_p22};

    pqv8_probe_public(&matrix, sizeof matrix);
    pqv8_probe_secret(&oil_space, sizeof oil_space);
    PQV8_PROBE_TIME(&forms,
                    snova_multiply_by_vinegar(&forms, vinegar, &oil_space, &matrices, &depth));
#endif
    output_result(forms.square, R);
    output_result(forms.oil, O);
    output_result(forms.mirrored, O);
}

#if PQV8_PROBE_TIMED

static void read_with_p22(snova_matrix *p, snova_matrices *matrices, size_t j,
                          uint8_t *scratch) { /* NOLINT(readability-non-const-parameter) */
    (void)matrices, (void)scratch;
    memcpy(p, &matrix, (OIL_START + O) * ROW_PITCH);
    p->rows[0][0] ^= (uint8_t)j;
}

static void multiply_by_signature(void) {
    static ALIGNED snova_column square[GROUPS][R];
    static uint8_t packed_u[SNOVA_U_BYTES];
    snova_matrices matrices = {read_with_p22};

    pqv8_probe_public(&matrix, sizeof matrix);
    pqv8_probe_public(packed_u, sizeof packed_u);
    PQV8_PROBE_TIME(square, snova_multiply_by_signature(square, packed_u, &matrices));
    output_result(square, R);
}

#endif

static void solve(void) {
    static snova_system system;
    static uint8_t solution[UNKNOWNS];
    bool is_regular = false;

    pqv8_probe_secret(&system, sizeof system);
    for (size_t p = 0; p < BYTES(UNKNOWNS); p++) {
        memset(system.pairs[p], 0, SYSTEM_FIRST_COLUMN);
    }
    for (size_t at = 0; UNKNOWNS % 2 == 1 && at < SYSTEM_WIDTH; at++) {
        system.pairs[UNKNOWNS / 2][at] &= 0x0f;
    }
    memset(&system.pairs[BYTES(UNKNOWNS)], 0, sizeof system - BYTES(UNKNOWNS) * SYSTEM_WIDTH);
    PQV8_PROBE_TIME_ONCE(solution, is_regular = snova_solve(solution, &system));
    /* A singular system has no solution to compare. */
    for (size_t i = 0; i < UNKNOWNS; i++) {
        solution[i] = (uint8_t)(solution[i] * is_regular);
    }
    pqv8_probe_output(solution, sizeof solution);
    pqv8_probe_output(&is_regular, sizeof is_regular);
}

static void transpose_64x64(void) {
    static uint8_t in[64][32], out[64][32];

    pqv8_probe_secret(in, sizeof in);
    PQV8_PROBE_TIME(out, snova_transpose((uint8_t *)out, 32, (uint8_t *)in, 32, 64, 64));
    pqv8_probe_output(out, sizeof out);
}

static void make_64_tables(void) {
    static uint8_t pairs[64], tables[TABLES_BYTES(64)];

    pqv8_probe_secret(pairs, sizeof pairs);
    PQV8_PROBE_TIME(tables, snova_make_tables(tables, pairs, 64));
    pqv8_probe_output(tables, sizeof tables);
}

#if PQV8_PROBE_TIMED
#define PUBLIC_PROBES PQV8_PROBE(multiply_by_signature),
#else
#define PUBLIC_PROBES
#endif

PQV8_PROBES(PQV8_PROBE(multiply_by_t), PQV8_PROBE(multiply_by_vinegar),
            PUBLIC_PROBES PQV8_PROBE(solve), PQV8_PROBE(transpose_64x64),
            PQV8_PROBE(make_64_tables));
