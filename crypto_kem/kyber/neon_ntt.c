/* The NTT and its inverse, in two passes each. The outer pass does the three layers that combine
 * coefficients 128, 64 and 32 apart. The inner pass does the other four on a block of 32. */
#include "clean_names.h"
#include "neon_field.h"
#include "neon_roots.h"
#include "ntt.h"

#define BLOCK 32
#define BLOCKS (KYBER_N / BLOCK)

/* 2^16 / 128: the inverse undoes its own doublings, and the inner product's division by 2^16. */
#define SCALE 512

/* The inverse takes each layer's twiddles in reverse. `first` is the layer's first index. */
#define FORWARD(first, i) ZETA((first) + (i))
#define INVERSE(first, i) ZETA(2 * (first) - 1 - (i))

#define SAME(value) (value)
#define TWIDDLES(lanes, ...) {lanes(SAME, __VA_ARGS__), lanes(TWIST, __VA_ARGS__)}

/* Lane k holds twiddle k of the first three layers. */
#define OUTER_LANES(f, root)                                                                       \
    {0,                                                                                            \
     f(root(1, 0)),                                                                                \
     f(root(2, 0)),                                                                                \
     f(root(2, 1)),                                                                                \
     f(root(4, 0)),                                                                                \
     f(root(4, 1)),                                                                                \
     f(root(4, 2)),                                                                                \
     f(root(4, 3))}

/* One twiddle for distance 16, two for distance 8, and the scale, which the first includes. */
#define WHOLE_LANES(f, root, scale, block)                                                         \
    {f(root(8, block) * (scale) % KYBER_Q), f(root(16, 2 * (block))),                              \
     f(root(16, 2 * (block) + 1)), f(scale)}

/* Four twiddles, `step` apart, each for a pair of coefficients. */
#define TWICE(value) value, value
#define PAIR_LANES(f, root, first, i, step)                                                        \
    {TWICE(f(root(first, i))), TWICE(f(root(first, (i) + (step)))),                                \
     TWICE(f(root(first, (i) + 2 * (step)))), TWICE(f(root(first, (i) + 3 * (step))))}

typedef struct {
    twiddle whole;
    twiddle distance_4;
    twiddle distance_2[2];
} block_twiddles;

#define BLOCK_TWIDDLES(root, scale, block)                                                         \
    {                                                                                              \
        TWIDDLES(WHOLE_LANES, root, scale, block),                                                 \
        TWIDDLES(PAIR_LANES, root, 32, 4 * (block), 1),                                            \
        {TWIDDLES(PAIR_LANES, root, 64, 8 * (block), 2),                                           \
         TWIDDLES(PAIR_LANES, root, 64, 8 * (block) + 1, 2)},                                      \
    }

#define INNER_TWIDDLES(root, scale)                                                                \
    {                                                                                              \
        BLOCK_TWIDDLES(root, scale, 0), BLOCK_TWIDDLES(root, scale, 1),                            \
        BLOCK_TWIDDLES(root, scale, 2), BLOCK_TWIDDLES(root, scale, 3),                            \
        BLOCK_TWIDDLES(root, scale, 4), BLOCK_TWIDDLES(root, scale, 5),                            \
        BLOCK_TWIDDLES(root, scale, 6), BLOCK_TWIDDLES(root, scale, 7)}

static const twiddle forward_outer = TWIDDLES(OUTER_LANES, FORWARD);
static const twiddle inverse_outer = TWIDDLES(OUTER_LANES, INVERSE);
static const block_twiddles forward_inner[BLOCKS] = INNER_TWIDDLES(FORWARD, 1);
static const block_twiddles inverse_inner[BLOCKS] = INNER_TWIDDLES(INVERSE, SCALE);

#define LANE(twiddles, k)                                                                          \
    ((twiddle){vdupq_laneq_s16((twiddles).value, k), vdupq_laneq_s16((twiddles).twisted, k)})

