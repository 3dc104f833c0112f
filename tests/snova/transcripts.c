/* transcripts THREADS ITERATIONS [planted]
 *
 * Prints four digests, each of the keys and signatures of ITERATIONS seeded iterations. They are
 * made one after another, or if THREADS is 1 all at once. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "api.h"
#include "random_input.h"
#include "randombytes.h"

#define TRANSCRIPTS 4
#define LONGEST_MESSAGE 300

typedef struct {
    uint64_t digest; /* starts as the seed */
    uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], signature[CRYPTO_BYTES];
#ifdef CRYPTO_PREPAREDPUBLICKEYBYTES
    uint8_t ppk[CRYPTO_PREPAREDPUBLICKEYBYTES], psk[CRYPTO_PREPAREDSECRETKEYBYTES];
#endif
} transcript;

static int threaded, iterations, planted;

/* Returns once every thread has come here as often, so that their operations overlap. */
static void meet(void) {
    static atomic_uint arrivals;
    const unsigned awaited = (atomic_fetch_add(&arrivals, 1) / TRANSCRIPTS + 1) * TRANSCRIPTS;

    while (threaded && atomic_load(&arrivals) < awaited) {
        sched_yield();
    }
}

/* The planted fault keeps state in a global during an operation. */
int randombytes(uint8_t *out, size_t size) {
    static atomic_uchar shared;

    random_fill(out, size);
    atomic_store(&shared, out[0]);
    meet();
    if (planted) {
        out[0] = atomic_load(&shared);
    }
    meet();
    return 0;
}

/* FNV-1a */
static void record(transcript *t, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        t->digest = (t->digest ^ bytes[i]) * 0x100000001b3;
    }
}

static void one_iteration(transcript *t) {
    uint8_t message[LONGEST_MESSAGE];
    const size_t length = random_below(sizeof message + 1);
    size_t size = 0;

    random_fill(message, length);
    if (crypto_sign_keypair(t->pk, t->sk) != 0 ||
        crypto_sign_signature(t->signature, &size, message, length, t->sk) != 0 ||
        crypto_sign_verify(t->signature, size, message, length, t->pk) != 0) {
        abort();
    }
    record(t, t->pk, sizeof t->pk);
    record(t, t->sk, sizeof t->sk);
    record(t, t->signature, size);
#ifdef CRYPTO_PREPAREDPUBLICKEYBYTES
    if (crypto_sign_prepare_pk(t->ppk, t->pk) != 0 || crypto_sign_prepare_sk(t->psk, t->sk) != 0 ||
        crypto_sign_signature_prepared(t->signature, &size, message, length, t->psk) != 0 ||
        crypto_sign_verify_prepared(t->signature, size, message, length, t->ppk) != 0) {
        abort();
    }
    record(t, t->signature, size);
#endif
}

static void *write_transcript(void *argument) {
    transcript *t = argument;

    random_state = t->digest;
    for (int iteration = 0; iteration < iterations; iteration++) {
        one_iteration(t);
    }
    return NULL;
}

int main(int argc, char **argv) {
    static transcript transcripts[TRANSCRIPTS];
    pthread_t threads[TRANSCRIPTS];
    pthread_attr_t attributes;

    threaded = (int)strtol(argv[1], NULL, 10);
    iterations = (int)strtol(argv[2], NULL, 10);
    planted = argc > 3;
    if (pthread_attr_init(&attributes) != 0 ||
        pthread_attr_setstacksize(&attributes, (size_t)8 << 20) != 0) {
        abort();
    }
    for (size_t i = 0; i < TRANSCRIPTS; i++) {
        transcripts[i].digest = i;
        if (pthread_create(&threads[i], &attributes, write_transcript, &transcripts[i]) != 0 ||
            (!threaded && pthread_join(threads[i], NULL) != 0)) {
            abort();
        }
    }
    for (size_t i = 0; i < TRANSCRIPTS; i++) {
        if (threaded && pthread_join(threads[i], NULL) != 0) {
            abort();
        }
        printf("%016llx\n", (unsigned long long)transcripts[i].digest);
    }
    return 0;
}
