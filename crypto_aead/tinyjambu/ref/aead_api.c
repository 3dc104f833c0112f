/* NIST's lightweight API. */
#include "mode.h"

int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub,
                        const unsigned char *k) {
    tinyjambu_context context;

    (void)nsec;
    *clen = 0;
    if ((size_t)mlen != mlen || (size_t)adlen != adlen) {
        return -1;
    }
    tinyjambu_absorb_key(&context, k);
    tinyjambu_absorb_prefix(&context, npub);
    const int status = tinyjambu_encrypt(&context, c, m, (size_t)mlen, ad, (size_t)adlen,
                                         npub + CRYPTO_PREFIXBYTES);
    tinyjambu_wipe(&context);
    if (status == 0) {
        *clen = mlen + CRYPTO_ABYTES;
    }
    return status;
}

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub,
                        const unsigned char *k) {
    tinyjambu_context context;

    (void)nsec;
    *mlen = 0;
    if ((size_t)clen != clen || (size_t)adlen != adlen) {
        return -1;
    }
    tinyjambu_absorb_key(&context, k);
    tinyjambu_absorb_prefix(&context, npub);
    const int status = tinyjambu_decrypt(&context, m, c, (size_t)clen, ad, (size_t)adlen,
                                         npub + CRYPTO_PREFIXBYTES);
    tinyjambu_wipe(&context);
    if (status == 0) {
        *mlen = clen - CRYPTO_ABYTES;
    }
    return status;
}
