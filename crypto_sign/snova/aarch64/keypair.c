/* Key generation, one matrix at a time: F21 = T^T P11 + P21, then P22 = F21 T + T^T P12.
 * [Spec, Algorithm 6], and for an expanded key [Spec, Algorithm 7]. */
#include <string.h>

#include "coefficients.h"
#include "expanded_key.h"
#include "oil_space.h"

/* Toom-Cook multiplies by two columns at a time, so it does not pay for a T of three. */
#define BY_TOOM_COOK (SUITS_TOOM_COOK && SNOVA_O >= 4)

#include "product.h"
#include "secret.h"
#include "stream.h"
#include "wipe.h"

/* Columns of blocks are planes [k][u] with the lanes [t][EVEN(o)]: entry (t, u) of each block. */
#define OIL_BYTES BYTES(O)
#define PLANE_BYTES (L * OIL_BYTES)
#define PLANE_LANES (2 * PLANE_BYTES)
#define COLUMN_BYTES (L * PLANE_BYTES)

/* Only an expanded key needs F21 as rows of blocks. */
#define WIDEST_ROW (SNOVA_EXPANDED_KEY ? V : O)

/* Where o lanes would leave most of a transpose empty, runs of columns go side by side. */
#define RUNS PQV8_MAX(32 / EVEN(O), 1)
#define RUN_LENGTH(columns) EVEN(DIVIDE_UP(columns, RUNS))
#define RUN_BYTES(columns) (RUN_LENGTH(columns) * BLOCK / 2)
#define ENTRIES_PITCH (RUNS > 1 ? 32 : PITCH(O))
#define RUN_PITCH PITCH(RUN_LENGTH(WIDEST_ROW) * BLOCK)

typedef struct {
    ALIGNED uint8_t entries[PQV8_MAX(RUN_LENGTH(WIDEST_ROW) * BLOCK, 16)][ENTRIES_PITCH];
    uint8_t runs[TRANSPOSED_ROWS(RUNS * EVEN(O))][RUN_PITCH];
    uint8_t rows[TRANSPOSED_ROWS(O)][RUNS * RUN_PITCH];
} block_rows;

#if SNOVA_EXPANDED_KEY
#define BATCH PQV8_MIN(V, 32)

/* Rows of F12: as the lines [w][layer][u], and then as blocks. */
typedef struct {
    ALIGNED uint8_t lines[EVEN(O * LAYERS * L)][LINE_PITCH(32)];
    uint8_t rows[32][ROUND_UP(BYTES(O * BLOCK), 64)];
    uint8_t scratch[PQV8_MAX(TRANSPOSED_SCRATCH_BYTES(O, BATCH), 32 * L * PITCH(O * L))];
} f12_batch;
#endif

/* All secret. */
typedef struct {
    ALIGNED uint8_t tables[X_TABLES_BYTES(V, O)];
    union { /* Each member lives within one of the functions below. */
        struct {
            uint8_t rows[T_ROWS_BYTES];
            uint8_t scratch[X_SCRATCH_BYTES(V, O)];
        } t;
        struct {
            ALIGNED uint8_t lines[LINES_BYTES(PLANE_LANES, LEFT_PITCH)];
            ALIGNED uint8_t scratch[LEFT_SCRATCH_BYTES(V, O)];
        } left;
        ALIGNED uint8_t right_scratch[RIGHT_SCRATCH_BYTES(V, O, PLANE_LANES)];
        ALIGNED uint8_t stream_buffer[TAKE_BUFFER_BYTES];
        block_rows blocks;
#if SNOVA_EXPANDED_KEY
        f12_batch batch;
#endif
    } step;
    /* F21 in the vinegar columns, and T^T P12 in the oil ones. */
    ALIGNED uint8_t product[TRANSPOSED_ROWS(SPAN) * COLUMN_BYTES + SLACK];
    ALIGNED uint8_t p22[O * COLUMN_BYTES + 2 * SLACK];
} workspace;

