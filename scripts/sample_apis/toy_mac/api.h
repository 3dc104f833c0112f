/* The API of the tests' toy MACs, with which their adapter is linted. */
#ifndef TOY_MAC_API_H
#define TOY_MAC_API_H

#include <stddef.h>
#include <stdint.h>

#define CRYPTO_KEYBYTES 24
#define CRYPTO_BYTES 12

int crypto_auth(uint8_t *tag, const uint8_t *m, size_t mlen, const uint8_t *key);
int crypto_auth_verify(const uint8_t *tag, const uint8_t *m, size_t mlen, const uint8_t *key);

#endif
