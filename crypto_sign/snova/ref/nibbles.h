/* Between packed nibbles and one element per byte. The elements may be any object that is made of
 * gf16 alone, such as an array of blocks; count is then its size. */
#ifndef SNOVA_NIBBLES_H
#define SNOVA_NIBBLES_H

#include "snova.h"

/* Reads count nibbles, of which the first is nibble number first of packed. */
#define snova_unpack SNOVA_NAMESPACE(unpack)
void snova_unpack(void *elements, const uint8_t *packed, size_t first, size_t count);

/* After an odd count, the spare nibble is zero. */
#define snova_pack SNOVA_NAMESPACE(pack)
void snova_pack(uint8_t *packed, const void *elements, size_t count);

/* The encoding of an expanded key: byte k holds elements k and k + count / 2. count is even. */
#define snova_fold SNOVA_NAMESPACE(fold)
void snova_fold(uint8_t *folded, const void *elements, size_t count);

#define snova_unfold SNOVA_NAMESPACE(unfold)
void snova_unfold(void *elements, const uint8_t *folded, size_t count);

#endif
