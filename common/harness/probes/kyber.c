/* The kernels of Kyber and ML-KEM, for PQClean's clean and its variants. Each has clean's name. */
#ifndef CLEAN_PREFIX
#define CLEAN_PREFIX PQV8_API_PREFIX
#endif

#include "cbd.h"
#include "indcpa.h"
#include "kernels/clean_names.h"
#include "ntt.h"
#include "polyvec.h"
#include "pqv8_probe.h"

static polyvec a;
static polyvec b;
static polyvec r;
static uint8_t bytes[KYBER_POLYVECBYTES];

/* Draws coefficients of either sign, with magnitudes up to `bound`. */
static void draw(poly *p, size_t count, int32_t bound) {
    pqv8_probe_secret(p, count * sizeof *p);
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < KYBER_N; i++) {
            p[k].coeffs[i] = (int16_t)(p[k].coeffs[i] * bound >> 15);
        }
    }
}

/* Names the coefficients modulo q as the output, since implementations reduce them differently. */
static void output_mod_q(poly *p) {
    for (size_t i = 0; i < KYBER_N; i++) {
        const int64_t positive = p->coeffs[i] + 10 * KYBER_Q;
        const int64_t quotient = positive * ((1LL << 32) / KYBER_Q + 1) >> 32;
        p->coeffs[i] = (int16_t)(positive - quotient * KYBER_Q);
    }
    pqv8_probe_output(p, sizeof *p);
}

/* Repeated, these meet coefficients outside their range. Those wrap, and cost the same. */
#define IN_PLACE(name, operand)                                                                    \
    static void name(void) {                                                                       \
        draw(a.vec, 1, KYBER_Q - 1);                                                               \
        PQV8_PROBE_TIME(&a, CLEAN(name)(operand));                                                 \
        output_mod_q(a.vec);                                                                       \
    }

/* Of `count` polynomials on each side. */
#define BINARY(name, count, left, right)                                                           \
    static void name(void) {                                                                       \
        draw(a.vec, count, KYBER_Q - 1);                                                           \
        draw(b.vec, count, KYBER_Q - 1);                                                           \
        PQV8_PROBE_TIME(&r, CLEAN(name)(r.vec, left, right));                                      \
        output_mod_q(r.vec);                                                                       \
    }

/* From `count` polynomials to `size` bytes. They are centred, as clean's poly_reduce leaves them.
 */
#define ENCODER(name, count, operand, size)                                                        \
    static void name(void) {                                                                       \
        draw(a.vec, count, KYBER_Q / 2);                                                           \
        PQV8_PROBE_TIME(bytes, CLEAN(name)(bytes, operand));                                       \
        pqv8_probe_output(bytes, size);                                                            \
    }

/* From `size` bytes to `count` polynomials. */
#define DECODER(name, count, operand, size)                                                        \
    static void name(void) {                                                                       \
        pqv8_probe_secret(bytes, size);                                                            \
        PQV8_PROBE_TIME(&r, CLEAN(name)(operand, bytes));                                          \
        pqv8_probe_output(&r, (count) * sizeof(poly));                                             \
    }

IN_PLACE(ntt, a.vec[0].coeffs)
IN_PLACE(invntt, a.vec[0].coeffs)
IN_PLACE(poly_reduce, a.vec)
IN_PLACE(poly_tomont, a.vec)
BINARY(polyvec_basemul_acc_montgomery, KYBER_K, &a, &b)
BINARY(poly_add, 1, a.vec, b.vec)
BINARY(poly_sub, 1, a.vec, b.vec)
ENCODER(poly_tobytes, 1, a.vec, KYBER_POLYBYTES)
ENCODER(poly_tomsg, 1, a.vec, KYBER_INDCPA_MSGBYTES)
ENCODER(poly_compress, 1, a.vec, KYBER_POLYCOMPRESSEDBYTES)
ENCODER(polyvec_compress, KYBER_K, &a, KYBER_POLYVECCOMPRESSEDBYTES)
DECODER(poly_cbd_eta1, 1, r.vec, KYBER_N / 4 * KYBER_ETA1)
DECODER(poly_cbd_eta2, 1, r.vec, KYBER_N / 4 * KYBER_ETA2)
DECODER(poly_frombytes, 1, r.vec, KYBER_POLYBYTES)
DECODER(poly_frommsg, 1, r.vec, KYBER_INDCPA_MSGBYTES)
DECODER(poly_decompress, 1, r.vec, KYBER_POLYCOMPRESSEDBYTES)
DECODER(polyvec_decompress, KYBER_K, &r, KYBER_POLYVECCOMPRESSEDBYTES)

#if PQV8_PROBE_TIMED /* it has no secret */
static void gen_matrix(void) {
    static polyvec matrix[KYBER_K];

    pqv8_probe_public(bytes, KYBER_SYMBYTES);
    PQV8_PROBE_TIME(matrix, CLEAN(gen_matrix)(matrix, bytes, 0));
    pqv8_probe_output(matrix, sizeof matrix);
}
#define PUBLIC_PROBES , PQV8_PROBE(gen_matrix)
#else
#define PUBLIC_PROBES
#endif

PQV8_PROBES(PQV8_PROBE(ntt), PQV8_PROBE(invntt), PQV8_PROBE(polyvec_basemul_acc_montgomery),
            PQV8_PROBE(poly_reduce), PQV8_PROBE(poly_tomont), PQV8_PROBE(poly_add),
            PQV8_PROBE(poly_sub), PQV8_PROBE(poly_cbd_eta1), PQV8_PROBE(poly_cbd_eta2),
            PQV8_PROBE(poly_tobytes), PQV8_PROBE(poly_frombytes), PQV8_PROBE(poly_tomsg),
            PQV8_PROBE(poly_frommsg), PQV8_PROBE(poly_compress), PQV8_PROBE(poly_decompress),
            PQV8_PROBE(polyvec_compress), PQV8_PROBE(polyvec_decompress) PUBLIC_PROBES);
