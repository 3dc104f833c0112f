/* Signing: draw a vinegar, solve for the oil, and mix the two with T. [Spec, Algorithm 12] */
#include <string.h>

#include "preimage.h"
#include "product.h"
#include "secret.h"
#include "secret_xof.h"
#include "system.h"
#include "wipe.h"

#define U_ROW_BYTES X_ROW_BYTES(R)

/* Secret, and so is the oil of a failed attempt. */
typedef struct {
    uint8_t vinegar[V * U_ROW_BYTES + 2 * SLACK]; /* V, with each row on a byte */
    uint8_t oil[UNKNOWNS];                        /* in the order of the system's unknowns */
} preimage;

/* Derives one attempt's vinegar from the secret seed. [Spec, Algorithm 8] */
static void draw_vinegar(preimage *x, const uint8_t *secret_seed, const uint8_t *digest,
                         const uint8_t *salt, uint8_t attempt) {
    uint8_t string[SNOVA_VINEGAR_BYTES + 2 * SLACK];

    snova_xof_vinegar(string, secret_seed, digest, salt, attempt);
    load_rows(x->vinegar, U_ROW_BYTES, string, 0, V, L * R);
}

/* Builds and solves the linear system. Returns false if it is singular. */
static NOINLINE bool find_oil(preimage *x, const snova_forms *forms, const snova_signing_key *key,
                              const uint8_t *target, snova_depth *depth) {
    snova_system system;

    snova_note_depth(depth, SOLVER_STACK_BYTES);
    snova_build_system(&system, forms, key, target, depth);
    return snova_solve(x->oil, &system);
}

/* Packs the oil as o rows of U. */
static void pack_oil(uint8_t *rows, const uint8_t oil[UNKNOWNS]) {
    PQV8_NO_UNROLL
    for (size_t k = 0; k < O; k++) {
        PQV8_UNROLL
        for (size_t index = 0; index < L * R; index += 2) {
            const size_t next = PQV8_MIN(index + 1, L * R - 1);
            rows[k * U_ROW_BYTES + index / 2] =
                (uint8_t)(oil[index % R * O * L + k * L + index / R] |
                          oil[next % R * O * L + k * L + next / R] << 4);
        }
    }
}

/* Writes U, which is V + T X on top of X. The entries of T and X commute, so X can be the one in
 * the tables. */
static NOINLINE void write_signature(uint8_t *packed_u, const preimage *x, const snova_oil_space *t,
                                     snova_depth *depth) {
    struct {
        ALIGNED uint8_t tables[X_TABLES_BYTES(O, R)];
        uint8_t scratch[PQV8_MAX(X_SCRATCH_BYTES(O, R), RIGHT_SCRATCH_BYTES(O, R, 2 * PITCH(V)))];
        uint8_t planes[PQV8_MAX(EVEN(L * R), 16)][PITCH(V)];
        uint8_t rows[(TRANSPOSED_ROWS(V) + O) * U_ROW_BYTES + 2 * SLACK];
        uint8_t oil_rows[O * U_ROW_BYTES + SLACK];
        uint8_t string[SNOVA_U_BYTES + 2 * SLACK];
    } work;

    snova_note_depth(depth, 0);
    pack_oil(work.oil_rows, x->oil);
    make_x_tables(work.tables, work.oil_rows, O, R, work.scratch);
    multiply_right((uint8_t *)work.planes, work.tables, (const uint8_t *)t, work.scratch,
                   (product_shape){.rows = O,
                                   .columns = R,
                                   .length = 2 * PITCH(V),
                                   .w_stride = PITCH(V),
                                   .c_stride = R * PITCH(V)});
    snova_transpose(work.rows, U_ROW_BYTES, (uint8_t *)work.planes, PITCH(V), EVEN(L * R), V);
    add_row(work.rows, x->vinegar, V * U_ROW_BYTES);
    memcpy(work.rows + V * U_ROW_BYTES, work.oil_rows, O * U_ROW_BYTES);
    store_rows(work.string, 0, work.rows, U_ROW_BYTES, V + O, L * R);
    memcpy(packed_u, work.string, SNOVA_U_BYTES);
    /* The finished U is the signature. */
    PQV8_DECLASSIFY(packed_u, SNOVA_U_BYTES);
}

NOINLINE int snova_find_preimage(uint8_t *packed_u, const snova_signing_key *key,
                                 snova_vinegar_fixer *fix_vinegar, const uint8_t *secret_seed,
                                 const uint8_t *target, const uint8_t *digest, const uint8_t *salt,
                                 snova_depth *depth) {
    snova_forms forms;
    preimage x;

    for (uint8_t attempt = 1; attempt <= SNOVA_MAX_ATTEMPTS; attempt++) {
        draw_vinegar(&x, secret_seed, digest, salt, attempt);
        fix_vinegar(&forms, key, x.vinegar, depth);
        if (find_oil(&x, &forms, key, target, depth)) {
            write_signature(packed_u, &x, &key->t, depth);
            return 0;
        }
    }
    return -1;
}

/* Does the work of snova_sign, in a frame that its caller burns. */
static NOINLINE int sign(uint8_t *packed_u, const uint8_t *sk, const uint8_t *target,
                         const uint8_t *digest, const uint8_t *salt, snova_depth *depth) {
    snova_signing_key key;

    snova_signing_key_open(&key, sk);
    return snova_find_preimage(packed_u, &key, snova_fix_vinegar, SNOVA_SK_SECRET_SEED(sk), target,
                               digest, salt, depth);
}

int snova_sign(uint8_t *packed_u, const uint8_t *sk, const uint8_t *target,
               const uint8_t digest[SNOVA_DIGEST_BYTES], const uint8_t salt[SNOVA_SALT_BYTES]) {
    snova_depth depth = SNOVA_NO_DEPTH;
    const int status = sign(packed_u, sk, target, digest, salt, &depth);

    snova_burn(depth, BURN_MARGIN);
    return status;
}
