/* Signs the rest of the input with a changed key and any randomness. A damaged key may give an
 * error; the genuine one must give a signature that verifies. */
#include "support.h"

/* NOLINTNEXTLINE(readability-non-const-parameter): the prototype is libFuzzer's */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    make_keys();
    return 0;
}

static void require_valid(const uint8_t *sm, size_t sm_size, const struct input *message) {
    uint8_t *opened = new_buffer(sm_size, NULL, 0);
    size_t size = 0;
    require(HARNESS_API(crypto_sign_open)(opened, (void *)&size, sm, sm_size, genuine_pk) == 0,
            "a signature of the genuine key was rejected");
    require(size == message->size && memcmp(opened, message->data, size) == 0,
            "another message came back");
    free(opened);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct input input = {data, size};
    uint8_t *sk = new_buffer(SK_BYTES, genuine_sk, SK_BYTES);
    damage(sk, SK_BYTES, &input);
    random_state = take(&input, 2);
    const size_t room = SIGNATURE_BYTES + input.size;
    uint8_t *message = new_buffer(input.size, input.data, input.size);
    uint8_t *sm = new_buffer(room, NULL, 0);

    size_t sm_size = 0;
    const int status = HARNESS_API(crypto_sign)(sm, (void *)&sm_size, message, input.size, sk);
    require(status != 0 || (sm_size > input.size && sm_size <= room), "a wrong length came back");
    if (memcmp(sk, genuine_sk, SK_BYTES) == 0) {
        require(status == 0, "the genuine key did not sign");
        require_valid(sm, sm_size, &input);
    }
    free(sm);
    free(message);
    free(sk);
    return 0;
}
