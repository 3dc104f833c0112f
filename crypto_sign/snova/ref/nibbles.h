/* Between packed nibbles and one element per byte. The elements may be any object that is made of
 * gf16 alone, such as an array of blocks; count is then its size. */
#ifndef SNOVA_NIBBLES_H
#define SNOVA_NIBBLES_H

#include "snova.h"

/* Reads count nibbles, of which the first is nibble number first of packed. */
#define snova_unpack SNOVA_NAMESPACE(unpack)
void snova_unpack(void *elements, const uint8_t *packed, size_t first, size_t count);

/* Packs count elements, two to a byte. After an odd count, the spare nibble is zero. */
#define snova_pack SNOVA_NAMESPACE(pack)
void snova_pack(uint8_t *packed, const void *elements, size_t count);

/* Packs as an expanded key does: byte k holds elements k and k + count / 2. count is even. */
#define snova_pack_halves SNOVA_NAMESPACE(pack_halves)
void snova_pack_halves(uint8_t *packed, const void *elements, size_t count);

/* Undoes snova_pack_halves. */
#define snova_unpack_halves SNOVA_NAMESPACE(unpack_halves)
void snova_unpack_halves(void *elements, const uint8_t *packed, size_t count);

#endif
