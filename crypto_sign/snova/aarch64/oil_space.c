#include "oil_space.h"

#include "expanded_key.h"
#include "extension.h"
#include "secret_xof.h"

uint8_t snova_basis(size_t c, size_t t, size_t u) {
    return basis[c * L + t][u / 2] >> 4 * (u % 2) & 0x0f;
}

void snova_oil_space_from_seed(snova_oil_space *t, const uint8_t *secret_seed) {
    struct {
        ALIGNED uint8_t rows[EVEN(V)][PITCH(O * L)];
        uint8_t drawn[TRANSPOSED_ROWS(O * L)][PITCH(V)];
        uint8_t string[SNOVA_T_BYTES + 2 * SLACK];
    } work;

    snova_xof_t(work.string, secret_seed);
    load_rows((uint8_t *)work.rows, PITCH(O * L), work.string, 0, V, O * L);
    snova_transpose((uint8_t *)work.drawn, PITCH(V), (uint8_t *)work.rows, PITCH(O * L), EVEN(V),
                    O * L);
    PQV8_NO_UNROLL
    for (size_t w = 0; w < O; w++) {
        coordinates_of_polynomials((uint8_t *)t->planes[w], (uint8_t *)&work.drawn[w * L],
                                   PITCH(V));
    }
}

void snova_oil_space_to_rows(uint8_t rows[T_ROWS_BYTES], const snova_oil_space *t,
                             snova_depth *depth) {
    ALIGNED uint8_t planes[PQV8_MAX(EVEN(L * O), 16)][PITCH(V)];

    snova_note_depth(depth, 0);
    for (size_t w = 0; w < O; w++) {
        for (size_t c = 0; c < L; c++) {
            copy_row(planes[c * O + w], t->planes[w][c], PITCH(V));
        }
    }
    snova_transpose(rows, X_ROW_BYTES(O), (uint8_t *)planes, PITCH(V), EVEN(L * O), V);
}

#if SNOVA_EXPANDED_KEY

/* An expanded key holds T as full blocks. */
typedef struct {
    ALIGNED uint8_t rows[TRANSPOSED_ROWS(V)][PITCH(O * BLOCK)];
    uint8_t planes[TRANSPOSED_ROWS(O * BLOCK)][PITCH(V)];
} full_blocks;

void snova_oil_space_from_esk(snova_oil_space *t, const uint8_t *body) {
    full_blocks work;

    snova_esk_read_narrow((uint8_t *)work.rows, PITCH(O * BLOCK), body, ESK_T, V);
    snova_transpose((uint8_t *)work.planes, PITCH(V), (uint8_t *)work.rows, PITCH(O * BLOCK),
                    EVEN(V), O * BLOCK);
    for (size_t w = 0; w < O; w++) {
        /* The blocks are symmetric, so their first row is their first column. */
        copy_row((uint8_t *)t->planes[w], (uint8_t *)&work.planes[w * BLOCK], L * PITCH(V));
    }
}

void snova_oil_space_to_esk(uint8_t *body, const snova_oil_space *t) {
    full_blocks work;

    PQV8_NO_UNROLL
    for (size_t row = 0; row < O * L; row++) {
        times_basis((uint8_t *)&work.planes[row * L], (const uint8_t *)t->planes[row / L], row % L,
                    PITCH(V));
    }
    snova_transpose((uint8_t *)work.rows, PITCH(O * BLOCK), (uint8_t *)work.planes, PITCH(V),
                    EVEN(O * BLOCK), V);
    snova_esk_write_narrow(body, ESK_T, (uint8_t *)work.rows, PITCH(O * BLOCK), V);
}

#endif
