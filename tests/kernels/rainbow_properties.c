/* Rainbow's kernels against arithmetic by the definitions, one element at a time. The first four
 * iterations, which reach the ends of the field, have the longest sums. Later ones vary shapes. */
#include <stdbool.h>
#include <string.h>

#include "property.h"
#include "rainbow_blas.h"

#define ELEMENT_BITS (_GFSIZE == 16 ? 4U : 8U)
#define PER_BYTE (8 / ELEMENT_BITS)
#define MIN_BYTES 16

/* Each level of the tower adjoins a root t of t^2 + t + c to the one below. There c is 1, x or xy:
 * always the highest bit of the lower level. */
static unsigned tower_product(unsigned a, unsigned b, unsigned bits) {
    if (bits == 1) {
        return a & b;
    }
    const unsigned half = bits / 2;
    const unsigned a0 = a & ((1U << half) - 1), a1 = a >> half;
    const unsigned b0 = b & ((1U << half) - 1), b1 = b >> half;
    const unsigned top = tower_product(a1, b1, half);
    const unsigned low = tower_product(a0, b0, half) ^ tower_product(top, 1U << (half - 1), half);
    return low | (tower_product(a0, b1, half) ^ tower_product(a1, b0, half) ^ top) << half;
}

static unsigned times(unsigned a, unsigned b) {
    static uint8_t known[_GFSIZE][_GFSIZE];

    if (a && b && !known[a][b]) {
        known[a][b] = (uint8_t)tower_product(a, b, ELEMENT_BITS);
    }
    return known[a][b];
}

static unsigned element(const uint8_t *vector, size_t i) {
    return vector[i / PER_BYTE] >> (i % PER_BYTE * ELEMENT_BITS) & (_GFSIZE - 1);
}

static void add_element(uint8_t *vector, size_t i, unsigned value) {
    vector[i / PER_BYTE] ^= (uint8_t)(value << (i % PER_BYTE * ELEMENT_BITS));
}

static void add_multiple(uint8_t *sum, const uint8_t *vector, unsigned scalar, size_t bytes) {
    for (size_t i = 0; i < bytes * PER_BYTE; i++) {
        add_element(sum, i, times(element(vector, i), scalar));
    }
}

static unsigned bytes_for(unsigned elements) {
    return (elements + PER_BYTE - 1) / PER_BYTE;
}

static unsigned between(unsigned min, unsigned max) {
    return min + property_below(max - min + 1);
}

static unsigned at_first(unsigned value, unsigned later) {
    return property_iteration() < 4 ? value : later;
}

static uint8_t *input(size_t size) {
    uint8_t *bytes = property_buffer(size);
    property_fill_u8(bytes, size, 0, 255);
    return bytes;
}

static uint8_t *zeros(size_t size) {
    return memset(property_buffer(size), 0, size);
}

static uint8_t *copy_of(const uint8_t *bytes, size_t size) {
    return memcpy(property_buffer(size), bytes, size);
}

static void expect_product(const uint8_t *matrix, unsigned size, unsigned count, const uint8_t *b) {
    uint8_t *expected = zeros(size);
    uint8_t *got = property_buffer(size);

    for (size_t k = 0; k < count; k++) {
        add_multiple(expected, matrix + k * size, element(b, k), size);
    }
    gfmat_prod(got, matrix, size, count, b);
    EXPECT(memcmp(got, expected, size) == 0);
}

/* Every byte, times the iteration's scalar. */
static void check_whole_field(void) {
    const uint8_t scalar = (uint8_t)property_iteration();
    uint8_t column[256];

    for (size_t i = 0; i < sizeof column; i++) {
        column[i] = (uint8_t)i;
    }
    expect_product(column, sizeof column, 1, &scalar);
}

/* The iterations take every length up to two full strips and a part of a register. */
static void check_matrix_times_vector(void) {
    const unsigned size = at_first(_V1_BYTE, MIN_BYTES + property_iteration() - 4);
    const unsigned count = at_first(_PUB_N, between(1, 9));

    expect_product(input(size * count), size, count, input(bytes_for(count)));
}

