/* A stream cipher, as its adapter gives it to stream.c. */
#ifndef HARNESS_STREAM_H
#define HARNESS_STREAM_H

#include <stddef.h>
#include <stdint.h>

#include "../core/scheme.h"

/* A form of the cipher that keeps its counter, and what it has precomputed, in a context. */
struct stream_context_api {
    size_t bytes; /* 0 if the implementation lacks this form */
    int (*set_nonce)(uint8_t *context, const uint8_t *n);
    int (*xor_stream)(uint8_t *c, const uint8_t *m, size_t mlen, uint8_t *context);
    int (*block)(uint8_t *out, const uint8_t *context);
};

/* Every member is as wide as a pointer, so that simavr/ can read a chip's table word by word. */
struct stream_api {
    size_t key_bytes, nonce_bytes;
    /* Unless 0, the nonce is the first block, and starts with a little-endian counter so long. */
    size_t counter_bytes;
    int (*xor_stream)(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                      const unsigned char *n, const unsigned char *k);
    int (*keystream)(unsigned char *c, unsigned long long clen, const unsigned char *n,
                     const unsigned char *k); /* may be NULL */

    int (*set_key)(uint8_t *context, const uint8_t *k);
    struct stream_context_api context;
    const uint8_t *fixed_key; /* that the code of `fixed` holds */
    struct stream_context_api fixed;
};

extern const struct kind harness_stream_kind;

#endif