/* Loads constant twiddles behind value barriers, so that each product takes a lane of them. */
PQV8_FORCE_INLINE twiddle in_registers(const twiddle *constants) {
    int16x8_t value = constants->value;
    int16x8_t twisted = constants->twisted;

    PQV8_BARRIER_VECTOR(value);
    PQV8_BARRIER_VECTOR(twisted);
    return (twiddle){value, twisted};
}

/* The Cooley-Tukey butterfly: (a, b) becomes (a + root b, a - root b). Both grow by the size of one
 * product. */
PQV8_FORCE_INLINE void ct_butterfly(int16x8_t *a, int16x8_t *b, twiddle root) {
    const int16x8_t product = barrett_mul(*b, root);
    *b = vsubq_s16(*a, product);
    *a = vaddq_s16(*a, product);
}

/* The Gentleman-Sande butterfly: (a, b) becomes (a + b, root (b - a)). The size of a doubles, and b
 * is a product. */
PQV8_FORCE_INLINE void gs_butterfly(int16x8_t *a, int16x8_t *b, twiddle root) {
    const int16x8_t difference = vsubq_s16(*b, *a);
    *a = vaddq_s16(*a, *b);
    *b = barrett_mul(difference, root);
}

/* Transposes four rows of four pairs, so that the last two layers also work across vectors. */
PQV8_FORCE_INLINE int32x4x4_t transposed(int32x4_t a, int32x4_t b, int32x4_t c, int32x4_t d) {
    const int64x2_t even_ab = (int64x2_t)vtrn1q_s32(a, b);
    const int64x2_t odd_ab = (int64x2_t)vtrn2q_s32(a, b);
    const int64x2_t even_cd = (int64x2_t)vtrn1q_s32(c, d);
    const int64x2_t odd_cd = (int64x2_t)vtrn2q_s32(c, d);
    return (int32x4x4_t){
        {(int32x4_t)vtrn1q_s64(even_ab, even_cd), (int32x4_t)vtrn1q_s64(odd_ab, odd_cd),
         (int32x4_t)vtrn2q_s64(even_ab, even_cd), (int32x4_t)vtrn2q_s64(odd_ab, odd_cd)}};
}

PQV8_FORCE_INLINE void from_pairs(int16x8_t v[4], int32x4x4_t pairs) {
    v[0] = (int16x8_t)pairs.val[0];
    v[1] = (int16x8_t)pairs.val[1];
    v[2] = (int16x8_t)pairs.val[2];
    v[3] = (int16x8_t)pairs.val[3];
}

PQV8_FORCE_INLINE void transpose(int16x8_t v[4]) {
    from_pairs(v, transposed((int32x4_t)v[0], (int32x4_t)v[1], (int32x4_t)v[2], (int32x4_t)v[3]));
}

PQV8_FORCE_INLINE void load(int16x8_t *v, const int16_t *from, size_t count, size_t step) {
    PQV8_UNROLL
    for (size_t i = 0; i < count; i++) {
        v[i] = vld1q_s16(from + i * step);
    }
}

PQV8_FORCE_INLINE void store(int16_t *to, const int16x8_t *v, size_t count, size_t step) {
    PQV8_UNROLL
    for (size_t i = 0; i < count; i++) {
        vst1q_s16(to + i * step, v[i]);
    }
}

/* Computes the NTT in place. Takes coefficients in (-q, q). They grow to at most 5162, 7088, 9112,
 * 11239, 13474, 15822 and 18290, layer by layer. */
