/* Verification from the bytes of a public key. */
#include "public_map.h"

int snova_verify(const uint8_t *packed_u, const uint8_t *pk, const uint8_t *target) {
    public_map map;

    load_public_map(&map, pk);
    return check_preimage(&map, packed_u, target);
}
