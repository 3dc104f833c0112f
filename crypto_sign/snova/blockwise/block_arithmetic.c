/* Replaces the block arithmetic of ref's matrix.c. */
#include "block_register.h"

static inline void add_reduced(gf16 *sum, uint8x16_t products) {
    store_block(sum, load_block(sum) ^ reduce(products));
}

void snova_block_mul_add(gf16 *restrict sum, const gf16 *a, const gf16 *b) {
    add_reduced(sum, product(load_block(a), load_block(b)));
}

void snova_block_dot_add(snova_block *sum, const snova_block *a, size_t a_step,
                         const snova_block *b, size_t b_step, size_t count) {
    uint8x16_t products = vdupq_n_u8(0);
    size_t k = 0;

#if SNOVA_L == 2
    /* Along two rows, as in signing and verification, the sum is tiled. */
    if (a_step == 1 && b_step == 1) {
        for (; k + TILE <= count; k += TILE) {
            products ^= product(load_tile(&a[k]), load_tile(&b[k]));
        }
        products ^= vextq_u8(products, products, 8);
        products ^= vextq_u8(products, products, 4);
    }
#endif
    for (; k < count; k++) {
        products ^= product(load_block(a[k * a_step].e), load_block(b[k * b_step].e));
    }
    add_reduced(sum->e, products);
}

void snova_transpose(snova_tall *out, const snova_wide *in) {
    store_block(out->e, transposed(load_block(in->e)));
}
