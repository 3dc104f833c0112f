/* The primitives of common/, for the scheme `symmetric`. A number after a name is the bytes that it
 * hashes, or for a stream the bytes that it writes. */
#include "aes.h"
#include "aes_public_stream.h"
#include "aes_stream.h"
#include "fips202.h"
#include "keccak.h"
#include "pqv8_probe.h"
#include "sha2.h"
#include "shake_x4.h"

#define SEED_BYTES 32
#define LONG_BYTES 4096
#define BLOCKS (LONG_BYTES / AES128_STREAM_BLOCK_BYTES)

static uint8_t in[LONG_BYTES];
static uint8_t out[4][LONG_BYTES];

static void keccak_f1600(void) {
    static uint64_t lanes[PQV8_KECCAK_LANES];

    pqv8_probe_secret(lanes, sizeof lanes);
    PQV8_PROBE_TIME(lanes, PQV8_COMMON(keccak_permute)(lanes));
    pqv8_probe_output(lanes, sizeof lanes);
}

/* `call` reads so many bytes of `in`, and writes so many of `out`. */
#define FUNCTION(name, in_bytes, out_bytes, call)                                                  \
    static void name(void) {                                                                       \
        pqv8_probe_secret(in, in_bytes);                                                           \
        PQV8_PROBE_TIME(out, call);                                                                \
        pqv8_probe_output(out, out_bytes);                                                         \
    }

FUNCTION(shake128_stream_4096, SEED_BYTES, LONG_BYTES, shake128(out[0], LONG_BYTES, in, SEED_BYTES))
FUNCTION(shake128x4_stream_4x4096, 4 * sizeof(uint8_t[SEED_BYTES]), sizeof out,
         shake128x4(out[0], out[1], out[2], out[3], LONG_BYTES, in, in + 32, in + 64, in + 96,
                    SEED_BYTES))
FUNCTION(shake256_32, SEED_BYTES, 32, shake256(out[0], 32, in, SEED_BYTES))
FUNCTION(shake256_4096, LONG_BYTES, 32, shake256(out[0], 32, in, LONG_BYTES))
FUNCTION(sha256_32, SEED_BYTES, 32, sha256(out[0], in, SEED_BYTES))
FUNCTION(sha256_4096, LONG_BYTES, 32, sha256(out[0], in, LONG_BYTES))
FUNCTION(sha512_32, SEED_BYTES, 64, sha512(out[0], in, SEED_BYTES))
FUNCTION(sha512_4096, LONG_BYTES, 64, sha512(out[0], in, LONG_BYTES))

/* `call` writes the stream of a context that `init` has made of the key, outside the interval. */
#define STREAM(name, fill, type, init, call)                                                       \
    static void name(void) {                                                                       \
        static type context;                                                                       \
        fill(in, 2 * sizeof(uint8_t[SEED_BYTES]));                                                 \
        init(&context, in);                                                                        \
        PQV8_PROBE_TIME(out, call);                                                                \
        pqv8_probe_output(out, LONG_BYTES);                                                        \
    }

STREAM(aes128_ctr_4096, pqv8_probe_secret, aes128ctx, aes128_ctr_keyexp,
       aes128_ctr(out[0], LONG_BYTES, in + SEED_BYTES, &context))
STREAM(aes256_ctr_4096, pqv8_probe_secret, aes256ctx, aes256_ctr_keyexp,
       aes256_ctr(out[0], LONG_BYTES, in + SEED_BYTES, &context))
STREAM(aes128_stream_4096, pqv8_probe_secret, aes128_stream, aes128_stream_init,
       aes128_stream_blocks(out[0], 0, BLOCKS, &context))

#if PQV8_PROBE_TIMED /* it has no secret */
STREAM(aes128_public_stream_4096, pqv8_probe_public, aes128_public_stream,
       aes128_public_stream_init, aes128_public_stream_blocks(out[0], 0, BLOCKS, &context))
#define PUBLIC_PROBES , PQV8_PROBE(aes128_public_stream_4096)
#else
#define PUBLIC_PROBES
#endif

PQV8_PROBES(PQV8_PROBE(keccak_f1600), PQV8_PROBE(shake128_stream_4096),
            PQV8_PROBE(shake128x4_stream_4x4096), PQV8_PROBE(shake256_32),
            PQV8_PROBE(shake256_4096), PQV8_PROBE(sha256_32), PQV8_PROBE(sha256_4096),
            PQV8_PROBE(sha512_32), PQV8_PROBE(sha512_4096), PQV8_PROBE(aes128_ctr_4096),
            PQV8_PROBE(aes256_ctr_4096), PQV8_PROBE(aes128_stream_4096) PUBLIC_PROBES);
