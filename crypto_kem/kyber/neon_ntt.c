/* The NTT and its inverse, in two passes each. The outer pass does the three layers that join
 * coefficients 128, 64 and 32 apart. The inner pass does the other four on a block of 32. */
#include "clean_names.h"
#include "neon_field.h"
#include "neon_roots.h"
#include "ntt.h"

#define BLOCK 32
#define BLOCKS (KYBER_N / BLOCK)

/* 2^16 / 128: the inverse undoes its own doublings, and the inner product's division by 2^16. */
#define SCALE 512

/* The inverse takes each layer's roots from last to first. `first` is the layer's first index. */
#define FORWARD(first, i) ZETA((first) + (i))
#define BACKWARD(first, i) ZETA(2 * (first) - 1 - (i))

#define SAME(value) (value)
#define FACTOR(lanes, ...) {lanes(SAME, __VA_ARGS__), lanes(QUOTIENT, __VA_ARGS__)}

/* Lane k holds root k of the first three layers. */
#define OUTER_LANES(f, root)                                                                       \
    {0,                                                                                            \
     f(root(1, 0)),                                                                                \
     f(root(2, 0)),                                                                                \
     f(root(2, 1)),                                                                                \
     f(root(4, 0)),                                                                                \
     f(root(4, 1)),                                                                                \
     f(root(4, 2)),                                                                                \
     f(root(4, 3))}

/* One root for distance 16, two for distance 8, and the scale, which the first includes. */
#define WHOLE_LANES(f, root, scale, block)                                                         \
    {f(root(8, block) * (scale) % KYBER_Q), f(root(16, 2 * (block))),                              \
     f(root(16, 2 * (block) + 1)), f(scale)}

/* Four roots, `step` apart, each for a pair of coefficients. */
#define TWICE(value) value, value
#define PAIR_LANES(f, root, first, i, step)                                                        \
    {TWICE(f(root(first, i))), TWICE(f(root(first, (i) + (step)))),                                \
     TWICE(f(root(first, (i) + 2 * (step)))), TWICE(f(root(first, (i) + 3 * (step))))}

typedef struct {
    factor whole;
    factor distance_4;
    factor distance_2[2];
} block_roots;

#define BLOCK_ROOTS(root, scale, block)                                                            \
    {                                                                                              \
        FACTOR(WHOLE_LANES, root, scale, block),                                                   \
        FACTOR(PAIR_LANES, root, 32, 4 * (block), 1),                                              \
        {FACTOR(PAIR_LANES, root, 64, 8 * (block), 2),                                             \
         FACTOR(PAIR_LANES, root, 64, 8 * (block) + 1, 2)},                                        \
    }

#define INNER_ROOTS(root, scale)                                                                   \
    {BLOCK_ROOTS(root, scale, 0), BLOCK_ROOTS(root, scale, 1), BLOCK_ROOTS(root, scale, 2),        \
     BLOCK_ROOTS(root, scale, 3), BLOCK_ROOTS(root, scale, 4), BLOCK_ROOTS(root, scale, 5),        \
     BLOCK_ROOTS(root, scale, 6), BLOCK_ROOTS(root, scale, 7)}

static const factor forward_outer = FACTOR(OUTER_LANES, FORWARD);
static const factor backward_outer = FACTOR(OUTER_LANES, BACKWARD);
static const block_roots forward_inner[BLOCKS] = INNER_ROOTS(FORWARD, 1);
static const block_roots backward_inner[BLOCKS] = INNER_ROOTS(BACKWARD, SCALE);

#define LANE(roots, k)                                                                             \
    ((factor){vdupq_laneq_s16((roots).value, k), vdupq_laneq_s16((roots).quotient, k)})

/* Cooley-Tukey. Both results grow by the size of one product. */
INLINE void split(int16x8_t *a, int16x8_t *b, factor root) {
    const int16x8_t product = multiply(*b, root);
    *b = vsubq_s16(*a, product);
    *a = vaddq_s16(*a, product);
}

/* Gentleman-Sande. The size of a doubles, and b is a product. */
INLINE void join(int16x8_t *a, int16x8_t *b, factor root) {
    const int16x8_t difference = vsubq_s16(*b, *a);
    *a = vaddq_s16(*a, *b);
    *b = multiply(difference, root);
}

/* Transposes four rows of four pairs, so that the last two layers also work across vectors. */
INLINE int32x4x4_t transposed(int32x4_t a, int32x4_t b, int32x4_t c, int32x4_t d) {
    const int64x2_t even_ab = (int64x2_t)vtrn1q_s32(a, b);
    const int64x2_t odd_ab = (int64x2_t)vtrn2q_s32(a, b);
    const int64x2_t even_cd = (int64x2_t)vtrn1q_s32(c, d);
    const int64x2_t odd_cd = (int64x2_t)vtrn2q_s32(c, d);
    return (int32x4x4_t){
        {(int32x4_t)vtrn1q_s64(even_ab, even_cd), (int32x4_t)vtrn1q_s64(odd_ab, odd_cd),
         (int32x4_t)vtrn2q_s64(even_ab, even_cd), (int32x4_t)vtrn2q_s64(odd_ab, odd_cd)}};
}

