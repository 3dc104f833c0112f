/* Prepared keys that hold the expanded keys of keys.h, packed. Any bytes unpack to elements of F16,
 * so a damaged key is merely a wrong one. */
#include "preimage.h"
#include "prepared.h"
#include "public_map.h"

_Static_assert(SNOVA_PPK_BODY_BYTES == SNOVA_PACKED_BYTES(sizeof(public_map)) &&
                   SNOVA_PSK_BODY_BYTES == SNOVA_PACKED_BYTES(sizeof(snova_signing_key)),
               "api.h disagrees with keys.h");

void snova_prepare_pk(uint8_t *ppk, const uint8_t *pk) {
    public_map map;

    load_public_map(&map, pk);
    snova_pack(ppk, &map, sizeof map);
}

int snova_verify_prepared(const uint8_t *packed_u, const uint8_t *ppk, const uint8_t *target) {
    public_map map;

    snova_unpack(&map, ppk, 0, sizeof map);
    return check_preimage(&map, packed_u, target);
}

/* Does the work of snova_prepare_sk, in a frame that its caller burns. */
static SNOVA_NOINLINE void prepare(uint8_t *psk, const uint8_t *sk, snova_depth *depth) {
    snova_signing_key key;

    snova_load_key(&key, sk, depth);
    snova_pack(psk, &key, sizeof key);
}

void snova_prepare_sk(uint8_t *psk, const uint8_t *sk) {
    snova_depth depth = SNOVA_NO_DEPTH;

    prepare(psk, sk, &depth);
    snova_burn(depth, SNOVA_BURN_MARGIN);
}

/* Does the work of snova_sign_prepared, in a frame that its caller burns. */
static SNOVA_NOINLINE int sign(uint8_t *packed_u, const uint8_t *psk, const uint8_t *target,
                               const uint8_t *digest, const uint8_t *salt, snova_depth *depth) {
    snova_signing_key key;

    snova_unpack(&key, psk, 0, sizeof key);
    return snova_find_preimage(packed_u, &key, SNOVA_SK_SECRET_SEED(SNOVA_PSK_SK(psk)), target,
                               digest, salt, depth);
}

int snova_sign_prepared(uint8_t *packed_u, const uint8_t *psk, const uint8_t *target,
                        const uint8_t digest[SNOVA_DIGEST_BYTES],
                        const uint8_t salt[SNOVA_SALT_BYTES]) {
    snova_depth depth = SNOVA_NO_DEPTH;
    const int status = sign(packed_u, psk, target, digest, salt, &depth);

    snova_burn(depth, SNOVA_BURN_MARGIN);
    return status;
}
