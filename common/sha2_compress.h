/* Private: the SHA-2 compression functions, over any number of whole blocks. */
#ifndef PQV8_SHA2_COMPRESS_H
#define PQV8_SHA2_COMPRESS_H

#include <stddef.h>
#include <stdint.h>

#include "pqv8_config.h"

#define PQV8_SHA256_BLOCK_BYTES 64
#define PQV8_SHA512_BLOCK_BYTES 128

void PQV8_COMMON(sha256_compress)(uint32_t words[8], const uint8_t *in, size_t blocks);
void PQV8_COMMON(sha512_compress)(uint64_t words[8], const uint8_t *in, size_t blocks);

#endif
