/* TinyJAMBU-256, version 2. tinyjambu.h describes the functions. */
#ifndef PQV8_TINYJAMBU_256_REF_API_H
#define PQV8_TINYJAMBU_256_REF_API_H

#define CRYPTO_KEYBYTES 32
#define CRYPTO_NSECBYTES 0
#define CRYPTO_NPUBBYTES 12
#define CRYPTO_ABYTES 8
#define CRYPTO_NOOVERLAP 1
#define CRYPTO_KEYCACHEBYTES 48
#define CRYPTO_PREFIXBYTES 8
#define CRYPTO_PREFIXCACHEBYTES 48

#define TINYJAMBU_NAMESPACE(name) pqv8_tinyjambu_256_ref_##name

#include "tinyjambu.h"

#endif
