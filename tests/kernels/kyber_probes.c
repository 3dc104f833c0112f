/* Each of Kyber's kernels by itself, on secret inputs. The matrix is public, and has no probe. */
#include "cbd.h"
#include "clean_names.h"
#include "ntt.h"
#include "polyvec.h"
#include "pqv8_probe.h"

static polyvec a;
static polyvec b;
static uint8_t bytes[KYBER_POLYVECBYTES];

/* Coefficients in (-q, q), of either sign. */
static void make_secret(poly *p, size_t count) {
    pqv8_probe_secret(p, count * sizeof *p);
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < KYBER_N; i++) {
            p[k].coeffs[i] = (int16_t)(p[k].coeffs[i] * (KYBER_Q - 1) >> 15);
        }
    }
}

/* `count` polynomials of a and of b are secret. */
#define OF_POLYS(name, count, call)                                                                \
    static void name(void) {                                                                       \
        make_secret(a.vec, count);                                                                 \
        make_secret(b.vec, count);                                                                 \
        call;                                                                                      \
        pqv8_probe_keep(&a);                                                                       \
        pqv8_probe_keep(bytes);                                                                    \
    }

#define OF_BYTES(name, call)                                                                       \
    static void name(void) {                                                                       \
        pqv8_probe_secret(bytes, sizeof bytes);                                                    \
        call;                                                                                      \
        pqv8_probe_keep(&a);                                                                       \
    }

OF_POLYS(forward_ntt, 1, CLEAN(ntt)(a.vec[0].coeffs))
OF_POLYS(inverse_ntt, 1, CLEAN(invntt)(a.vec[0].coeffs))
OF_POLYS(reduce, 1, CLEAN(poly_reduce)(a.vec))
OF_POLYS(to_montgomery, 1, CLEAN(poly_tomont)(a.vec))
OF_POLYS(add, 1, CLEAN(poly_add)(a.vec, a.vec, b.vec))
OF_POLYS(subtract, 1, CLEAN(poly_sub)(a.vec, a.vec, b.vec))
OF_POLYS(to_bytes, 1, CLEAN(poly_tobytes)(bytes, a.vec))
OF_POLYS(to_message, 1, CLEAN(poly_tomsg)(bytes, a.vec))
OF_POLYS(compress_v, 1, CLEAN(poly_compress)(bytes, a.vec))
OF_POLYS(compress_u, KYBER_K, CLEAN(polyvec_compress)(bytes, &a))
OF_BYTES(noise_1, CLEAN(poly_cbd_eta1)(a.vec, bytes))
OF_BYTES(noise_2, CLEAN(poly_cbd_eta2)(a.vec, bytes))
OF_BYTES(from_bytes, CLEAN(poly_frombytes)(a.vec, bytes))
OF_BYTES(from_message, CLEAN(poly_frommsg)(a.vec, bytes))
OF_BYTES(decompress_v, CLEAN(poly_decompress)(a.vec, bytes))
OF_BYTES(decompress_u, CLEAN(polyvec_decompress)(&a, bytes))

static void inner_product(void) {
    poly r;

    make_secret(a.vec, KYBER_K);
    make_secret(b.vec, KYBER_K);
    CLEAN(polyvec_basemul_acc_montgomery)(&r, &a, &b);
    pqv8_probe_keep(&r);
}

PQV8_PROBES(PQV8_PROBE(forward_ntt), PQV8_PROBE(inverse_ntt), PQV8_PROBE(inner_product),
            PQV8_PROBE(reduce), PQV8_PROBE(to_montgomery), PQV8_PROBE(add), PQV8_PROBE(subtract),
            PQV8_PROBE(to_bytes), PQV8_PROBE(to_message), PQV8_PROBE(compress_v),
            PQV8_PROBE(compress_u), PQV8_PROBE(noise_1), PQV8_PROBE(noise_2),
            PQV8_PROBE(from_bytes), PQV8_PROBE(from_message), PQV8_PROBE(decompress_v),
            PQV8_PROBE(decompress_u));
