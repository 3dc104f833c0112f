/* PQClean's SHAKE and SHA-3 functions: one sponge, with a rate and a suffix for each name. */
#include "fips202.h"

#include <string.h>

#include "hashing_hooks.h"
#include "keccak.h"
#include "secret.h"

static inline void start(pqv8_sponge *sponge) {
    PQV8_HASHING_ENTER();
    memset(sponge, 0, sizeof *sponge);
    PQV8_HASHING_LEAVE();
}

static inline void absorb(pqv8_sponge *sponge, const uint8_t *in, size_t size, size_t rate) {
    PQV8_HASHING_ENTER();
    PQV8_COMMON(sponge_absorb)(sponge, in, size, rate);
    PQV8_HASHING_LEAVE();
}

static inline void finish(pqv8_sponge *sponge, size_t rate, uint8_t suffix) {
    PQV8_HASHING_ENTER();
    pqv8_sponge_finish(sponge, rate, suffix);
    PQV8_HASHING_LEAVE();
}

static inline void squeeze(uint8_t *out, size_t size, pqv8_sponge *sponge, size_t rate) {
    PQV8_HASHING_ENTER();
    PQV8_COMMON(sponge_squeeze)(out, size, sponge, rate);
    PQV8_HASHING_LEAVE();
}

static inline void copy(pqv8_sponge *dest, const pqv8_sponge *src) {
    PQV8_HASHING_ENTER();
    *dest = *src;
    PQV8_HASHING_LEAVE();
}

static inline void release(pqv8_sponge *sponge) {
    PQV8_HASHING_ENTER();
    pqv8_wipe(sponge, sizeof *sponge);
    PQV8_HASHING_LEAVE();
}

static inline void absorb_once(pqv8_sponge *sponge, const uint8_t *in, size_t size, size_t rate,
                               uint8_t suffix) {
    PQV8_HASHING_ENTER();
    memset(sponge, 0, sizeof *sponge);
    PQV8_COMMON(sponge_absorb)(sponge, in, size, rate);
    pqv8_sponge_finish(sponge, rate, suffix);
    PQV8_HASHING_LEAVE();
}

static void hash(uint8_t *out, size_t outlen, const uint8_t *in, size_t inlen, size_t rate,
                 uint8_t suffix) {
    PQV8_HASHING_ENTER();
    pqv8_sponge sponge = {{0}, 0};
    PQV8_COMMON(sponge_absorb)(&sponge, in, inlen, rate);
    pqv8_sponge_finish(&sponge, rate, suffix);
    PQV8_COMMON(sponge_squeeze)(out, outlen, &sponge, rate);
    pqv8_wipe(&sponge, sizeof sponge);
    PQV8_HASHING_LEAVE();
}

#define DEFINE_SHAKE(bits)                                                                         \
    void shake##bits(uint8_t *out, size_t outlen, const uint8_t *in, size_t inlen) {               \
        hash(out, outlen, in, inlen, SHAKE##bits##_RATE, PQV8_SHAKE_SUFFIX);                       \
    }                                                                                              \
    void shake##bits##_absorb(shake##bits##ctx *state, const uint8_t *in, size_t inlen) {          \
        absorb_once(&state->sponge, in, inlen, SHAKE##bits##_RATE, PQV8_SHAKE_SUFFIX);             \
    }                                                                                              \
    void shake##bits##_squeezeblocks(uint8_t *out, size_t nblocks, shake##bits##ctx *state) {      \
        squeeze(out, nblocks * SHAKE##bits##_RATE, &state->sponge, SHAKE##bits##_RATE);            \
    }                                                                                              \
    void shake##bits##_ctx_clone(shake##bits##ctx *dest, const shake##bits##ctx *src) {            \
        copy(&dest->sponge, &src->sponge);                                                         \
    }                                                                                              \
    void shake##bits##_ctx_release(shake##bits##ctx *state) {                                      \
        release(&state->sponge);                                                                   \
    }                                                                                              \
    void shake##bits##_inc_finalize(shake##bits##incctx *state) {                                  \
        finish(&state->sponge, SHAKE##bits##_RATE, PQV8_SHAKE_SUFFIX);                             \
    }                                                                                              \
    void shake##bits##_inc_squeeze(uint8_t *out, size_t outlen, shake##bits##incctx *state) {      \
        squeeze(out, outlen, &state->sponge, SHAKE##bits##_RATE);                                  \
    }                                                                                              \
    DEFINE_INCREMENTAL(shake##bits##_inc, shake##bits##incctx, SHAKE##bits##_RATE)

#define DEFINE_SHA3(bits)                                                                          \
    void sha3_##bits(uint8_t *out, const uint8_t *in, size_t inlen) {                              \
        hash(out, (bits) / 8, in, inlen, SHA3_##bits##_RATE, PQV8_SHA3_SUFFIX);                    \
    }                                                                                              \
    void sha3_##bits##_inc_finalize(uint8_t *out, sha3_##bits##incctx *state) {                    \
        finish(&state->sponge, SHA3_##bits##_RATE, PQV8_SHA3_SUFFIX);                              \
        squeeze(out, (bits) / 8, &state->sponge, SHA3_##bits##_RATE);                              \
        release(&state->sponge);                                                                   \
    }                                                                                              \
    DEFINE_INCREMENTAL(sha3_##bits##_inc, sha3_##bits##incctx, SHA3_##bits##_RATE)

/* NOLINTBEGIN(bugprone-macro-parentheses): `context` is a type. */
#define DEFINE_INCREMENTAL(prefix, context, rate)                                                  \
    void prefix##_init(context *state) {                                                           \
        start(&state->sponge);                                                                     \
    }                                                                                              \
    void prefix##_absorb(context *state, const uint8_t *in, size_t inlen) {                        \
        absorb(&state->sponge, in, inlen, rate);                                                   \
    }                                                                                              \
    void prefix##_ctx_clone(context *dest, const context *src) {                                   \
        copy(&dest->sponge, &src->sponge);                                                         \
    }                                                                                              \
    void prefix##_ctx_release(context *state) {                                                    \
        release(&state->sponge);                                                                   \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_SHAKE(128)
DEFINE_SHAKE(256)
DEFINE_SHA3(256)
DEFINE_SHA3(384)
DEFINE_SHA3(512)