INLINE void from_pairs(int16x8_t v[4], int32x4x4_t pairs) {
    v[0] = (int16x8_t)pairs.val[0];
    v[1] = (int16x8_t)pairs.val[1];
    v[2] = (int16x8_t)pairs.val[2];
    v[3] = (int16x8_t)pairs.val[3];
}

INLINE void transpose(int16x8_t v[4]) {
    from_pairs(v, transposed((int32x4_t)v[0], (int32x4_t)v[1], (int32x4_t)v[2], (int32x4_t)v[3]));
}

INLINE void load(int16x8_t *v, const int16_t *from, size_t count, size_t step) {
    UNROLLED for (size_t i = 0; i < count; i++) {
        v[i] = vld1q_s16(from + i * step);
    }
}

INLINE void store(int16_t *to, const int16x8_t *v, size_t count, size_t step) {
    UNROLLED for (size_t i = 0; i < count; i++) {
        vst1q_s16(to + i * step, v[i]);
    }
}

/* Takes coefficients in (-q, q). They grow to at most 5162, 7088, 9112, 11239, 13474, 15822 and
 * 18290, layer by layer. */
void CLEAN(ntt)(int16_t r[KYBER_N]) {
    const factor outer = {opaque(forward_outer.value), opaque(forward_outer.quotient)};
    int16x8_t v[BLOCKS];

    UNROLLED for (size_t column = 0; column < BLOCK; column += LANES) {
        load(v, r + column, BLOCKS, BLOCK);
        UNROLLED for (size_t i = 0; i < 4; i++) {
            split(&v[i], &v[i + 4], LANE(outer, 1));
        }
        UNROLLED for (size_t i = 0; i < 2; i++) {
            split(&v[i], &v[i + 2], LANE(outer, 2));
            split(&v[i + 4], &v[i + 6], LANE(outer, 3));
        }
        split(&v[0], &v[1], LANE(outer, 4));
        split(&v[2], &v[3], LANE(outer, 5));
        split(&v[4], &v[5], LANE(outer, 6));
        split(&v[6], &v[7], LANE(outer, 7));
        store(r + column, v, BLOCKS, BLOCK);
    }
    for (const block_roots *roots = forward_inner; roots < forward_inner + BLOCKS; roots++) {
        load(v, r, 4, LANES);
        split(&v[0], &v[2], LANE(roots->whole, 0));
        split(&v[1], &v[3], LANE(roots->whole, 0));
        split(&v[0], &v[1], LANE(roots->whole, 1));
        split(&v[2], &v[3], LANE(roots->whole, 2));
        transpose(v);
        split(&v[0], &v[2], roots->distance_4);
        split(&v[1], &v[3], roots->distance_4);
        split(&v[0], &v[1], roots->distance_2[0]);
        split(&v[2], &v[3], roots->distance_2[1]);
        const int32x4x4_t pairs = {
            {(int32x4_t)v[0], (int32x4_t)v[1], (int32x4_t)v[2], (int32x4_t)v[3]}};
        vst4q_s32((int32_t *)r, pairs);
        r += BLOCK;
    }
}

/* Takes coefficients in (-q, q), and leaves them at most 20000 in size: every caller adds a little
 * and reduces. The scaling is done in the fourth layer, where it also serves as a reduction. */
void CLEAN(invntt)(int16_t r[KYBER_N]) {
    int16x8_t v[BLOCKS];
    int16_t *block = r;

    for (const block_roots *roots = backward_inner; roots < backward_inner + BLOCKS; roots++) {
        from_pairs(v, vld4q_s32((const int32_t *)block));
        join(&v[0], &v[1], roots->distance_2[0]);
        join(&v[2], &v[3], roots->distance_2[1]);
        join(&v[0], &v[2], roots->distance_4);
        join(&v[1], &v[3], roots->distance_4);
        v[0] = reduce(v[0]); /* Now all are at most 4006. */
        transpose(v);
        join(&v[0], &v[1], LANE(roots->whole, 1));
        join(&v[2], &v[3], LANE(roots->whole, 2));
        UNROLLED for (size_t i = 0; i < 2; i++) {
            join(&v[i], &v[i + 2], LANE(roots->whole, 0));
            v[i] = multiply(v[i], LANE(roots->whole, 3)); /* From 16024 to 2479. */
        }
        store(block, v, 4, LANES);
        block += BLOCK;
    }

    const factor outer = {opaque(backward_outer.value), opaque(backward_outer.quotient)};
    UNROLLED for (size_t column = 0; column < BLOCK; column += LANES) {
        load(v, r + column, BLOCKS, BLOCK);
        join(&v[0], &v[1], LANE(outer, 4));
        join(&v[2], &v[3], LANE(outer, 5));
        join(&v[4], &v[5], LANE(outer, 6));
        join(&v[6], &v[7], LANE(outer, 7));
        UNROLLED for (size_t i = 0; i < 2; i++) {
            join(&v[i], &v[i + 2], LANE(outer, 2));
            join(&v[i + 4], &v[i + 6], LANE(outer, 3));
        }
        UNROLLED for (size_t i = 0; i < 4; i++) {
            join(&v[i], &v[i + 4], LANE(outer, 1));
        }
        store(r + column, v, BLOCKS, BLOCK);
    }
}
