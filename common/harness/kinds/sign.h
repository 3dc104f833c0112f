/* Signatures: the buffers that the operations work on, and guarded steps for the checks. */
#ifndef HARNESS_SIGN_H
#define HARNESS_SIGN_H

#include "../core/buffer.h"
#include "../core/kind.h"

struct sign_state {
    struct buffer pk, sk, message, signed_message, opened;
    size_t signed_bytes, opened_bytes;
    double keypair_seconds; /* of CPU time, for the latest */
};

extern struct sign_state harness_sign_state;
extern const struct check harness_sign_checks[];
void harness_sign_try_forgeries(void);

/* Makes room for a key pair, and for a message, which it draws, and its signature. */
void harness_sign_new_key_buffers(void);
void harness_sign_new_message(size_t size);

/* Fails if a canary has changed. Also tells the listener that the program is alive. */
void harness_sign_after(const char *operation);
/* The same, and fails unless the status is 0. */
void harness_sign_expect_success(const char *operation, int status);
/* Fails unless these bytes are the message. */
void harness_sign_expect_message(const uint8_t *bytes, size_t size);

/* Each of these steps fails unless all went well. */
void harness_sign_make_keys(void);
void harness_sign_sign(void);
void harness_sign_open(void);
/* Signs the message with the detached API, verifies that, and returns the signature's length. */
size_t harness_sign_detached(struct buffer *signature);
/* Fails if crypto_sign_open takes the first `size` bytes of the signed message. */
void harness_sign_expect_rejection(size_t size, const char *what);
void harness_sign_expect_bit_matters(size_t byte, unsigned bit);

/* The checks of sign_bad_input.c. */
void harness_sign_guard_pages(void);
void harness_sign_every_bit(void);
void harness_sign_every_length(void);
void harness_sign_withheld_message(void);
void harness_sign_extreme_input(void);
void harness_sign_damaged_key(void);

#endif
