/* CHAM-128/256 with a 32-bit counter. cham.h declares and describes the functions. */
#ifndef PQV8_CHAM_128_256_CTR32_AVR_API_H
#define PQV8_CHAM_128_256_CTR32_AVR_API_H

#define CRYPTO_KEYBYTES 32
#define CRYPTO_NONCEBYTES 16
#define CRYPTO_COUNTERBYTES 4
#define CRYPTO_CONTEXTBYTES 89
#define CRYPTO_FIXEDCONTEXTBYTES 25

#define CHAM_ROUNDS 120
#define CHAM_NAMESPACE(name) pqv8_cham_128_256_ctr32_avr_##name

#include "cham.h"

#endif
