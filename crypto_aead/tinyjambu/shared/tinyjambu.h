/* The API of TinyJAMBU version 2, for C, C++ and assembly. Include a set's api.h, not this file.
 *
 * Each function returns 0, or -1 if it fails. No buffer needs alignment. The output may start where
 * the input starts, and overlaps nothing otherwise. An empty buffer may be a null pointer.
 *
 * Encryption writes the ciphertext and then the tag. A nonce must never repeat under one key.
 *
 * Decryption fails if the input is shorter than a tag, or is a forgery. For a forgery it zeroes the
 * output. Its time shows whether it failed, but not where the tag differs. */
#ifndef TINYJAMBU_H
#define TINYJAMBU_H

#define CRYPTO_STATEBYTES 16

#define crypto_aead_encrypt TINYJAMBU_NAMESPACE(crypto_aead_encrypt)
#define crypto_aead_decrypt TINYJAMBU_NAMESPACE(crypto_aead_decrypt)
#define crypto_aead_cache_key TINYJAMBU_NAMESPACE(crypto_aead_cache_key)
#define crypto_aead_encrypt_key_cache TINYJAMBU_NAMESPACE(crypto_aead_encrypt_key_cache)
#define crypto_aead_decrypt_key_cache TINYJAMBU_NAMESPACE(crypto_aead_decrypt_key_cache)
#define crypto_aead_cache_prefix TINYJAMBU_NAMESPACE(crypto_aead_cache_prefix)
#define crypto_aead_encrypt_prefix_cache TINYJAMBU_NAMESPACE(crypto_aead_encrypt_prefix_cache)
#define crypto_aead_decrypt_prefix_cache TINYJAMBU_NAMESPACE(crypto_aead_decrypt_prefix_cache)
#define crypto_aead_permute_short TINYJAMBU_NAMESPACE(crypto_aead_permute_short)
#define crypto_aead_permute_long TINYJAMBU_NAMESPACE(crypto_aead_permute_long)

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NIST's lightweight API. nsec is unused. Both fail if a length, with the tag where there is one,
 * exceeds SIZE_MAX. After a failure *clen or *mlen is 0. */
int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub,
                        const unsigned char *k);
int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub,
                        const unsigned char *k);

/* A cache holds the key and a part of the initialisation, and gives the same output as the
 * functions above. It is as secret as the key: wipe it after use. Once made it is only read. It is
 * no storage format, since it differs between implementations and nothing checks it.
 *
 * Encryption writes in_bytes + CRYPTO_ABYTES bytes. Decryption counts the tag in in_bytes.
 *
 * The key cache, of CRYPTO_KEYCACHEBYTES, saves the two permutations that precede the nonce. */
int crypto_aead_cache_key(uint8_t *cache, const uint8_t *k);
int crypto_aead_encrypt_key_cache(uint8_t *out, const uint8_t *in, size_t in_bytes,
                                  const uint8_t *ad, size_t ad_bytes, const uint8_t *npub,
                                  const uint8_t *cache);
int crypto_aead_decrypt_key_cache(uint8_t *out, const uint8_t *in, size_t in_bytes,
                                  const uint8_t *ad, size_t ad_bytes, const uint8_t *npub,
                                  const uint8_t *cache);

/* The prefix cache, of CRYPTO_PREFIXCACHEBYTES, fixes the nonce's first CRYPTO_PREFIXBYTES and
 * saves all four permutations of the initialisation. It may replace its key cache in place.
 * `suffix` is the nonce's last 4 bytes, and must never repeat under one key and prefix. */
int crypto_aead_cache_prefix(uint8_t *cache, const uint8_t *prefix, const uint8_t *key_cache);
int crypto_aead_encrypt_prefix_cache(uint8_t *out, const uint8_t *in, size_t in_bytes,
                                     const uint8_t *ad, size_t ad_bytes, const uint8_t *suffix,
                                     const uint8_t *cache);
int crypto_aead_decrypt_prefix_cache(uint8_t *out, const uint8_t *in, size_t in_bytes,
                                     const uint8_t *ad, size_t ad_bytes, const uint8_t *suffix,
                                     const uint8_t *cache);

/* The keyed permutations, for measurement: they are no secure ciphers by themselves. The short one
 * has 640 steps, and the long one 1024, 1152 or 1280. `state` has CRYPTO_STATEBYTES, and the
 * specification's s_i is bit i % 8 of its byte i / 8. */
int crypto_aead_permute_short(uint8_t *state, const uint8_t *key_cache);
int crypto_aead_permute_long(uint8_t *state, const uint8_t *key_cache);

#ifdef __cplusplus
}
#endif

#endif

#endif