void CLEAN(ntt)(int16_t r[KYBER_N]) {
    const twiddle outer = in_registers(&forward_outer);
    int16x8_t v[BLOCKS];

    PQV8_UNROLL
    for (size_t column = 0; column < BLOCK; column += LANES) {
        load(v, r + column, BLOCKS, BLOCK);
        PQV8_UNROLL
        for (size_t i = 0; i < 4; i++) {
            ct_butterfly(&v[i], &v[i + 4], LANE(outer, 1));
        }
        PQV8_UNROLL
        for (size_t i = 0; i < 2; i++) {
            ct_butterfly(&v[i], &v[i + 2], LANE(outer, 2));
            ct_butterfly(&v[i + 4], &v[i + 6], LANE(outer, 3));
        }
        ct_butterfly(&v[0], &v[1], LANE(outer, 4));
        ct_butterfly(&v[2], &v[3], LANE(outer, 5));
        ct_butterfly(&v[4], &v[5], LANE(outer, 6));
        ct_butterfly(&v[6], &v[7], LANE(outer, 7));
        store(r + column, v, BLOCKS, BLOCK);
    }
    for (const block_twiddles *twiddles = forward_inner; twiddles < forward_inner + BLOCKS;
         twiddles++) {
        load(v, r, 4, LANES);
        ct_butterfly(&v[0], &v[2], LANE(twiddles->whole, 0));
        ct_butterfly(&v[1], &v[3], LANE(twiddles->whole, 0));
        ct_butterfly(&v[0], &v[1], LANE(twiddles->whole, 1));
        ct_butterfly(&v[2], &v[3], LANE(twiddles->whole, 2));
        transpose(v);
        ct_butterfly(&v[0], &v[2], twiddles->distance_4);
        ct_butterfly(&v[1], &v[3], twiddles->distance_4);
        ct_butterfly(&v[0], &v[1], twiddles->distance_2[0]);
        ct_butterfly(&v[2], &v[3], twiddles->distance_2[1]);
        const int32x4x4_t pairs = {
            {(int32x4_t)v[0], (int32x4_t)v[1], (int32x4_t)v[2], (int32x4_t)v[3]}};
        vst4q_s32((int32_t *)r, pairs);
        r += BLOCK;
    }
}

/* Computes the inverse NTT in place, times 2^16. Takes coefficients in (-q, q), and leaves them at
 * most 20000 in size: every caller adds a little and reduces. The scaling is done in the fourth
 * layer, where it also serves as a reduction. */
void CLEAN(invntt)(int16_t r[KYBER_N]) {
    int16x8_t v[BLOCKS];
    int16_t *block = r;

    for (const block_twiddles *twiddles = inverse_inner; twiddles < inverse_inner + BLOCKS;
         twiddles++) {
        from_pairs(v, vld4q_s32((const int32_t *)block));
        gs_butterfly(&v[0], &v[1], twiddles->distance_2[0]);
        gs_butterfly(&v[2], &v[3], twiddles->distance_2[1]);
        gs_butterfly(&v[0], &v[2], twiddles->distance_4);
        gs_butterfly(&v[1], &v[3], twiddles->distance_4);
        v[0] = barrett_reduce(v[0]); /* Now all are at most 4006. */
        transpose(v);
        gs_butterfly(&v[0], &v[1], LANE(twiddles->whole, 1));
        gs_butterfly(&v[2], &v[3], LANE(twiddles->whole, 2));
        PQV8_UNROLL
        for (size_t i = 0; i < 2; i++) {
            gs_butterfly(&v[i], &v[i + 2], LANE(twiddles->whole, 0));
            v[i] = barrett_mul(v[i], LANE(twiddles->whole, 3)); /* From 16024 to 2479. */
        }
        store(block, v, 4, LANES);
        block += BLOCK;
    }

    const twiddle outer = in_registers(&inverse_outer);
    PQV8_UNROLL
    for (size_t column = 0; column < BLOCK; column += LANES) {
        load(v, r + column, BLOCKS, BLOCK);
        gs_butterfly(&v[0], &v[1], LANE(outer, 4));
        gs_butterfly(&v[2], &v[3], LANE(outer, 5));
        gs_butterfly(&v[4], &v[5], LANE(outer, 6));
        gs_butterfly(&v[6], &v[7], LANE(outer, 7));
        PQV8_UNROLL
        for (size_t i = 0; i < 2; i++) {
            gs_butterfly(&v[i], &v[i + 2], LANE(outer, 2));
            gs_butterfly(&v[i + 4], &v[i + 6], LANE(outer, 3));
        }
        PQV8_UNROLL
        for (size_t i = 0; i < 4; i++) {
            gs_butterfly(&v[i], &v[i + 4], LANE(outer, 1));
        }
        store(r + column, v, BLOCKS, BLOCK);
    }
}
