#include "solve.h"

gf16 snova_eliminate(gf16 *matrix, size_t rows, size_t columns) {
    gf16 singular = 0;

    for (size_t p = 0; p < rows; p++) {
        gf16 *pivot_row = &matrix[p * columns];

        /* In place of a swap, each lower row is added for as long as the pivot is zero. All of them
         * are visited: giving up on a regular matrix would change the signature. */
        for (size_t row = p + 1; row < rows; row++) {
            const gf16 needed = gf16_zero_mask(pivot_row[p]);

            for (size_t k = p; k < columns; k++) {
                pivot_row[k] ^= needed & matrix[row * columns + k];
            }
        }
        singular |= gf16_zero_mask(pivot_row[p]);

        const gf16 inverse = gf16_inverse(pivot_row[p]);
        for (size_t k = p; k < columns; k++) {
            pivot_row[k] = gf16_mul(inverse, pivot_row[k]);
        }
        for (size_t row = p + 1; row < rows; row++) {
            const gf16 factor = matrix[row * columns + p];

            for (size_t k = p; k < columns; k++) {
                matrix[row * columns + k] ^= gf16_mul(factor, pivot_row[k]);
            }
        }
    }
    return singular;
}

gf16 snova_solve(gf16 *x, gf16 *system, size_t size) {
    const gf16 singular = snova_eliminate(system, size, size + 1);

    for (size_t row = size; row-- > 0;) {
        const gf16 *equation = &system[row * (size + 1)];

        x[row] = equation[size];
        for (size_t k = row + 1; k < size; k++) {
            x[row] ^= gf16_mul(equation[k], x[k]);
        }
    }
    return singular;
}
