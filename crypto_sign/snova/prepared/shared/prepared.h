/* What an implementation provides for prepared keys. They begin with a body, whose form is the
 * implementation's own:
 *
 *     ppk = body || key hash        psk = body || sk
 *
 * A body lies at any alignment, and is only read once it is made. Whatever it holds, none of it may
 * take a function out of its buffers. */
#ifndef SNOVA_PREPARED_H
#define SNOVA_PREPARED_H

#include "api.h"
#include "snova.h"

#define SNOVA_PPK_BODY_BYTES (CRYPTO_PREPAREDPUBLICKEYBYTES - SNOVA_KEY_HASH_BYTES)
#define SNOVA_PSK_BODY_BYTES (CRYPTO_PREPAREDSECRETKEYBYTES - SNOVA_SK_BYTES)
#define SNOVA_PSK_SK(psk) ((psk) + SNOVA_PSK_BODY_BYTES)

_Static_assert(SNOVA_ROUND == 3, "prepared keys need fixed coefficients and a key hash");

/* These prepare a key, and write all of its body. The second leaves no secret on the stack. */
#define snova_prepare_pk SNOVA_NAMESPACE(prepare_pk)
void snova_prepare_pk(uint8_t *ppk, const uint8_t *pk);

#define snova_prepare_sk SNOVA_NAMESPACE(prepare_sk)
void snova_prepare_sk(uint8_t *psk, const uint8_t *sk);

/* These do what snova_sign and snova_verify do. */
#define snova_sign_prepared SNOVA_NAMESPACE(sign_prepared)
int snova_sign_prepared(uint8_t *packed_u, const uint8_t *psk, const uint8_t *target,
                        const uint8_t digest[SNOVA_DIGEST_BYTES],
                        const uint8_t salt[SNOVA_SALT_BYTES]);

#define snova_verify_prepared SNOVA_NAMESPACE(verify_prepared)
int snova_verify_prepared(const uint8_t *packed_u, const uint8_t *ppk, const uint8_t *target);

#endif
