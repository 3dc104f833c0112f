/* Products of a matrix of blocks by a matrix X over F16[S]. All of SNOVA's large sums are these.
 *
 * A column of a block is an element of F16[S], as an entry of X is, and so is a row of a block.
 * Each product is thus a matrix product over that field. docs/snova.md draws the layouts, and has
 * the legend of the index letters.
 *
 * Two methods give the functions below: toom.h at ranks 4 and 5, and schoolbook.h at ranks 2 and 3,
 * where evaluating costs more than it saves. X and the results may be secret. */
#ifndef SNOVA_PRODUCT_H
#define SNOVA_PRODUCT_H

#include "rows.h"

/* Toom-Cook takes an X of up to 15 columns. A source file may still decline it, by defining
 * BY_TOOM_COOK before it includes this. */
#define SUITS_TOOM_COOK (SNOVA_L >= 4 && SNOVA_O < 16)
#ifndef BY_TOOM_COOK
#define BY_TOOM_COOK SUITS_TOOM_COOK
#endif

/* Every member must be a compile-time constant. Strides are in bytes. */
typedef struct {
    size_t rows, columns; /* of X */
    size_t length;        /* the result's blocks in a line, or its lanes in a plane */
    size_t w_stride;      /* from the result for one column of X to the next */
    size_t c_stride;      /* from one coordinate of the result to the next */
    size_t layer_stride;  /* from one layer of lines to the next */
} product_shape;

/* A product with P gives lines. A line holds one row of each block in a row of blocks. With
 * Toom-Cook at rank 4, their entries lie together as they do in P, in the lanes [k][u]. Otherwise
 * each u has a layer of lines to itself, with the lanes [k]. */
#define LAYERS (BY_TOOM_COOK && L == 4 ? 1 : L)
#define LINE_NIBBLES(length) ((length) * (L / LAYERS))
/* Lines are written in whole vectors, or by Toom-Cook at rank 5 in halves. */
#define LINE_PITCH(length) ROUND_UP(BYTES(LINE_NIBBLES(length)), (BY_TOOM_COOK) && L == 5 ? 8 : 16)
#define LINES_BYTES(lanes, pitch) (PQV8_MAX(LAYERS * (lanes), 16) * (pitch) + SLACK)

/* Returns the shape that puts each layer's lines `pitch` bytes apart, in the order [t][j][w]. There
 * are `lanes` of them, and `per_t` for each t. */
PQV8_FORCE_INLINE product_shape lines_shape(size_t rows, size_t columns, size_t length,
                                            size_t lanes, size_t per_t, size_t pitch) {
    return (product_shape){rows, columns, length, pitch, per_t * pitch, lanes * pitch};
}

/* Transposes such lines into `length` columns: planes [k][u] with the lanes [t][j][w]. It may write
 * TRANSPOSED_ROWS(length) columns. */
PQV8_FORCE_INLINE void lines_to_columns(uint8_t *columns, const uint8_t *lines, size_t length,
                                        size_t lanes, size_t pitch) {
    PRECONDITION(lanes % 2 == 0, "a plane must be whole bytes");
    snova_transpose(columns, LAYERS * lanes / 2, lines, pitch, LAYERS * lanes,
                    LINE_NIBBLES(length));
}

/* Returns the shape of a product of columns by X that is laid out as they are. */
PQV8_FORCE_INLINE product_shape columns_shape(size_t rows, size_t columns, size_t lanes) {
    return (product_shape){rows, columns, lanes, L * lanes / 2, lanes / 2, 0};
}

/* Makes the tables by which the products know X, from its rows of X_ROW_BYTES. */
PQV8_FORCE_INLINE void make_x_tables(uint8_t *tables, const uint8_t *x, size_t rows, size_t columns,
                                     uint8_t *scratch);

/* Computes the lines of X^T P from P's first rows, plus as many rows of blocks at `addend` as X has
 * columns, unless that is null. Their oil columns must be zero. The lines are LEFT_PITCH bytes
 * apart, and their length is SPAN. */
PQV8_FORCE_INLINE void multiply_left(uint8_t *lines, const uint8_t *tables, const snova_matrix *p,
                                     const uint8_t *addend, uint8_t *scratch, product_shape shape);

/* Computes the lines of (P X)^T, for the v vinegar columns of `length` rows of P. Those start at a
 * multiple of 16. It may write a line's whole LINE_PITCH. */
PQV8_FORCE_INLINE void multiply_transposed(uint8_t *lines, const uint8_t *tables,
                                           const uint8_t *rows, uint8_t *scratch,
                                           product_shape shape);

/* Computes the columns of Y X from the columns of Y, which end in SLACK. Planes shorter than a
 * vector are written as whole ones, in the order [w][u]. */
PQV8_FORCE_INLINE void multiply_right(uint8_t *columns, const uint8_t *tables, const uint8_t *y,
                                      uint8_t *scratch, product_shape shape);

/* The method also defines LEFT_PITCH, and the bytes of its tables and of each function's scratch:
 *
 *     X_TABLES_BYTES(rows, columns)        X_SCRATCH_BYTES(rows, columns)
 *     LEFT_SCRATCH_BYTES(rows, columns)    TRANSPOSED_SCRATCH_BYTES(columns, length)
 *     RIGHT_SCRATCH_BYTES(rows, columns, lanes) */
#if BY_TOOM_COOK
#include "toom.h"
#else
#include "schoolbook.h"
#endif

/* What signing and verifying share: the products of a group of matrices P_j by r columns. */

typedef struct {
    ALIGNED snova_column columns[TRANSPOSED_ROWS(SPAN)];
    uint8_t slack[SLACK];
} snova_group_columns;

/* Returns the lines_shape of one of the group's matrices, for an X of `rows` by r. */
PQV8_FORCE_INLINE product_shape group_shape(size_t rows, size_t pitch) {
    return lines_shape(rows, R, SPAN, LANES, GROUP * R, pitch);
}

/* Returns where the lines of one of the group's matrices start. */
PQV8_FORCE_INLINE uint8_t *member_lines(uint8_t *lines, size_t member, size_t pitch) {
    return lines + member * R * pitch;
}

#endif
