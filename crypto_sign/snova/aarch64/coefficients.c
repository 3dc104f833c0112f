#include "coefficients.h"

#include <string.h>

#include "expanded_key.h"
#include "extension.h"
#include "invertible.h"
#include "secret.h"
#include "stream.h"

#define PLANE_BYTES (TERMS_PITCH / 2)

/* One of the four arrays, with a row for each term, and its transpose. Whenever coefficients come
 * from a key they are square, and a block fits a vector. */
typedef struct {
    ALIGNED uint8_t rows[TERMS_PITCH][16];
    uint8_t planes[TRANSPOSED_ROWS(BLOCK)][PLANE_BYTES];
} term_array;

/* The order of the stream and of an expanded key. */
typedef enum { ARRAY_A, ARRAY_B, ARRAY_Q1, ARRAY_Q2, ARRAYS } array_name;

/* One half of the bytes from `offset` on, in a snova_coefficients. */
typedef struct {
    size_t offset;
    byte_half half;
} entry_place;

/* Returns where the entries (x, y) of all terms' A or B lie. */
PQV8_FORCE_INLINE entry_place place_of(array_name name, size_t x, size_t y) {
    const size_t start =
        name == ARRAY_A ? offsetof(snova_coefficients, a) : offsetof(snova_coefficients, b);
    const size_t row = name == ARRAY_A ? y : x;
    const size_t paired = name == ARRAY_A ? x : y;

    return (entry_place){start + (row * BYTES(L) + paired / 2) * TERMS_PITCH,
                         paired % 2 == 0 ? LOW_HALF : HIGH_HALF};
}

#if SNOVA_FIXED_COEFFICIENTS

static const snova_coefficients constants = {
#include "fixed_coefficients.h"
};

const snova_coefficients *snova_coefficients_from_stream(snova_coefficients *storage,
                                                         const snova_stream *stream) {
    (void)storage;
    (void)stream;
    return &constants;
}

const snova_coefficients *snova_coefficients_from_esk(snova_coefficients *storage,
                                                      const uint8_t *body, snova_depth *depth) {
    (void)depth;
    (void)storage;
    (void)body;
    return &constants;
}

#else

_Static_assert(SNOVA_R == SNOVA_L, "coefficients from a key must be square");

/* Turns the terms' rows of `length` nibbles into planes. */
static void transpose_terms(term_array *array, size_t length) {
    snova_transpose((uint8_t *)array->planes, PLANE_BYTES, (uint8_t *)array->rows, 16,
                    EVEN(ALL_TERMS), length);
}

/* Stores Q1 or Q2 from its L planes of coordinates. */
static void keep_coordinates(snova_coefficients *storage, array_name name, const uint8_t *planes) {
    scatter_rows((uint8_t *)storage->q[name - ARRAY_Q1], planes, PLANE_BYTES, L, TERMS_PITCH,
                 LOW_HALF);
}

/* Stores A or B from its L * L planes of entries. */
static void keep_entries(snova_coefficients *storage, array_name name, const uint8_t *planes) {
    for (size_t x = 0; x < L; x++) {
        for (size_t y = 0; y < L; y++) {
            const entry_place place = place_of(name, x, y);
            scatter_rows((uint8_t *)storage + place.offset, planes + (x * L + y) * PLANE_BYTES, 0,
                         1, TERMS_PITCH, place.half);
        }
    }
}

