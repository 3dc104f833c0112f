/* Signing [Spec, Algorithm 12]. With the vinegar V fixed, the public map is linear in the oil X:
 * for each equation i,
 *
 *     sum over a, k of (C[k] X[k] B + A X[k]^t D[k])  =  R[i]
 */
#include <string.h>

#include "nibbles.h"
#include "preimage.h"
#include "secret_xof.h"
#include "solve.h"
#include "term.h"

/* The system has a row per entry of R, a column per entry of X, and a last column for R itself. */
#define ENTRIES ((size_t)SNOVA_R * SNOVA_L)
#define UNKNOWNS (SNOVA_O * ENTRIES)
typedef gf16 system_row[UNKNOWNS + 1];

/* What one attempt works on. All of it is secret. */
typedef struct {
    uint8_t packed_vinegar[SNOVA_VINEGAR_BYTES];
    snova_wide U[SNOVA_N]; /* V on top of X, until T is applied */
    snova_term term;
    snova_tall R;
    snova_tall C[SNOVA_O];
    snova_block D[SNOVA_O];
    system_row system[UNKNOWNS];
} workspace;

SNOVA_NOINLINE void snova_load_key(snova_signing_key *key, const uint8_t *sk, snova_depth *depth) {
#if SNOVA_EXPANDED_KEY
    (void)depth;
    snova_unpack_halves(key, sk, sizeof *key);
#else
    snova_seeded_map map;

    snova_note_depth(depth, 0);
    snova_expand_public(&map, SNOVA_SK_PUBLIC_SEED(sk));
    snova_expand_secret(key, SNOVA_SK_SECRET_SEED(sk));
    snova_complete_key(key, &map);
#endif
}

/* Adds to the row of R[i][s][y] what the current term makes of each unknown X[k][u][w]
 * [Spec, equations 1.1 and 1.2]. */
static void add_term_to_row(gf16 *row, const workspace *work, size_t s, size_t y) {
    const gf16 *A = work->term.A->e;
    const gf16 *B = work->term.B->e;

    for (size_t k = 0; k < SNOVA_O; k++) {
        for (size_t u = 0; u < SNOVA_L; u++) {
            const gf16 c = work->C[k].e[s * SNOVA_L + u];
            const gf16 d = work->D[k].e[u * SNOVA_L + y];

            for (size_t w = 0; w < SNOVA_R; w++) {
                row[k * ENTRIES + u * SNOVA_R + w] ^=
                    gf16_mul(c, B[w * SNOVA_L + y]) ^ gf16_mul(A[s * SNOVA_R + w], d);
            }
        }
    }
}

/* Fills the system's rows for equation i of the public map [Spec, Algorithms 9 to 11]. */
static void build_equation(workspace *work, const snova_signing_key *key, const uint8_t *target,
                           size_t i) {
    system_row *rows = &work->system[i * ENTRIES];

    memset(rows, 0, ENTRIES * sizeof *rows);
    snova_unpack(&work->R, target, i * ENTRIES, ENTRIES);
    for (size_t a = 0; a < SNOVA_TERMS; a++) {
        snova_prepare_term(&work->term, &key->coefficients, i, a, work->U, SNOVA_V);
        snova_add_vinegar_sum(&work->R, &work->term, key);
        snova_compute_c(work->C, &work->term, key);
        snova_compute_d(work->D, &work->term, key);
        for (size_t entry = 0; entry < ENTRIES; entry++) {
            add_term_to_row(rows[entry], work, entry / SNOVA_L, entry % SNOVA_L);
        }
    }
    for (size_t entry = 0; entry < ENTRIES; entry++) {
        rows[entry][UNKNOWNS] = work->R.e[entry];
    }
}

/* Finds the X that goes with the packed vinegar. Returns 0, or -1 if the system is singular. */
static int find_oil(workspace *work, const snova_signing_key *key, const uint8_t *target) {
    snova_unpack(work->U, work->packed_vinegar, 0, SNOVA_VINEGAR_NIBBLES);
    for (size_t i = 0; i < SNOVA_O; i++) {
        build_equation(work, key, target, i);
    }
    gf16 singular = snova_solve((gf16 *)&work->U[SNOVA_V], (gf16 *)work->system, UNKNOWNS);
    /* The specification reveals this one bit per attempt; a failed vinegar is never used. */
    PQV8_DECLASSIFY(&singular, sizeof singular);
    return singular ? -1 : 0;
}

/* V += T X [Spec, Algorithm 12, line 14] */
static void apply_t(snova_wide U[SNOVA_N], const snova_signing_key *key) {
    for (size_t j = 0; j < SNOVA_V; j++) {
        for (size_t k = 0; k < SNOVA_O; k++) {
            snova_matrix_mul_add(U[j].e, key->T[j][k].e, U[SNOVA_V + k].e, SNOVA_L, SNOVA_L,
                                 SNOVA_R);
        }
    }
}

SNOVA_NOINLINE int snova_find_preimage(uint8_t *packed_u, const snova_signing_key *key,
                                       const uint8_t *secret_seed, const uint8_t *target,
                                       const uint8_t *digest, const uint8_t *salt,
                                       snova_depth *depth) {
    workspace work;
    int status = -1;

    snova_note_depth(depth, 0);
    for (uint8_t attempt = 1; attempt <= SNOVA_MAX_ATTEMPTS && status != 0; attempt++) {
        snova_xof_vinegar(work.packed_vinegar, secret_seed, digest, salt, attempt);
        status = find_oil(&work, key, target);
    }
    if (status == 0) {
        apply_t(work.U, key);
        /* The finished U is the signature. */
        PQV8_DECLASSIFY(work.U, sizeof work.U);
        snova_pack(packed_u, work.U, sizeof work.U);
    }
    return status;
}

/* Does the work of snova_sign, in a frame that its caller burns. */
static SNOVA_NOINLINE int sign(uint8_t *packed_u, const uint8_t *sk, const uint8_t *target,
                               const uint8_t *digest, const uint8_t *salt, snova_depth *depth) {
    snova_signing_key key;

    snova_load_key(&key, sk, depth);
    return snova_find_preimage(packed_u, &key, SNOVA_SK_SECRET_SEED(sk), target, digest, salt,
                               depth);
}

int snova_sign(uint8_t *packed_u, const uint8_t *sk, const uint8_t *target,
               const uint8_t digest[SNOVA_DIGEST_BYTES], const uint8_t salt[SNOVA_SALT_BYTES]) {
    snova_depth depth = SNOVA_NO_DEPTH;
    const int status = sign(packed_u, sk, target, digest, salt, &depth);

    snova_burn(depth, SNOVA_BURN_MARGIN);
    return status;
}
