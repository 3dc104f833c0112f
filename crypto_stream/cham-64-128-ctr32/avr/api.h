/* CHAM-64/128 with a 32-bit counter. cham.h declares and describes the functions. */
#ifndef PQV8_CHAM_64_128_CTR32_AVR_API_H
#define PQV8_CHAM_64_128_CTR32_AVR_API_H

#define CRYPTO_KEYBYTES 16
#define CRYPTO_NONCEBYTES 8
#define CRYPTO_COUNTERBYTES 4
#define CRYPTO_CONTEXTBYTES 49
#define CRYPTO_FIXEDCONTEXTBYTES 17

#define CHAM_ROUNDS 88
#define CHAM_NAMESPACE(name) pqv8_cham_64_128_ctr32_avr_##name

#include "cham.h"

#endif
