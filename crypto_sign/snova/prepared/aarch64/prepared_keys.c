/* Makes prepared keys, one matrix at a time.
 *
 * Each matrix is first written out as a plain one over F16, with the rows [i][t] and the lanes
 * [k][u]. Such rows are the planes of coordinates that multiply_right and `evaluate` take, and
 * snova_transpose gives the transposed matrix in the same form. */
#include <string.h>

#include "evaluated.h"
#include "public_map.h"
#include "signing_key.h"
#include "stream.h"
#include "wipe.h"

_Static_assert(SNOVA_PPK_BODY_BYTES == VALUES_BYTES(P_LENGTH, P_LENGTH) &&
                   SNOVA_PSK_BODY_BYTES == VALUES_BYTES(V, F_LENGTH) + sizeof(snova_oil_space),
               "api.h disagrees with evaluated.h");

#define PLAIN_PITCH PITCH(SPAN *L)

/* Writes the first `rows` rows of blocks of P as a plain matrix. It may write 3 bytes past the end
 * of each row, in rising order. */
PQV8_FORCE_INLINE void write_plain(uint8_t *plain, size_t pitch, const snova_matrix *p,
                                   size_t rows) {
    PQV8_NO_UNROLL
    for (size_t i = 0; i < rows; i++, plain += L * pitch) {
#if SNOVA_L == 4
        for (size_t at = 0; at < PLAIN_PITCH; at += 16) {
            vector coordinates[L];

            load_blocks(coordinates, (const uint8_t *)p + i * ROW_PITCH + at * L);
            PQV8_UNROLL
            for (size_t t = 0; t < L; t++) {
                vst1q_u8(plain + t * pitch + at, coordinates[t]);
            }
        }
#else
        /* Two blocks are 25 bytes, and give 5 to each row. */
        PQV8_UNROLL
        for (size_t t = 0; t < L; t++) {
            PQV8_NO_UNROLL
            for (size_t pair = 0; pair < SPAN / 2; pair++) {
                uint64_t joined = 0;

                PQV8_UNROLL
                for (size_t second = 0; second < 2; second++) {
                    const size_t nibble = second * BLOCK + t * L;
                    uint32_t word;

                    memcpy(&word, (const uint8_t *)p + i * ROW_PITCH + pair * BLOCK + nibble / 2,
                           sizeof word);
                    joined |= (uint64_t)(word >> 4 * (nibble % 2) & 0xfffff) << 20 * second;
                }
                memcpy(plain + t * pitch + pair * L, &joined, sizeof joined);
            }
        }
#endif
    }
}

/* A matrix that is to be evaluated has a vector of room before and after each of its rows. */
#define SPACED_PITCH(length) (PITCH((length) * L) + 16)
#define SPACED_BYTES(rows, length) (16 + TRANSPOSED_ROWS((rows) * L) * SPACED_PITCH(length))

/* Adds the values of matrix j to the key, which starts as zeros. The matrix is `spaced + 16`. Where
 * it shares a vector with its neighbour in the group, zeros around its rows leave those lanes as
 * they are. */
PQV8_FORCE_INLINE void add_values(uint8_t *key, size_t j, uint8_t *spaced, size_t rows,
                                  size_t length) {
    const size_t group = j / GROUP;
    const size_t bytes = ROW_OF(GROUP_SIZE(group), length);
    const size_t first = j % GROUP * MEMBER_BYTES(length);
    const size_t pitch = SPACED_PITCH(length);

    PQV8_NO_UNROLL
    for (size_t row = 0; row < rows * L; row++) {
        vst1q_u8(spaced + row * pitch, vdupq_n_u8(0));
        vst1q_u8(spaced + row * pitch + 16 + MEMBER_BYTES(length), vdupq_n_u8(0));
    }
    PQV8_NO_UNROLL
    for (size_t at = first / 16 * 16; at < first + MEMBER_BYTES(length); at += 16) {
        const size_t strip = at / KEY_STRIP * KEY_STRIP;
        const size_t width = PQV8_MIN(bytes - strip, KEY_STRIP);
        uint8_t *values =
            key + group * GROUP_VALUES_BYTES(rows, length) + strip * rows + (at - strip);

        PQV8_NO_UNROLL
        for (size_t i = 0; i < rows; i++, values += width) {
            vector coordinates[L];
            vector at_points[POINTS];

            load_vectors(coordinates, spaced + i * L * pitch + (16 + at - first), pitch, L);
            apply_matrix(at_points, coordinates, (const uint8_t *)toom_evaluation, POINTS, L);
            PQV8_UNROLL
            for (size_t point = 0; point < POINTS; point++) {
                uint8_t *value = values + point * rows * bytes;

                vst1q_u8(value, vld1q_u8(value) ^ at_points[point]);
            }
        }
    }
}

/* A matrix P as it comes from the stream. write_plain reads a little past its end. */
typedef struct {
    snova_matrix p;
    ALIGNED uint8_t buffer[TAKE_BUFFER_BYTES];
} expansion;

