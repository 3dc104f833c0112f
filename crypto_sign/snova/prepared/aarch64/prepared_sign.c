/* Signing with a prepared key. One product, V^T [F11 F12 F21^T], gives the oil and the mirrored
 * forms as they are, and a second one the square form. */
#include <string.h>

#include "evaluated.h"
#include "preimage.h"
#include "wipe.h"

static void fix_vinegar(snova_forms *forms, const snova_signing_key *key, const uint8_t *vinegar,
                        snova_depth *depth) {
    struct { /* All secret. */
        CACHE_ALIGNED uint8_t tables[X_TABLES_BYTES(V, R)];
        CACHE_ALIGNED uint8_t y[PQV8_MAX(EVALUATED_WORK_BYTES(F_LENGTH), X_SCRATCH_BYTES(V, R))];
        CACHE_ALIGNED uint8_t
            scratch[PQV8_MAX(EVALUATED_LINES_BYTES(F_LENGTH), RIGHT_SCRATCH_BYTES(V, R, LANES))];
    } work;
    const uint8_t *oil = work.y + OIL_START * sizeof(snova_column);

    snova_note_depth(depth, 0);
    make_x_tables(work.tables, vinegar, V, R, work.y);
    PQV8_NO_UNROLL
    for (size_t group = 0; group < GROUPS; group = next_index(group, GROUPS > 1)) {
        multiply_evaluated(work.y, work.scratch, work.tables, key->body, group, V, F_LENGTH);
        multiply_right((uint8_t *)forms->square[group], work.tables, work.y, work.scratch,
                       columns_shape(V, R, LANES));
        memcpy(forms->oil[group], oil, sizeof forms->oil[group]);
        memcpy(forms->mirrored[group], oil + sizeof forms->oil[group],
               sizeof forms->mirrored[group]);
    }
}

/* Does the work of snova_sign_prepared, in a frame that its caller burns. */
static NOINLINE int sign(uint8_t *packed_u, const uint8_t *psk, const uint8_t *target,
                         const uint8_t *digest, const uint8_t *salt, snova_depth *depth) {
    snova_signing_key key;

    memcpy(&key.t, PSK_T(psk), sizeof key.t);
    key.body = psk;
    return snova_find_preimage(packed_u, &key, fix_vinegar, SNOVA_SK_SECRET_SEED(SNOVA_PSK_SK(psk)),
                               target, digest, salt, depth);
}

int snova_sign_prepared(uint8_t *packed_u, const uint8_t *psk, const uint8_t *target,
                        const uint8_t digest[SNOVA_DIGEST_BYTES],
                        const uint8_t salt[SNOVA_SALT_BYTES]) {
    snova_depth depth = SNOVA_NO_DEPTH;
    const int status = sign(packed_u, psk, target, digest, salt, &depth);

    snova_burn(depth, BURN_MARGIN);
    return status;
}
