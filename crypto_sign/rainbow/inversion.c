/* Inverts the signer's secret matrices by Gauss-Jordan elimination, in constant time. */
#include <string.h>

#include "rainbow_blas.h"
#include "secret.h"
#include "tower_field.h"

#define ROW_VECTORS VECTORS_FOR(2 * (size_t)_MAX_O_BYTE)
_Static_assert(ROW_VECTORS <= MAX_WIDTH, "the pivot row must fit in registers");

/* A row of the matrix, then of the identity that becomes the inverse, then zeros. */
typedef struct {
    uint8x16_t vectors[ROW_VECTORS];
} augmented_row;

/* Broadcasts the element in `column` from the register of a row that holds it. */
PQV8_FORCE_INLINE uint8x16_t element_in_column(uint8x16_t vector, size_t column) {
    const uint8_t lane = (uint8_t)(column / ELEMENTS_PER_BYTE % VECTOR_BYTES);
    return element_of_byte(vqtbl1q_u8(vector, vdupq_n_u8(lane)), column);
}

/* Makes `column` that of the identity, and returns 1, or 0 if it has no pivot. The column lies in
 * register `first` of the rows. Before that the pivot row is 0, so only `width` registers change.
 */
PQV8_FORCE_INLINE unsigned int clear_column(augmented_row *rows, size_t count, size_t column,
                                            size_t first, const size_t width) {
    uint8x16_t pivot_row[MAX_WIDTH];

    PQV8_UNROLL
    for (size_t w = 0; w < width; w++) {
        pivot_row[w] = rows[column].vectors[first + w];
    }
    /* In place of a search and a swap, each lower row is added while the pivot is 0. */
    for (size_t i = column + 1; i < count; i++) {
        const uint8x16_t lacking = vceqzq_u8(element_in_column(pivot_row[0], column));
        PQV8_UNROLL
        for (size_t w = 0; w < width; w++) {
            pivot_row[w] ^= rows[i].vectors[first + w] & lacking;
        }
    }
    const uint8x16_t pivot = element_in_column(pivot_row[0], column);
    const uint8x16_t divisor = product_table(gf_inverse(pivot));
    PQV8_UNROLL
    for (size_t w = 0; w < width; w++) {
        pivot_row[w] = scaled(pivot_row[w], divisor);
    }

    /* The pivot's own row goes through this loop too, and is then overwritten. */
    for (size_t i = 0; i < count; i++) {
        uint8x16_t *row = &rows[i].vectors[first];
        const uint8x16_t factor = product_table(element_in_column(row[0], column));
        PQV8_UNROLL
        for (size_t w = 0; w < width; w++) {
            row[w] ^= scaled(pivot_row[w], factor);
        }
    }
    PQV8_UNROLL
    for (size_t w = 0; w < width; w++) {
        rows[column].vectors[first + w] = pivot_row[w];
    }
    return vgetq_lane_u8(vtstq_u8(pivot, pivot), 0) & 1U;
}

/* Inverts `a`, which inv_a may replace. Returns 1, or 0 and bytes of no meaning if it is singular.
 * H is at most _MAX_O, and even in GF(16). The rows of `buffer` are not whole registers, so it is
 * unused. */
unsigned int gfmat_inv(uint8_t *inv_a, const uint8_t *a, unsigned int H, uint8_t *buffer) {
    const size_t size = H / ELEMENTS_PER_BYTE;
    augmented_row rows[_MAX_O];
    unsigned int invertible = 1;
    (void)buffer;

    memset(rows, 0, H * sizeof rows[0]);
    for (size_t i = 0; i < H; i++) {
        uint8_t *row = (uint8_t *)&rows[i];
        memcpy(row, a + i * size, size);
        row[size + i / ELEMENTS_PER_BYTE] = i % ELEMENTS_PER_BYTE ? 0x10 : 0x01;
    }
    for (size_t column = 0; column < H; column++) {
        const size_t first = column / ELEMENTS_PER_BYTE / VECTOR_BYTES;
#define CLEAR(width)                                                                               \
    if ((width) <= ROW_VECTORS) {                                                                  \
        invertible &= clear_column(rows, H, column, first, width);                                 \
    }
        WITH_CONSTANT_WIDTH(VECTORS_FOR(2 * size) - first, CLEAR)
#undef CLEAR
    }
    for (size_t i = 0; i < H; i++) {
        memcpy(inv_a + i * size, (const uint8_t *)&rows[i] + size, size);
    }
    pqv8_wipe(rows, H * sizeof rows[0]);
    return invertible;
}
