/* CHAM in counter mode: the API of every set. Include api.h, which gives the sizes and the names.
 *
 * The cipher is that of Roh et al., "Revised Version of Block Cipher CHAM", ICISC 2019, with
 * little-endian words. n is the first block. Its first CRYPTO_COUNTERBYTES are a little-endian
 * counter, which goes up by one for each block and never wraps, and the rest is the nonce.
 *
 * No block may be encrypted twice under one key. Nothing here detects a changed ciphertext.
 *
 * Buffers may have any alignment. c may equal m, and otherwise the two must not overlap. A context
 * overlaps no other argument. Keys, messages and contexts are secret; n and lengths are public. */
#ifndef CHAM_H
#define CHAM_H

#define crypto_stream CHAM_NAMESPACE(crypto_stream)
#define crypto_stream_xor CHAM_NAMESPACE(crypto_stream_xor)
#define crypto_stream_set_key CHAM_NAMESPACE(crypto_stream_set_key)
#define crypto_stream_set_nonce CHAM_NAMESPACE(crypto_stream_set_nonce)
#define crypto_stream_xor_context CHAM_NAMESPACE(crypto_stream_xor_context)
#define crypto_stream_block CHAM_NAMESPACE(crypto_stream_block)
#ifdef CRYPTO_FIXEDCONTEXTBYTES
#define crypto_stream_fixed_set_nonce CHAM_NAMESPACE(crypto_stream_fixed_set_nonce)
#define crypto_stream_fixed_xor CHAM_NAMESPACE(crypto_stream_fixed_xor)
#define crypto_stream_fixed_block CHAM_NAMESPACE(crypto_stream_fixed_block)
#endif

#define CHAM_BLOCK_BYTES CRYPTO_NONCEBYTES
#define CHAM_WORD_BYTES (CHAM_BLOCK_BYTES / 4)
#define CHAM_KEY_WORDS (CRYPTO_KEYBYTES / CHAM_WORD_BYTES)
#define CHAM_ROUND_KEYS (2 * CHAM_KEY_WORDS)

#ifndef __ASSEMBLER__
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Write the keystream, or m XOR the keystream, and return 0. They return -1 and write nothing if
 * the counter would wrap or the length exceeds SIZE_MAX. The counter's last value may be used. */
int crypto_stream(unsigned char *c, unsigned long long clen, const unsigned char *n,
                  const unsigned char *k);
int crypto_stream_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                      const unsigned char *n, const unsigned char *k);

/* A context is CRYPTO_CONTEXTBYTES of the caller's memory. It is as secret as the key, so wipe it
 * after use. It is no storage format: it differs between implementations. */

/* Expands the key and cancels any nonce. Returns 0. */
int crypto_stream_set_key(uint8_t *ctx, const uint8_t *k);

/* Starts a keystream at the block n, in a context that has a key. Returns 0. */
int crypto_stream_set_nonce(uint8_t *ctx, const uint8_t *n);

/* Writes m XOR the keystream, advances the counter by every block that it began, and returns 0. So
 * the rest of a partial block is dropped.
 *
 * It returns -1 and changes neither c nor the context if the counter would wrap. So it does, even
 * for no bytes, once the last block has been used, and while the key has no nonce. */
int crypto_stream_xor_context(uint8_t *c, const uint8_t *m, size_t mlen, uint8_t *ctx);

/* Writes the CRYPTO_NONCEBYTES of keystream at the counter, which stays as it is, and returns 0.
 *
 * It checks nothing. Without a nonce the bytes mean nothing, and once the last block has been used
 * they are those of counter 0, which may have been used before. */
int crypto_stream_block(uint8_t *out, const uint8_t *ctx);

#ifdef CRYPTO_FIXEDCONTEXTBYTES
/* The same under the key of fixed_key.h, which is part of the code. Their context has
 * CRYPTO_FIXEDCONTEXTBYTES, and is secret too. One that is all zero has no nonce. */
int crypto_stream_fixed_set_nonce(uint8_t *ctx, const uint8_t *n);
int crypto_stream_fixed_xor(uint8_t *c, const uint8_t *m, size_t mlen, uint8_t *ctx);
int crypto_stream_fixed_block(uint8_t *out, const uint8_t *ctx);
#endif

#ifdef __cplusplus
}
#endif
#endif

#endif