/* Turns `count` columns of planes into o rows of whole blocks. */
PQV8_FORCE_INLINE void columns_to_rows(block_rows *out, const uint8_t *columns, size_t count) {
    const size_t runs = DIVIDE_UP(count, RUN_LENGTH(count));

    PQV8_NO_UNROLL
    for (size_t k = 0; k < count; k++) {
        const uint8_t *column = columns + k * COLUMN_BYTES;
        uint8_t *entries =
            out->entries[k % RUN_LENGTH(count) * BLOCK] + k / RUN_LENGTH(count) * OIL_BYTES;

        PQV8_OPT_BARRIER(column);
        PQV8_UNROLL
        for (size_t entry = 0; entry < BLOCK; entry++) {
            const size_t t = entry / L;
            const size_t u = entry % L;
            copy_row(entries + entry * ENTRIES_PITCH, column + u * PLANE_BYTES + t * OIL_BYTES,
                     OIL_BYTES);
        }
    }
    snova_transpose(RUNS > 1 ? (uint8_t *)out->runs : (uint8_t *)out->rows, RUN_PITCH,
                    (uint8_t *)out->entries, ENTRIES_PITCH, 2 * RUN_BYTES(count), runs * EVEN(O));
    if (RUNS == 1) {
        return;
    }
    PQV8_NO_UNROLL
    for (size_t w = 0; w < O; w++) {
        for (size_t run = 0; run < runs; run++) {
            copy_row(out->rows[w] + run * RUN_BYTES(count), out->runs[run * EVEN(O) + w],
                     RUN_BYTES(count));
        }
    }
}

/* Computes F21 and T^T P12, into work->product. */
static NOINLINE void multiply_left_by_t(workspace *work, const snova_matrix *p) {
    multiply_left(work->step.left.lines, work->tables, p, (const uint8_t *)&p->rows[OIL_START],
                  work->step.left.scratch,
                  lines_shape(V, O, SPAN, PLANE_LANES, EVEN(O), LEFT_PITCH));
    lines_to_columns(work->product, work->step.left.lines, SPAN, PLANE_LANES, LEFT_PITCH);
}

/* Computes P22 of matrix j, and writes it into pk. */
static NOINLINE void write_p22(uint8_t *pk, size_t j, workspace *work) {
    multiply_right(work->p22, work->tables, work->product, work->step.right_scratch,
                   columns_shape(V, O, PLANE_LANES));
    add_row(work->p22, work->product + OIL_START * COLUMN_BYTES, O * COLUMN_BYTES);
    columns_to_rows(&work->step.blocks, work->p22, O);
    store_rows(pk + SNOVA_PUBLIC_SEED_BYTES, j * O * O * BLOCK, (uint8_t *)work->step.blocks.rows,
               sizeof work->step.blocks.rows[0], O, O * BLOCK);
}

#if SNOVA_EXPANDED_KEY

/* Turns the lines of (P11 T)^T into `count` rows of blocks of P11 T. */
PQV8_FORCE_INLINE void lines_to_rows(f12_batch *batch, size_t count) {
    if (LAYERS > 1) {
        snova_transpose((uint8_t *)batch->rows, sizeof batch->rows[0], (uint8_t *)batch->lines,
                        sizeof batch->lines[0], EVEN(O * BLOCK), count);
        return;
    }
    /* At rank 4, t is in the lanes. The transpose gives rows [i][t] of halfwords [w], and ST4 puts
     * each block's four together. */
    snova_transpose(batch->scratch, PITCH(O * L), (uint8_t *)batch->lines, sizeof batch->lines[0],
                    O * L, count * L);
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; at < PITCH(O * L); at += 16) {
            uint16x8x4_t halfwords;

            PQV8_UNROLL
            for (size_t t = 0; t < 4; t++) {
                halfwords.val[t] = vreinterpretq_u16_u8(
                    vld1q_u8(batch->scratch + (i * L + t) * PITCH(O * L) + at));
            }
            vst4q_u16((uint16_t *)(void *)(batch->rows[i] + 4 * at), halfwords);
        }
    }
}

