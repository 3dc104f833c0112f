/* Rainbow's kernels, for PQClean's clean and its variants, on secret operands. They are timed in
 * shapes that the scheme has. Those that are traced are small, but have whole and partial registers
 * and tiles, and every width of strip. */
#include "pqv8_probe.h"
#include "rainbow_blas.h"

#if PQV8_PROBE_TIMED
#define SHAPE(timed, traced) (timed)
#else
#define SHAPE(timed, traced) (traced)
#endif

/* Matrices of so many rows or columns, and the bytes of such a column of scalars. */
#define VINEGAR SHAPE(_V1, 5)
#define VINEGAR_BYTES SHAPE(_V1_BYTE, 5)
#define OIL_1 SHAPE(_O1, 3)
#define OIL_2 SHAPE(_O2, 19)
#define ENTRY_BYTES SHAPE(_O1_BYTE, 20)
#define VARIABLES SHAPE(_PUB_N, 5)
#define LONGEST_VECTOR SHAPE(_O1 *_O1_BYTE, 9 * 16 - 3)
#define SHORTEST_VECTOR SHAPE(LONGEST_VECTOR, 16)
#define TRIANGLE(order) ((order) * ((order) + 1) / 2)

static uint8_t sum[VINEGAR * OIL_2 * ENTRY_BYTES];
static uint8_t matrix[TRIANGLE(_PUB_N) * _PUB_M_BYTE];
static uint8_t scalars[OIL_2 * VINEGAR_BYTES];

static void draw(unsigned sum_bytes, unsigned matrix_bytes) {
    pqv8_probe_secret(sum, sum_bytes);
    pqv8_probe_secret(matrix, matrix_bytes);
    pqv8_probe_secret(scalars, sizeof scalars);
}

/* Multiplies a matrix by a vector, as signing does to make the first layer's equations. */
static void matrix_times_vector(void) {
    for (unsigned size = LONGEST_VECTOR; size >= SHORTEST_VECTOR; size -= 16) {
        draw(size, VINEGAR * size);
        PQV8_PROBE_TIME(sum, gfmat_prod(sum, matrix, size, VINEGAR, scalars));
        pqv8_probe_output(sum, size);
    }
}

/* Evaluates quadratic forms, as verification does with the public map. */
static void quadratic_forms(void) {
    draw(_PUB_M_BYTE, TRIANGLE(VARIABLES) * _PUB_M_BYTE);
    PQV8_PROBE_TIME(sum, batch_quad_trimat_eval(sum, matrix, scalars, VARIABLES, _PUB_M_BYTE));
    pqv8_probe_output(sum, _PUB_M_BYTE);
}

/* As in key generation: adds to `rows` by OIL_2 entries a product with a matrix of `entries`. */
#define PRODUCT(name, rows, entries, call)                                                         \
    static void name(void) {                                                                       \
        const unsigned size = (rows) * OIL_2 * ENTRY_BYTES;                                        \
        draw(size, (entries) * ENTRY_BYTES);                                                       \
        PQV8_PROBE_TIME(sum, call);                                                                \
        pqv8_probe_output(sum, size);                                                              \
    }

#define BY_TRIANGLE(name, kernel)                                                                  \
    PRODUCT(name, VINEGAR, TRIANGLE(VINEGAR),                                                      \
            kernel(sum, matrix, scalars, VINEGAR, VINEGAR_BYTES, OIL_2, ENTRY_BYTES))

PRODUCT(full, SHAPE(VINEGAR, OIL_1), (VINEGAR) * (OIL_1),
        batch_mat_madd(sum, matrix, SHAPE(VINEGAR, OIL_1), scalars, SHAPE(OIL_1, VINEGAR),
                       SHAPE(_O1_BYTE, VINEGAR_BYTES), OIL_2, ENTRY_BYTES))
PRODUCT(full_transposed, OIL_1, (VINEGAR) * (OIL_1),
        batch_bmatTr_madd(sum, matrix, OIL_1, scalars, VINEGAR, VINEGAR_BYTES, OIL_2, ENTRY_BYTES))
PRODUCT(scalars_transposed, SHAPE(OIL_2, OIL_1), (VINEGAR)*SHAPE(OIL_2, OIL_1),
        batch_matTr_madd(sum, scalars, VINEGAR, VINEGAR_BYTES, OIL_2, matrix, SHAPE(OIL_2, OIL_1),
                         ENTRY_BYTES))
BY_TRIANGLE(triangle, batch_trimat_madd)
BY_TRIANGLE(triangle_transposed, batch_trimatTr_madd)
BY_TRIANGLE(both_triangles, batch_2trimat_madd)

/* Inverts a matrix of the largest order, which passes through every width of row. The secrets
 * include singular matrices, for which the bytes of the inverse mean nothing. */
static void inversion(void) {
    static uint8_t inverse[_MAX_O * _MAX_O_BYTE];
    static uint8_t buffer[2 * sizeof inverse];
    unsigned invertible = 0;

    pqv8_probe_secret(matrix, sizeof inverse);
    PQV8_PROBE_TIME(inverse, invertible = gfmat_inv(inverse, matrix, _MAX_O, buffer));
    for (size_t i = 0; i < sizeof inverse; i++) {
        inverse[i] &= (uint8_t)-invertible;
    }
    pqv8_probe_output(&invertible, sizeof invertible);
    pqv8_probe_output(inverse, sizeof inverse);
}

/* The names are those of rainbow_blas.h, which are macros and so cannot name a probe's function. */
PQV8_PROBES({"gfmat_prod", matrix_times_vector}, {"gfmat_inv", inversion},
            {"batch_quad_trimat_eval", quadratic_forms}, {"batch_mat_madd", full},
            {"batch_bmatTr_madd", full_transposed}, {"batch_matTr_madd", scalars_transposed},
            {"batch_trimat_madd", triangle}, {"batch_trimatTr_madd", triangle_transposed},
            {"batch_2trimat_madd", both_triangles});