static void check_quadratic_forms(void) {
    const unsigned size = at_first(_PUB_M_BYTE, between(MIN_BYTES, _PUB_M_BYTE));
    const unsigned n = at_first(_PUB_N, between(1, 12));
    const uint8_t *triangle = input(n * (n + 1) / 2 * size);
    const uint8_t *x = input(bytes_for(n));
    uint8_t *expected = zeros(size);
    uint8_t *got = property_buffer(size);

    batch_quad_trimat_eval(got, triangle, x, n, size);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = i; j < n; j++, triangle += size) {
            add_multiple(expected, triangle, times(element(x, i), element(x, j)), size);
        }
    }
    EXPECT(memcmp(got, expected, size) == 0);
}

/* C += A B, where A has `rows` by `inner` entries of `size` bytes, and B holds scalars. */
typedef struct {
    unsigned rows, inner, columns, size, column_bytes;
    const uint8_t *a, *b;
    uint8_t *got, *expected;
} product;

static product new_product(bool triangular) {
    product p;

    p.inner = at_first(_V1, between(1, 7));
    p.rows = triangular ? p.inner : between(1, 5);
    p.columns = at_first(3, between(1, 18 * PER_BYTE));
    p.size = at_first(MIN_BYTES + 1, between(MIN_BYTES, 4 * MIN_BYTES));
    p.column_bytes = bytes_for(p.inner) + at_first(0, property_below(2));
    p.a = input((triangular ? p.inner * (p.inner + 1) / 2 : p.rows * p.inner) * p.size);
    p.b = input(p.columns * p.column_bytes);
    p.got = input(p.rows * p.columns * p.size);
    p.expected = copy_of(p.got, p.rows * p.columns * p.size);
    return p;
}

/* Entry number `stored` of A stands in row i and column k of the left factor. */
static void add_terms(const product *p, size_t stored, size_t i, size_t k, bool transposed_result) {
    for (size_t j = 0; j < p->columns; j++) {
        const size_t place = transposed_result ? j * p->rows + i : i * p->columns + j;
        add_multiple(p->expected + place * p->size, p->a + stored * p->size,
                     element(p->b + j * p->column_bytes, k), p->size);
    }
}

static void expect_full(const product *p, bool transposed_factor, bool transposed_result) {
    for (size_t i = 0; i < p->rows; i++) {
        for (size_t k = 0; k < p->inner; k++) {
            const size_t stored = transposed_factor ? k * p->rows + i : i * p->inner + k;
            add_terms(p, stored, i, k, transposed_result);
        }
    }
    EXPECT(memcmp(p->got, p->expected, p->rows * p->columns * p->size) == 0);
}

static void expect_triangle(const product *p, bool upper, bool lower) {
    size_t stored = 0;

    for (size_t i = 0; i < p->inner; i++) {
        for (size_t k = i; k < p->inner; k++, stored++) {
            if (upper) {
                add_terms(p, stored, i, k, false);
            }
            if (lower) {
                add_terms(p, stored, k, i, false);
            }
        }
    }
    EXPECT(memcmp(p->got, p->expected, p->rows * p->columns * p->size) == 0);
}

static void check_full(void) {
    const product p = new_product(false);
    batch_mat_madd(p.got, p.a, p.rows, p.b, p.inner, p.column_bytes, p.columns, p.size);
    expect_full(&p, false, false);
}

static void check_full_transposed(void) {
    const product p = new_product(false);
    batch_bmatTr_madd(p.got, p.a, p.rows, p.b, p.inner, p.column_bytes, p.columns, p.size);
    expect_full(&p, true, false);
}

static void check_scalars_transposed(void) {
    const product p = new_product(false);
    batch_matTr_madd(p.got, p.b, p.inner, p.column_bytes, p.columns, p.a, p.rows, p.size);
    expect_full(&p, true, true);
}

static void check_triangle(void) {
    const product p = new_product(true);
    batch_trimat_madd(p.got, p.a, p.b, p.inner, p.column_bytes, p.columns, p.size);
    expect_triangle(&p, true, false);
}

static void check_triangle_transposed(void) {
    const product p = new_product(true);
    batch_trimatTr_madd(p.got, p.a, p.b, p.inner, p.column_bytes, p.columns, p.size);
    expect_triangle(&p, false, true);
}

