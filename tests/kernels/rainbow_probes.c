/* Rainbow's kernels on secret operands. The shapes are small, but have whole and partial registers
 * and tiles, and every width of strip. */
#include "pqv8_probe.h"
#include "rainbow_blas.h"

#define ROWS 3
#define INNER 5
#define COLUMNS 19
#define ENTRY_BYTES 20
#define LONGEST_VECTOR (9 * 16 - 3)

static struct {
    uint8_t sum[INNER * COLUMNS * ENTRY_BYTES];
    uint8_t matrix[INNER * INNER * LONGEST_VECTOR];
    uint8_t scalars[COLUMNS * INNER];
} operands;

static void draw_operands(void) {
    pqv8_probe_secret(operands.sum, sizeof operands.sum);
    pqv8_probe_secret(operands.matrix, sizeof operands.matrix);
    pqv8_probe_secret(operands.scalars, sizeof operands.scalars);
}

static void matrix_times_vector(void) {
    draw_operands();
    for (unsigned size = LONGEST_VECTOR; size >= 16; size -= 16) {
        gfmat_prod(operands.sum, operands.matrix, size, INNER, operands.scalars);
        pqv8_probe_keep(operands.sum);
    }
}

static void quadratic_forms(void) {
    draw_operands();
    batch_quad_trimat_eval(operands.sum, operands.matrix, operands.scalars, INNER, _PUB_M_BYTE);
    pqv8_probe_keep(operands.sum);
}

static void full(void) {
    draw_operands();
    batch_mat_madd(operands.sum, operands.matrix, ROWS, operands.scalars, INNER, INNER, COLUMNS,
                   ENTRY_BYTES);
    pqv8_probe_keep(operands.sum);
}

static void full_transposed(void) {
    draw_operands();
    batch_bmatTr_madd(operands.sum, operands.matrix, ROWS, operands.scalars, INNER, INNER, COLUMNS,
                      ENTRY_BYTES);
    pqv8_probe_keep(operands.sum);
}

static void scalars_transposed(void) {
    draw_operands();
    batch_matTr_madd(operands.sum, operands.scalars, INNER, INNER, COLUMNS, operands.matrix, ROWS,
                     ENTRY_BYTES);
    pqv8_probe_keep(operands.sum);
}

static void triangle(void) {
    draw_operands();
    batch_trimat_madd(operands.sum, operands.matrix, operands.scalars, INNER, INNER, COLUMNS,
                      ENTRY_BYTES);
    pqv8_probe_keep(operands.sum);
}

static void triangle_transposed(void) {
    draw_operands();
    batch_trimatTr_madd(operands.sum, operands.matrix, operands.scalars, INNER, INNER, COLUMNS,
                        ENTRY_BYTES);
    pqv8_probe_keep(operands.sum);
}

static void both_triangles(void) {
    draw_operands();
    batch_2trimat_madd(operands.sum, operands.matrix, operands.scalars, INNER, INNER, COLUMNS,
                       ENTRY_BYTES);
    pqv8_probe_keep(operands.sum);
}

/* The largest order passes through every width of row. The secrets include singular matrices. */
static void inversion(void) {
    static uint8_t matrix[_MAX_O * _MAX_O_BYTE], buffer[2 * _MAX_O * _MAX_O_BYTE];

    pqv8_probe_secret(matrix, sizeof matrix);
    unsigned invertible = gfmat_inv(matrix, matrix, _MAX_O, buffer);
    pqv8_probe_keep(&invertible);
    pqv8_probe_keep(matrix);
}

PQV8_PROBES(PQV8_PROBE(matrix_times_vector), PQV8_PROBE(quadratic_forms), PQV8_PROBE(full),
            PQV8_PROBE(full_transposed), PQV8_PROBE(scalars_transposed), PQV8_PROBE(triangle),
            PQV8_PROBE(triangle_transposed), PQV8_PROBE(both_triangles), PQV8_PROBE(inversion));