/* Writes `count` rows of F12 = P11 T + P12 into the key, from row `first` on. */
PQV8_FORCE_INLINE void write_f12_rows(uint8_t *body, size_t j, workspace *work,
                                      const snova_matrix *p, size_t first, size_t count) {
    f12_batch *batch = &work->step.batch;

    multiply_transposed((uint8_t *)batch->lines, work->tables, (const uint8_t *)&p->rows[first],
                        batch->scratch,
                        (product_shape){.rows = V,
                                        .columns = O,
                                        .length = count,
                                        .w_stride = LAYERS * L * sizeof batch->lines[0],
                                        .layer_stride = L * sizeof batch->lines[0],
                                        .c_stride = sizeof batch->lines[0]});
    lines_to_rows(batch, count);
    PQV8_NO_UNROLL
    for (size_t i = 0; i < count; i++) {
        add_row(batch->rows[i], p->rows[first + i] + OIL_BYTE, BYTES(O * BLOCK));
    }
    snova_esk_write_narrow(body, ESK_F12(j) + first * O * BLOCK, (uint8_t *)batch->rows,
                           sizeof batch->rows[0], count);
}

/* Writes F11, F12 and F21 of matrix j into the key. */
static NOINLINE void write_central_map(uint8_t *body, size_t j, workspace *work,
                                       const snova_matrix *p) {
    snova_esk_write_wide(body, ESK_F11(j), (const uint8_t *)p, ROW_PITCH, V);
    PQV8_NO_UNROLL
    for (size_t first = 0; first + BATCH <= V; first += BATCH) {
        write_f12_rows(body, j, work, p, first, BATCH);
    }
    if (V % BATCH > 0) {
        write_f12_rows(body, j, work, p, V - V % BATCH, V % BATCH);
    }
    columns_to_rows(&work->step.blocks, work->product, V);
    snova_esk_write_wide(body, ESK_F21(j), (uint8_t *)work->step.blocks.rows,
                         sizeof work->step.blocks.rows[0], O);
}

static NOINLINE void write_coefficients(uint8_t *body, const snova_stream *stream) {
    snova_coefficients storage;
    snova_coefficients_to_esk(body, snova_coefficients_from_stream(&storage, stream));
}

#endif

NOINLINE void snova_multiply_by_t(uint8_t *pk, uint8_t *sk, const snova_oil_space *t,
                                  snova_matrices *matrices, snova_depth *depth) {
    CACHE_ALIGNED workspace work;
    CACHE_ALIGNED snova_matrix p;

    snova_note_depth(depth, 0);
    snova_oil_space_to_rows(work.step.t.rows, t, depth);
    make_x_tables(work.tables, work.step.t.rows, V, O, work.step.t.scratch);
    /* P's last rows are added to T^T P, and `read` leaves their oil columns alone. */
    memset(&p.rows[OIL_START], 0, O * ROW_PITCH);
    for (size_t j = 0; j < M1; j++) {
        matrices->read(&p, matrices, j, work.step.stream_buffer);
        multiply_left_by_t(&work, &p);
        write_p22(pk, j, &work);
#if SNOVA_EXPANDED_KEY
        write_central_map(sk, j, &work, &p);
#else
        (void)sk;
#endif
    }
}

/* Does the work of snova_keypair, in a frame that its caller burns. */
static NOINLINE void make_keys(uint8_t *pk, uint8_t *sk, const uint8_t *seeds, snova_depth *depth) {
    snova_oil_space t;
    snova_stream stream;
    snova_streamed streamed;

    snova_stream_init(&stream, seeds);
    snova_oil_space_from_seed(&t, seeds + SNOVA_PUBLIC_SEED_BYTES);
#if SNOVA_EXPANDED_KEY
    write_coefficients(sk, &stream);
    snova_oil_space_to_esk(sk, &t);
#endif
    memcpy(pk, seeds, SNOVA_PUBLIC_SEED_BYTES);
    snova_streamed_start(&streamed, &stream);
    snova_multiply_by_t(pk, sk, &t, &streamed.matrices, depth);
}

void snova_keypair(uint8_t *pk, uint8_t *sk, const uint8_t seeds[SNOVA_SEEDS_BYTES]) {
    snova_depth depth = SNOVA_NO_DEPTH;

    make_keys(pk, sk, seeds, &depth);
    snova_burn(depth, BURN_MARGIN);
    /* The finished P22 is the public key. */
    PQV8_DECLASSIFY(pk, SNOVA_PK_BYTES);
}