static void check_both_triangles(void) {
    const product p = new_product(true);
    batch_2trimat_madd(p.got, p.a, p.b, p.inner, p.column_bytes, p.columns, p.size);
    expect_triangle(&p, true, true);
}

static unsigned quotient(unsigned a, unsigned b) {
    unsigned q = 0;

    while (times(q, b) != a) {
        q++;
    }
    return q;
}

/* Each row in turn clears one of its columns from the later rows, unless nothing is left of it. */
static bool has_full_rank(const uint8_t *matrix, unsigned n) {
    const size_t size = n / PER_BYTE;
    uint8_t *rows = copy_of(matrix, n * size);

    for (size_t i = 0; i < n; i++) {
        const uint8_t *row = rows + i * size;
        size_t column = 0;
        while (column < n && !element(row, column)) {
            column++;
        }
        if (column == n) {
            return false;
        }
        for (uint8_t *later = rows + (i + 1) * size; later < rows + n * size; later += size) {
            add_multiple(later, row, quotient(element(later, column), element(row, column)), size);
        }
    }
    return true;
}

/* The signer inverts in place, so every other pair of iterations does. */
static void expect_inversion(const uint8_t *matrix, unsigned n, bool invertible) {
    const size_t size = n / PER_BYTE;
    uint8_t *inverse = property_buffer(n * size);
    const uint8_t *from = property_iteration() % 4 < 2 ? memcpy(inverse, matrix, n * size) : matrix;
    uint8_t *rest = zeros(n * size);

    EXPECT(gfmat_inv(inverse, from, n, property_buffer(2 * n * size)) == invertible);
    for (size_t i = 0; invertible && i < n; i++) {
        add_element(rest + i * size, i, 1);
        for (size_t k = 0; k < n; k++) {
            add_multiple(rest + i * size, inverse + k * size, element(matrix + i * size, k), size);
        }
    }
    EXPECT(memcmp(rest, zeros(n * size), n * size) == 0);
}

static unsigned some_order(void) {
    const unsigned orders[] = {_O2, _O1, PER_BYTE * between(1, _MAX_O / PER_BYTE)};
    return at_first(_MAX_O, orders[property_iteration() % 3]);
}

static void check_inversion(void) {
    const unsigned n = some_order();
    const uint8_t *matrix = input(n * n / PER_BYTE);

    expect_inversion(matrix, n, has_full_rank(matrix, n));
}

/* Each pivot is in the last row, and over eight iterations they are all the field's units. */
static void check_distant_pivots(void) {
    const unsigned n = _MAX_O, size = n / PER_BYTE;
    uint8_t *matrix = zeros(n * size);

    for (unsigned i = 0; i < n; i++) {
        add_element(matrix + i * size, (i + 1) % n,
                    1 + (property_iteration() * n + i) % (_GFSIZE - 1));
    }
    expect_inversion(matrix, n, true);
}

/* One column, the first or the last among them, is a multiple of the one before or is 0. */
static void check_singular(void) {
    const unsigned n = some_order(), size = n / PER_BYTE;
    const unsigned column = at_first(property_iteration() % 2 * (n - 1), property_below(n));
    const unsigned factor = property_below(_GFSIZE);
    uint8_t *matrix = property_buffer(n * size);

    for (uint8_t *row = matrix; row < matrix + n * size; row += size) {
        const unsigned wanted = column ? times(factor, element(row, column - 1)) : 0;
        add_element(row, column, element(row, column) ^ wanted);
    }
    expect_inversion(matrix, n, false);
}

const property properties[] = {
    {"whole_field", check_whole_field, _GFSIZE},
    {"matrix_times_vector", check_matrix_times_vector, 264},
    {"quadratic_forms", check_quadratic_forms, 100},
    {"full", check_full, 60},
    {"full_transposed", check_full_transposed, 60},
    {"scalars_transposed", check_scalars_transposed, 60},
    {"triangle", check_triangle, 60},
    {"triangle_transposed", check_triangle_transposed, 60},
    {"both_triangles", check_both_triangles, 60},
    {"inversion", check_inversion, 40},
    {"distant_pivots", check_distant_pivots, 8},
    {"singular", check_singular, 20},
    {0},
};