void snova_prepare_pk(uint8_t *ppk, const uint8_t *pk) {
    /* From zeros, so that no padding carries the stack's old contents into the key. */
    expansion drawn = {0};
    ALIGNED uint8_t spaced[SPACED_BYTES(P_LENGTH, P_LENGTH)];
    snova_stream stream;
    snova_expander expander;

    memset(ppk, 0, SNOVA_PPK_BODY_BYTES);
    snova_stream_init(&stream, pk);
    snova_expander_start(&expander, &stream);
    PQV8_NO_UNROLL
    for (size_t j = 0; j < M1; j++) {
        snova_expand_matrix(&drawn.p, &expander, drawn.buffer);
        load_p22(&drawn.p, pk, j);
        write_plain(spaced + 16, SPACED_PITCH(P_LENGTH), &drawn.p, P_LENGTH);
        add_values(ppk, j, spaced, P_LENGTH, P_LENGTH);
    }
}

/* All secret. In each union the first member is dead before the second is written. */
typedef struct {
    ALIGNED uint8_t t_tables[X_TABLES_BYTES(V, O)];
    union {
        expansion drawn;
        /* P^T, which becomes the rows of F11^T, F12^T and F21. */
        uint8_t transposed[TRANSPOSED_ROWS(F_LENGTH * L)][PLAIN_PITCH];
    };
    union {
        ALIGNED uint8_t plain[P_LENGTH * L + 1][PLAIN_PITCH];
        uint8_t spaced[SPACED_BYTES(V, F_LENGTH)];
    };
    ALIGNED uint8_t product[PQV8_MAX(O * L * PLAIN_PITCH, T_ROWS_BYTES)];
    ALIGNED uint8_t
        scratch[PQV8_MAX(X_SCRATCH_BYTES(V, O), RIGHT_SCRATCH_BYTES(V, O, 2 * PLAIN_PITCH))];
} workspace;

/* Adds T^T times a plain matrix's vinegar rows to its oil rows. That turns P21 into F21, and in P^T
 * it turns P12^T into F12^T. */
static NOINLINE void add_t_times_vinegar_rows(uint8_t *plain, workspace *work) {
    multiply_right(work->product, work->t_tables, plain, work->scratch,
                   columns_shape(V, O, 2 * PLAIN_PITCH));
    add_row(plain + OIL_START * L * PLAIN_PITCH, work->product, O * L * PLAIN_PITCH);
}

/* Writes the values of [F11 F12 F21^T]. [Spec, Algorithm 7] */
static NOINLINE void write_central_map(uint8_t *psk, const snova_signing_key *key,
                                       snova_depth *depth) {
    CACHE_ALIGNED workspace work;
    snova_expander expander;

    snova_note_depth(depth, 0);
    memset(&work, 0, sizeof work);
    memset(psk, 0, VALUES_BYTES(V, F_LENGTH));
    snova_oil_space_to_rows(work.product, &key->t, depth);
    make_x_tables(work.t_tables, work.product, V, O, work.scratch);
    snova_expander_start(&expander, &key->stream);
    PQV8_NO_UNROLL
    for (size_t j = 0; j < M1; j++) {
        snova_expand_matrix(&work.drawn.p, &expander, work.drawn.buffer);
        write_plain((uint8_t *)work.plain, PLAIN_PITCH, &work.drawn.p, P_LENGTH);
        snova_transpose((uint8_t *)work.transposed, PLAIN_PITCH, (uint8_t *)work.plain, PLAIN_PITCH,
                        OIL_START * L, P_LENGTH * L);
        add_t_times_vinegar_rows((uint8_t *)work.transposed, &work);
        add_t_times_vinegar_rows((uint8_t *)work.plain, &work);
        memcpy(&work.transposed[P_LENGTH * L], &work.plain[OIL_START * L], O * L * PLAIN_PITCH);
        snova_transpose(work.spaced + 16, SPACED_PITCH(F_LENGTH), (uint8_t *)work.transposed,
                        PLAIN_PITCH, F_LENGTH * L, V * L);
        add_values(psk, j, work.spaced, V, F_LENGTH);
    }
}

/* Writes T, with zeros in the lanes that pad its planes. */
static void write_t(uint8_t *out, const snova_oil_space *t) {
    memset(out, 0, sizeof *t);
    PQV8_NO_UNROLL
    for (size_t plane = 0; plane < O * L; plane++, out += PITCH(V)) {
        memcpy(out, t->planes[plane / L][plane % L], BYTES(V));
        out[BYTES(V) - 1] &= V % 2 == 1 ? 0x0f : 0xff;
    }
}

/* Does the work of snova_prepare_sk, in a frame that its caller burns. */
static NOINLINE void prepare(uint8_t *psk, const uint8_t *sk, snova_depth *depth) {
    snova_signing_key key;

    snova_signing_key_open(&key, sk);
    write_central_map(psk, &key, depth);
    write_t(PSK_T(psk), &key.t);
}

void snova_prepare_sk(uint8_t *psk, const uint8_t *sk) {
    snova_depth depth = SNOVA_NO_DEPTH;

    prepare(psk, sk, &depth);
    snova_burn(depth, BURN_MARGIN);
}
