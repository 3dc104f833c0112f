/* The replaceable kernels of SNOVA's ref, for it and its variants. */
#include "pqv8_probe.h"
#include "term.h"

static snova_signing_key key;
static snova_seeded_map map;
static snova_stored_map stored;
static snova_term term;
static snova_wide variables[SNOVA_N];

/* Fills memory with elements of F16, one in each byte. */
static void draw(void (*fill)(void *, size_t), void *memory, size_t size) {
    fill(memory, size);
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)memory)[i] &= 0x0f;
    }
}

#define SECRET(object) draw(pqv8_probe_secret, &(object), sizeof(object))
#define PUBLIC(object) draw(pqv8_probe_public, &(object), sizeof(object))
#define OUTPUT(object) pqv8_probe_output(&(object), sizeof(object))

static void block_mul_add(void) {
    static snova_block x[3];

    SECRET(x);
    PQV8_PROBE_TIME(x, snova_block_mul_add(x[0].e, x[1].e, x[2].e));
    OUTPUT(x);
}

/* A row of v blocks by a column, as in the large sums. */
static void block_dot_add(void) {
    static snova_block sum, row[SNOVA_V];

    SECRET(sum);
    SECRET(row);
    SECRET(key.T);
    PQV8_PROBE_TIME(&sum,
                    snova_block_dot_add(&sum, row, 1, (snova_block *)key.T, SNOVA_O, SNOVA_V));
    OUTPUT(sum);
}

static void matrix_mul_add(void) {
    static snova_square x[3];

    SECRET(x);
    PQV8_PROBE_TIME(x, snova_matrix_mul_add(x[0].e, x[1].e, x[2].e, SNOVA_R, SNOVA_R, SNOVA_L));
    OUTPUT(x);
}

static void transpose_block(void) {
    static snova_tall out;

    SECRET(variables[0]);
    PQV8_PROBE_TIME(&out, snova_transpose(&out, variables));
    OUTPUT(out);
}

/* Draws the public map and T from seeds, since a kernel may rely on what is in F16[S]. */
static void draw_key(void) {
    uint8_t seeds[SNOVA_SEEDS_BYTES];

    pqv8_probe_public(seeds, SNOVA_PUBLIC_SEED_BYTES);
    pqv8_probe_secret(seeds + SNOVA_PUBLIC_SEED_BYTES, SNOVA_SECRET_SEED_BYTES);
    snova_expand_public(&map, seeds);
    snova_expand_secret(&key, seeds + SNOVA_PUBLIC_SEED_BYTES);
}

static void compute_f12(void) {
    draw_key();
    PQV8_PROBE_TIME(&key, snova_compute_f12(&key, &map));
    OUTPUT(key.F12);
}

static void compute_f21(void) {
    draw_key();
    PQV8_PROBE_TIME(&key, snova_compute_f21(&key, &map));
    OUTPUT(key.F21);
}

static void compute_p22(void) {
    draw_key();
    snova_compute_f12(&key, &map);
    PQV8_PROBE_TIME(&stored, snova_compute_p22(&stored, &key, &map));
    OUTPUT(stored);
}

/* Prepares the last term of the last equation, for `count` secret variables. */
static void prepare_last_term(size_t count) {
    snova_prepare_term(&term, &map.coefficients, SNOVA_O - 1, SNOVA_TERMS - 1, variables, count);
}

static void prepare_term(void) {
    draw_key();
    SECRET(variables);
    PQV8_PROBE_TIME(&term, prepare_last_term(SNOVA_V));
    pqv8_probe_output(term.L, SNOVA_V * sizeof *term.L);
    pqv8_probe_output(term.W, SNOVA_V * sizeof *term.W);
}

/* Draws such a term, and the central map that it takes. */
static void draw_term(size_t count) {
    draw_key();
    SECRET(variables);
    prepare_last_term(count);
    key.coefficients = map.coefficients;
    PUBLIC(key.F11[term.mix]);
    SECRET(key.F12[term.mix]);
    SECRET(key.F21[term.mix]);
}

static void add_vinegar_sum(void) {
    static snova_tall sum;

    draw_term(SNOVA_V);
    SECRET(sum);
    PQV8_PROBE_TIME(&sum, snova_add_vinegar_sum(&sum, &term, &key));
    OUTPUT(sum);
}

static void compute_c(void) {
    static snova_tall c[SNOVA_O];

    draw_term(SNOVA_V);
    PQV8_PROBE_TIME(c, snova_compute_c(c, &term, &key));
    OUTPUT(c);
}

static void compute_d(void) {
    static snova_block d[SNOVA_O];

    draw_term(SNOVA_V);
    PQV8_PROBE_TIME(d, snova_compute_d(d, &term, &key));
    OUTPUT(d);
}

#if PQV8_PROBE_TIMED

static void add_public_sum(void) {
    static snova_tall sum;

    draw_term(SNOVA_N);
    PUBLIC(stored);
    PUBLIC(sum);
    PQV8_PROBE_TIME(&sum, snova_add_public_sum(&sum, &term, &map, &stored));
    OUTPUT(sum);
}

#define PUBLIC_PROBES , PQV8_PROBE(add_public_sum)
#else
#define PUBLIC_PROBES
#endif

PQV8_PROBES(PQV8_PROBE(block_mul_add), PQV8_PROBE(block_dot_add), PQV8_PROBE(matrix_mul_add),
            PQV8_PROBE(transpose_block), PQV8_PROBE(compute_f12), PQV8_PROBE(compute_f21),
            PQV8_PROBE(compute_p22), PQV8_PROBE(prepare_term), PQV8_PROBE(add_vinegar_sum),
            PQV8_PROBE(compute_c), PQV8_PROBE(compute_d) PUBLIC_PROBES);