const snova_coefficients *snova_coefficients_from_stream(snova_coefficients *storage,
                                                         const snova_stream *stream) {
    ALIGNED uint8_t buffer[TAKE_BUFFER_BYTES];
    ALIGNED uint8_t coordinates[L * PLANE_BYTES];
    term_array array = {0};
    snova_cursor cursor;

    memset(storage, 0, sizeof *storage);
    cursor_start(&cursor, stream, SNOVA_P_STREAM_NIBBLES);
    PQV8_NO_UNROLL
    for (array_name name = ARRAY_A; name <= ARRAY_B; name = next_index(name, true)) {
        cursor_read_rows((uint8_t *)array.rows, 16, &cursor, ALL_TERMS, BLOCK, buffer);
        transpose_terms(&array, BLOCK);
        snova_make_invertible((uint8_t *)array.planes, PLANE_BYTES, ALL_TERMS);
        keep_entries(storage, name, (uint8_t *)array.planes);
    }
    PQV8_NO_UNROLL
    for (array_name name = ARRAY_Q1; name <= ARRAY_Q2; name = next_index(name, true)) {
        cursor_read_rows((uint8_t *)array.rows, 16, &cursor, ALL_TERMS, L, buffer);
        transpose_terms(&array, L);
        coordinates_of_polynomials(coordinates, (uint8_t *)array.planes, PLANE_BYTES);
        keep_coordinates(storage, name, coordinates);
    }
    return storage;
}

#if SNOVA_EXPANDED_KEY

const snova_coefficients *snova_coefficients_from_esk(snova_coefficients *storage,
                                                      const uint8_t *body, snova_depth *depth) {
    term_array array = {0};

    snova_note_depth(depth, 0);
    memset(storage, 0, sizeof *storage);
    PQV8_NO_UNROLL
    for (array_name name = ARRAY_A; name < ARRAYS; name++) {
        gather_rows((uint8_t *)array.rows, 16, body + name * ESK_COEFFICIENTS, ALL_TERMS, BLOCK,
                    LOW_HALF);
        transpose_terms(&array, BLOCK);
        if (name < ARRAY_Q1) {
            keep_entries(storage, name, (uint8_t *)array.planes);
        } else {
            /* The first row of Q1 or Q2 is its first column. */
            keep_coordinates(storage, name, (uint8_t *)array.planes);
        }
    }
    /* These nibbles of the key follow from the public seed. The last rows of `array` also picked up
     * some of T, but in columns that are not kept. */
    PQV8_DECLASSIFY(storage, sizeof *storage);
    return storage;
}

#endif
#endif

#if SNOVA_EXPANDED_KEY

_Static_assert(SNOVA_R == SNOVA_L, "an expanded key holds square coefficients");
_Static_assert(ESK_T + 32 <= ESK_MIDPOINT, "the coefficients must lie before the midpoint");

/* Writes one of the four arrays as l*l planes of full blocks. */
static void full_planes(term_array *array, const snova_coefficients *coefficients,
                        array_name name) {
    if (name >= ARRAY_Q1) {
        ALIGNED uint8_t coordinates[L * PLANE_BYTES];

        gather_rows(coordinates, PLANE_BYTES, (const uint8_t *)coefficients->q[name - ARRAY_Q1], L,
                    TERMS_PITCH, LOW_HALF);
        PQV8_NO_UNROLL
        for (size_t x = 0; x < L; x = next_index(x, true)) {
            times_basis((uint8_t *)&array->planes[x * L], coordinates, x, PLANE_BYTES);
        }
        return;
    }
    for (size_t entry = 0; entry < BLOCK; entry++) {
        const entry_place place = place_of(name, entry / L, entry % L);
        gather_rows(array->planes[entry], 0, (const uint8_t *)coefficients + place.offset, 1,
                    TERMS_PITCH, place.half);
    }
}

void snova_coefficients_to_esk(uint8_t *body, const snova_coefficients *coefficients) {
    ALIGNED uint8_t string[ESK_T / 2 + SLACK];
    term_array array = {0};

    PQV8_NO_UNROLL
    for (array_name name = ARRAY_A; name < ARRAYS; name++) {
        full_planes(&array, coefficients, name);
        snova_transpose((uint8_t *)array.rows, 16, (uint8_t *)array.planes, PLANE_BYTES,
                        EVEN(BLOCK), ALL_TERMS);
        store_rows(string, name * ESK_COEFFICIENTS, (uint8_t *)array.rows, 16, ALL_TERMS, BLOCK);
    }
    for (size_t x = 0; x < VECTORS(ESK_T / 2); x++) {
        const size_t at = vector_offset(x, ESK_T / 2);
        scatter_rows(body + 2 * at, string + at, 0, 1, 32, LOW_HALF);
    }
}

#endif
