/* Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit. */
#ifndef PQV8_SNOVA_R3_I_B_AES_AARCH64_API_H
#define PQV8_SNOVA_R3_I_B_AES_AARCH64_API_H

#include <stddef.h>
#include <stdint.h>

#define PQV8_SNOVA_R3_I_B_AES_AARCH64_CRYPTO_ALGNAME "snova-r3-i-b-aes"
#define PQV8_SNOVA_R3_I_B_AES_AARCH64_CRYPTO_PUBLICKEYBYTES 656
#define PQV8_SNOVA_R3_I_B_AES_AARCH64_CRYPTO_SECRETKEYBYTES 96
#define PQV8_SNOVA_R3_I_B_AES_AARCH64_CRYPTO_BYTES 388

#ifdef __cplusplus
extern "C" {
#endif

/* Each function returns 0, or -1 if the signature is invalid or cannot be made. */
int pqv8_snova_r3_i_b_aes_aarch64_crypto_sign_keypair(
    uint8_t *pk, uint8_t *sk);
int pqv8_snova_r3_i_b_aes_aarch64_crypto_sign(
    uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk);
int pqv8_snova_r3_i_b_aes_aarch64_crypto_sign_open(
    uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk);
int pqv8_snova_r3_i_b_aes_aarch64_crypto_sign_signature(
    uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *sk);
int pqv8_snova_r3_i_b_aes_aarch64_crypto_sign_verify(
    const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *pk);

#ifdef __cplusplus
}
#endif

/* Define PQV8_NO_PLAIN_NAMES in a file that includes the api.h of several schemes. */
#ifndef PQV8_NO_PLAIN_NAMES
#define CRYPTO_ALGNAME PQV8_SNOVA_R3_I_B_AES_AARCH64_CRYPTO_ALGNAME
#define CRYPTO_PUBLICKEYBYTES PQV8_SNOVA_R3_I_B_AES_AARCH64_CRYPTO_PUBLICKEYBYTES
#define CRYPTO_SECRETKEYBYTES PQV8_SNOVA_R3_I_B_AES_AARCH64_CRYPTO_SECRETKEYBYTES
#define CRYPTO_BYTES PQV8_SNOVA_R3_I_B_AES_AARCH64_CRYPTO_BYTES
#define crypto_sign_keypair pqv8_snova_r3_i_b_aes_aarch64_crypto_sign_keypair
#define crypto_sign pqv8_snova_r3_i_b_aes_aarch64_crypto_sign
#define crypto_sign_open pqv8_snova_r3_i_b_aes_aarch64_crypto_sign_open
#define crypto_sign_signature pqv8_snova_r3_i_b_aes_aarch64_crypto_sign_signature
#define crypto_sign_verify pqv8_snova_r3_i_b_aes_aarch64_crypto_sign_verify
#endif

#endif
