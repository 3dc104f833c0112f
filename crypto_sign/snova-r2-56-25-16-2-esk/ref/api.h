/* Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit. */
#ifndef PQV8_SNOVA_R2_56_25_16_2_ESK_REF_API_H
#define PQV8_SNOVA_R2_56_25_16_2_ESK_REF_API_H

#include <stddef.h>
#include <stdint.h>

#define PQV8_SNOVA_R2_56_25_16_2_ESK_REF_CRYPTO_ALGNAME "snova-r2-56-25-16-2-esk"
#define PQV8_SNOVA_R2_56_25_16_2_ESK_REF_CRYPTO_PUBLICKEYBYTES 31266
#define PQV8_SNOVA_R2_56_25_16_2_ESK_REF_CRYPTO_SECRETKEYBYTES 300848
#define PQV8_SNOVA_R2_56_25_16_2_ESK_REF_CRYPTO_BYTES 178

#ifdef __cplusplus
extern "C" {
#endif

/* Each function returns 0, or -1 if the signature is invalid or cannot be made. */
int pqv8_snova_r2_56_25_16_2_esk_ref_crypto_sign_keypair(
    uint8_t *pk, uint8_t *sk);
int pqv8_snova_r2_56_25_16_2_esk_ref_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk);
int pqv8_snova_r2_56_25_16_2_esk_ref_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk);
int pqv8_snova_r2_56_25_16_2_esk_ref_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *sk);
int pqv8_snova_r2_56_25_16_2_esk_ref_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *pk);

#ifdef __cplusplus
}
#endif

/* Define PQV8_NO_PLAIN_NAMES in a file that includes the api.h of several schemes. */
#ifndef PQV8_NO_PLAIN_NAMES
#define CRYPTO_ALGNAME PQV8_SNOVA_R2_56_25_16_2_ESK_REF_CRYPTO_ALGNAME
#define CRYPTO_PUBLICKEYBYTES PQV8_SNOVA_R2_56_25_16_2_ESK_REF_CRYPTO_PUBLICKEYBYTES
#define CRYPTO_SECRETKEYBYTES PQV8_SNOVA_R2_56_25_16_2_ESK_REF_CRYPTO_SECRETKEYBYTES
#define CRYPTO_BYTES PQV8_SNOVA_R2_56_25_16_2_ESK_REF_CRYPTO_BYTES
#define crypto_sign_keypair pqv8_snova_r2_56_25_16_2_esk_ref_crypto_sign_keypair
#define crypto_sign pqv8_snova_r2_56_25_16_2_esk_ref_crypto_sign
#define crypto_sign_open pqv8_snova_r2_56_25_16_2_esk_ref_crypto_sign_open
#define crypto_sign_signature pqv8_snova_r2_56_25_16_2_esk_ref_crypto_sign_signature
#define crypto_sign_verify pqv8_snova_r2_56_25_16_2_esk_ref_crypto_sign_verify
#endif

#endif
