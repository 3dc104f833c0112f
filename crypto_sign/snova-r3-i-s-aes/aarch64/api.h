/* Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit. */
#ifndef PQV8_SNOVA_R3_I_S_AES_AARCH64_API_H
#define PQV8_SNOVA_R3_I_S_AES_AARCH64_API_H

#include <stddef.h>
#include <stdint.h>

#define PQV8_SNOVA_R3_I_S_AES_AARCH64_CRYPTO_ALGNAME "snova-r3-i-s-aes"
#define PQV8_SNOVA_R3_I_S_AES_AARCH64_CRYPTO_PUBLICKEYBYTES 1016
#define PQV8_SNOVA_R3_I_S_AES_AARCH64_CRYPTO_SECRETKEYBYTES 96
#define PQV8_SNOVA_R3_I_S_AES_AARCH64_CRYPTO_BYTES 272
#define PQV8_SNOVA_R3_I_S_AES_AARCH64_CRYPTO_PREPAREDPUBLICKEYBYTES 71728
#define PQV8_SNOVA_R3_I_S_AES_AARCH64_CRYPTO_PREPAREDSECRETKEYBYTES 72992

#ifdef __cplusplus
extern "C" {
#endif

/* Each function returns 0, or -1 if the signature is invalid or cannot be made. */
int pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_keypair(
    uint8_t *pk, uint8_t *sk);
int pqv8_snova_r3_i_s_aes_aarch64_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk);
int pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk);
int pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *sk);
int pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *pk);

/* A prepared key holds what signing or verifying would derive from the key in every call. The
 * signatures are the same, and so is the set that is accepted.
 *
 * ppk and psk are the caller's memory, of CRYPTO_PREPAREDPUBLICKEYBYTES and
 * CRYPTO_PREPAREDSECRETKEYBYTES, and do not overlap the key that they are made from. Any alignment
 * works, and 64 bytes is the fastest. Once made they are only read, so threads can share them.
 *
 * psk is as secret as sk: wipe it after use. Neither is a storage format. They differ between
 * builds, and nothing checks them, so store and send pk and sk only.
 *
 * crypto_sign_prepare_pk returns -1 for a malformed pk, under which no signature is valid. */
int pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_prepare_pk(
    uint8_t *ppk, const uint8_t *pk);
int pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_prepare_sk(
    uint8_t *psk, const uint8_t *sk);
int pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_signature_prepared(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *psk);
int pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_verify_prepared(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *ppk);

#ifdef __cplusplus
}
#endif

/* Define PQV8_NO_PLAIN_NAMES in a file that includes the api.h of several schemes. */
#ifndef PQV8_NO_PLAIN_NAMES
#define CRYPTO_ALGNAME PQV8_SNOVA_R3_I_S_AES_AARCH64_CRYPTO_ALGNAME
#define CRYPTO_PUBLICKEYBYTES PQV8_SNOVA_R3_I_S_AES_AARCH64_CRYPTO_PUBLICKEYBYTES
#define CRYPTO_SECRETKEYBYTES PQV8_SNOVA_R3_I_S_AES_AARCH64_CRYPTO_SECRETKEYBYTES
#define CRYPTO_BYTES PQV8_SNOVA_R3_I_S_AES_AARCH64_CRYPTO_BYTES
#define CRYPTO_PREPAREDPUBLICKEYBYTES PQV8_SNOVA_R3_I_S_AES_AARCH64_CRYPTO_PREPAREDPUBLICKEYBYTES
#define CRYPTO_PREPAREDSECRETKEYBYTES PQV8_SNOVA_R3_I_S_AES_AARCH64_CRYPTO_PREPAREDSECRETKEYBYTES
#define crypto_sign_keypair pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_keypair
#define crypto_sign pqv8_snova_r3_i_s_aes_aarch64_crypto_sign
#define crypto_sign_open pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_open
#define crypto_sign_signature pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_signature
#define crypto_sign_verify pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_verify
#define crypto_sign_prepare_pk pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_prepare_pk
#define crypto_sign_prepare_sk pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_prepare_sk
#define crypto_sign_signature_prepared pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_signature_prepared
#define crypto_sign_verify_prepared pqv8_snova_r3_i_s_aes_aarch64_crypto_sign_verify_prepared
#endif

#endif
