/* The API of prepared keys around an implementation's arithmetic. */
#include "hash_and_sign.h"
#include "prepared.h"

int crypto_sign_prepare_pk(uint8_t *ppk, const uint8_t *pk) {
    if (!is_well_formed_pk(pk)) {
        /* No earlier key stays behind. The zero map meets no target that anyone can find. */
        memset(ppk, 0, CRYPTO_PREPAREDPUBLICKEYBYTES);
        return -1;
    }
    snova_prepare_pk(ppk, pk);
    tag_of_pk(ppk + SNOVA_PPK_BODY_BYTES, pk);
    return 0;
}

int crypto_sign_prepare_sk(uint8_t *psk, const uint8_t *sk) {
    /* The public seed is published in pk. */
    PQV8_DECLASSIFY(SNOVA_SK_PUBLIC_SEED(sk), SNOVA_PUBLIC_SEED_BYTES);
    /* First, since snova_prepare_sk clears the registers that the copy passes through. */
    memcpy(SNOVA_PSK_SK(psk), sk, SNOVA_SK_BYTES);
    snova_prepare_sk(psk, sk);
    return 0;
}

int crypto_sign_signature_prepared(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                   const uint8_t *psk) {
    return sign_message(sig, siglen, m, mlen, SNOVA_PSK_SK(psk), snova_sign_prepared, psk);
}

int crypto_sign_verify_prepared(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                                const uint8_t *ppk) {
    if (!is_well_formed_signature(sig, siglen)) {
        return -1;
    }
    return verify_message(sig, m, mlen, ppk + SNOVA_PPK_BODY_BYTES, snova_verify_prepared, ppk);
}
