/* crypto_sign and crypto_sign_open for an implementation that has the detached functions alone.
 * The signed message is the signature and then the message, as in NIST's KAT files of ML-DSA and
 * SLH-DSA, with no padding and no length in it. */
#ifndef HARNESS_DETACHED_ONLY_H
#define HARNESS_DETACHED_ONLY_H

#include <stddef.h>
#include <stdint.h>

/* A signature's length may vary, so the verifier is told the message's, as any detached one is. */
#ifndef HARNESS_MESSAGE_BYTES
/* The start of kinds/sign_calls.h's state. That header is not included, since its names could meet
 * the scheme's. The definition is for the constant-time driver, which opens nothing. */
struct harness_sign_state_start {
    struct {
        const char *name;
        uint8_t *bytes;
        size_t size;
        int layout;
        uint8_t *block;
        size_t block_size;
    } harness_pk, harness_sk, harness_message;
};
HARNESS_ASSERT(offsetof(struct harness_sign_state_start, harness_message.size) ==
                   HARNESS_MESSAGE_SIZE_OFFSET,
               "this is no longer the start of the harness's state");
__attribute__((weak, visibility("hidden"))) struct harness_sign_state_start harness_sign_state;
#define HARNESS_MESSAGE_BYTES harness_sign_state.harness_message.size
#endif

static int harness_crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                               const uint8_t *sk) {
    const size_t room = HARNESS_CRYPTO_BYTES;
    size_t siglen = room;

    __builtin_memmove(sm + room, m, mlen); /* first, since m may lie where the signature goes */
    const int status = harness_crypto_sign_signature(sm, &siglen, sm + room, mlen, sk);
    if (status == 0 && siglen < room) {
        __builtin_memmove(sm + siglen, sm + room, mlen);
    }
    *smlen = siglen + mlen;
    return status;
}

static int harness_crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                                    const uint8_t *pk) {
    const size_t length = HARNESS_MESSAGE_BYTES;

    if (smlen < length) {
        return -1;
    }
    const uint8_t *const message = sm + (smlen - length);
    const int status = harness_crypto_sign_verify(sm, smlen - length, message, length, pk);
    if (status == 0) {
        __builtin_memmove(m, message, length);
        *mlen = length;
    }
    return status;
}

#endif
