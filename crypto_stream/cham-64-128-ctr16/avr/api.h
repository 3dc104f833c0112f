/* CHAM-64/128 with a 16-bit counter. cham.h declares and describes the functions. */
#ifndef PQV8_CHAM_64_128_CTR16_AVR_API_H
#define PQV8_CHAM_64_128_CTR16_AVR_API_H

#define CRYPTO_KEYBYTES 16
#define CRYPTO_NONCEBYTES 8
#define CRYPTO_COUNTERBYTES 2
#define CRYPTO_CONTEXTBYTES 45
#define CRYPTO_FIXEDCONTEXTBYTES 13

#define CHAM_ROUNDS 88
#define CHAM_NAMESPACE(name) pqv8_cham_64_128_ctr16_avr_##name

#include "cham.h"

#endif
