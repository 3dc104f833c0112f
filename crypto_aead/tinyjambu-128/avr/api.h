/* TinyJAMBU-128, version 2. tinyjambu.h describes the functions. */
#ifndef PQV8_TINYJAMBU_128_AVR_API_H
#define PQV8_TINYJAMBU_128_AVR_API_H

#define CRYPTO_KEYBYTES 16
#define CRYPTO_NSECBYTES 0
#define CRYPTO_NPUBBYTES 12
#define CRYPTO_ABYTES 8
#define CRYPTO_NOOVERLAP 1
#define CRYPTO_KEYCACHEBYTES 32
#define CRYPTO_PREFIXBYTES 8
#define CRYPTO_PREFIXCACHEBYTES 32

#define TINYJAMBU_NAMESPACE(name) pqv8_tinyjambu_128_avr_##name

#include "tinyjambu.h"

#endif
