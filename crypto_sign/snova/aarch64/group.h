/* What signing and verifying share: X^T P_j for a group of matrices, where X has r columns. */
#ifndef SNOVA_GROUP_H
#define SNOVA_GROUP_H

#include "product.h"

/* Planes [u][t][j][w], with a lane for each column of P. */
typedef struct {
    ALIGNED uint8_t planes[L * LANES * SPAN / 2 + SLACK];
} snova_group_rows;

/* The same transposed, ready to be multiplied from the right. */
typedef struct {
    ALIGNED snova_column columns[TRANSPOSED_ROWS(SPAN)];
} snova_group_columns;

/* Returns the shape of X^T P from the first `rows` rows of P, with the strides of a group. */
PQV8_FORCE_INLINE left_shape member_shape(size_t rows) {
    return (left_shape){.rows = rows,
                        .columns = R,
                        .out_u_stride = LANES * SPAN / 2,
                        .out_a_stride = GROUP * R * SPAN / 2};
}

/* Returns where the planes of one of the group's matrices start. */
PQV8_FORCE_INLINE uint8_t *member_planes(snova_group_rows *group, size_t member) {
    return group->planes + member * R * SPAN / 2;
}

/* Transposes a group's planes, so that each column of P becomes a snova_column. */
PQV8_FORCE_INLINE void group_transpose(snova_group_columns *out, const snova_group_rows *in) {
    snova_transpose((uint8_t *)out, sizeof(snova_column), in->planes, SPAN / 2, L * LANES, SPAN);
}

#endif
