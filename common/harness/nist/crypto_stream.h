/* The functions of SUPERCOP's API for stream ciphers, which expect the framework to declare them.
 */
#ifndef PQV8_CRYPTO_STREAM_H
#define PQV8_CRYPTO_STREAM_H

#ifdef __cplusplus
extern "C" {
#endif

int crypto_stream(unsigned char *c, unsigned long long clen, const unsigned char *n,
                  const unsigned char *k);
int crypto_stream_xor(unsigned char *c, const unsigned char *m, unsigned long long mlen,
                      const unsigned char *n, const unsigned char *k);

#ifdef __cplusplus
}
#endif

#endif
