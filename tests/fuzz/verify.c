/* Opens a changed signed message under a changed key. Under the genuine key, only the genuine
 * message may be accepted. */
#include "support.h"

#define MESSAGE_BYTES ((size_t)33)

static uint8_t message[MESSAGE_BYTES], genuine_sm[SIGNATURE_BYTES + MESSAGE_BYTES];
static size_t genuine_size;

/* NOLINTNEXTLINE(readability-non-const-parameter): the prototype is libFuzzer's */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    make_keys();
    (void)randombytes(message, sizeof message);
    require(HARNESS_API(crypto_sign)(genuine_sm, (void *)&genuine_size, message, sizeof message,
                                     genuine_sk) == 0,
            "no signature was made");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct input input = {data, size};
    const size_t sm_size =
        take(&input, 1) % 4 == 3 ? take(&input, 3) % (2 * genuine_size) : genuine_size;
    uint8_t *sm = new_buffer(sm_size, genuine_sm, genuine_size);
    uint8_t *pk = new_buffer(PK_BYTES, genuine_pk, PK_BYTES);
    uint8_t *opened = new_buffer(sm_size, NULL, 0);
    damage(sm, sm_size, &input);
    damage(pk, PK_BYTES, &input);

    size_t opened_size = 0;
    const int accepted =
        HARNESS_API(crypto_sign_open)(opened, (void *)&opened_size, sm, sm_size, pk) == 0;
    if (memcmp(pk, genuine_pk, PK_BYTES) == 0) {
        const int genuine = sm_size == genuine_size && memcmp(sm, genuine_sm, sm_size) == 0;
        require(genuine || !accepted, "a changed signed message was accepted");
        require(accepted || !genuine, "the genuine signed message was rejected");
    }
    require(accepted || sm_size < sizeof message || memcmp(opened, message, sizeof message) != 0,
            "a failed crypto_sign_open handed out the message");
    free(opened);
    free(pk);
    free(sm);
    return 0;
}
