/* Runs each operation with two secrets and the same public inputs, on a stack of its own, and
 * prints how much of what it leaves there and in the registers depends on the secret. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"
#include "randombytes.h"
#include "snova.h"
#ifdef CRYPTO_PREPAREDPUBLICKEYBYTES
#include "prepared.h"
#endif

#define STACK_BYTES ((size_t)8 << 20)
/* Room between the frames of the thread's own functions and those of the operation. */
#define GAP_BYTES ((size_t)32 << 10)
#define WINDOW 8

typedef struct {
    _Alignas(16) uint8_t registers[32 * 16 + 19 * 8];
    uint8_t stack[STACK_BYTES];
} leftovers;

static _Alignas(1 << 16) uint8_t stack[STACK_BYTES];
static leftovers now, first;
static uint8_t seeds[SNOVA_SEEDS_BYTES], pk[SNOVA_PK_BYTES], sk[SNOVA_SK_BYTES];
static uint8_t signature[SNOVA_SIG_BYTES];
static const uint8_t zeros[SNOVA_TARGET_BYTES + SNOVA_DIGEST_BYTES];
static void (*volatile operation)(void);

/* A salt is as long as the public seed, so it is the same for both secrets. */
int randombytes(uint8_t *out, size_t size) {
    memcpy(out, seeds, size);
    return 0;
}

#ifdef __aarch64__
static void call_and_keep_registers(void) {
    operation();
    register uint8_t *at __asm__("x19") = now.registers;
    __asm__ volatile(".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18\n"
                     "str x\\n, [%0], #8\n"
                     ".endr\n"
                     ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, "
                     "19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
                     "str q\\n, [%0], #16\n"
                     ".endr"
                     : "+r"(at)
                     :
                     : "memory");
}

/* A new thread inherits whatever its creator had in these. */
static void clear_registers(void) {
    __asm__ volatile(".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, "
                     "19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
                     "movi v\\n\\().16b, #0\n"
                     ".endr" ::
                         : "memory");
}
#else
static void call_and_keep_registers(void) {
    operation();
}

static void clear_registers(void) {}
#endif

/* Returns where the gap ends. */
static void *run_below_gap(void *unused) {
    uint8_t *gap = __builtin_alloca(GAP_BYTES);

    (void)unused;
    clear_registers();
    call_and_keep_registers();
    __asm__ volatile("" : "+r"(gap) : : "memory");
    return gap;
}

static void run(void (*chosen)(void), uint8_t paint) {
    pthread_attr_t attributes;
    pthread_t thread;
    void *top = NULL;

    operation = chosen;
    memset(stack, paint, sizeof stack);
    if (pthread_attr_init(&attributes) != 0 ||
        pthread_attr_setstack(&attributes, stack, sizeof stack) != 0 ||
        pthread_create(&thread, &attributes, run_below_gap, NULL) != 0 ||
        pthread_join(thread, &top) != 0) {
        abort();
    }
    memcpy(now.stack, stack, (uintptr_t)top - (uintptr_t)stack);
}

static void keypair(void) {
    snova_keypair(pk, sk, seeds);
}

static void sign(void) {
    if (snova_sign(signature, sk, zeros, zeros, zeros) != 0) {
        abort();
    }
}

static void api_keypair(void) {
    if (crypto_sign_keypair(pk, sk) != 0) {
        abort();
    }
}

static void api_sign(void) {
    size_t length = 0;

    if (crypto_sign(signature, &length, NULL, 0, sk) != 0) {
        abort();
    }
}

static void planted_in_stack(void) {
    uint8_t deep[4096];

    memcpy(deep, seeds + SNOVA_PUBLIC_SEED_BYTES, WINDOW);
    __asm__ volatile("" : : "r"(deep) : "memory");
}

static void planted_in_register(void) {
#ifdef __aarch64__
    __asm__ volatile("ldr d30, [%0]" : : "r"(seeds + SNOVA_PUBLIC_SEED_BYTES) : "v30", "memory");
#endif
}

static void choose_secret(unsigned which) {
    for (size_t i = 0; i < sizeof seeds; i++) {
        seeds[i] = (uint8_t)(i * i * 37 + 11 + (i < SNOVA_PUBLIC_SEED_BYTES ? 0 : which * 101));
    }
}

static size_t differences(const uint8_t *a, const uint8_t *b, size_t size) {
    size_t count = 0;

    for (size_t at = 0; at < size; at += 4096) {
        const size_t end = at + 4096 < size ? at + 4096 : size;

        if (memcmp(a + at, b + at, end - at) != 0) {
            for (size_t i = at; i < end; i++) {
                count += a[i] != b[i];
            }
        }
    }
    return count;
}

static size_t pieces_of_seed(const uint8_t *memory, size_t size) {
    const uint8_t *end = memory + size - WINDOW + 1;
    size_t count = 0;

    for (const uint8_t *piece = seeds + SNOVA_PUBLIC_SEED_BYTES; piece < seeds + sizeof seeds;
         piece += WINDOW) {
        for (const uint8_t *at = memory; (at = memchr(at, *piece, (size_t)(end - at))); at++) {
            count += memcmp(at, piece, WINDOW) == 0;
        }
    }
    return count;
}

/* These have no output on the stack, so any difference is the secret's. */
static void compare_secrets(const char *name, void (*make_key)(void), void (*chosen)(void)) {
    for (unsigned which = 0; which < 2; which++) {
        choose_secret(which);
        if (make_key != NULL) {
            make_key();
        }
        first = now;
        run(chosen, 0);
    }
    printf("%s stack %zu\n", name, differences(first.stack, now.stack, STACK_BYTES));
    printf("%s registers %zu\n", name,
           differences(first.registers, now.registers, sizeof now.registers));
}

/* The API around them leaves copies of public outputs, so there the seed is looked for. */
static void look_for_seed(const char *name, void (*chosen)(void)) {
    run(chosen, 0);
    printf("%s seed %zu\n", name, pieces_of_seed((const uint8_t *)&now, sizeof now));
}

/* Padding lanes are never initialised, and must not reach an output. */
static void compare_paints(const char *name, void (*chosen)(void), const uint8_t *out,
                           size_t size) {
    static uint8_t before[1 << 20];

    memcpy(before, out, size);
    run(chosen, 0xb7);
    printf("%s paint %zu\n", name, differences(before, out, size));
}

static void planted_padding(void) {
    uint8_t *unset = __builtin_alloca(1024);

    __asm__ volatile("" : "+r"(unset) : : "memory");
    signature[0] = unset[0];
}

#ifdef CRYPTO_PREPAREDPUBLICKEYBYTES

static uint8_t ppk[CRYPTO_PREPAREDPUBLICKEYBYTES], psk[CRYPTO_PREPAREDSECRETKEYBYTES];

static void api_prepare_pk(void) {
    if (crypto_sign_prepare_pk(ppk, pk) != 0) {
        abort();
    }
}

static void api_prepare_sk(void) {
    if (crypto_sign_prepare_sk(psk, sk) != 0) {
        abort();
    }
}

static void make_psk(void) {
    api_keypair();
    api_prepare_sk();
}

static void sign_prepared(void) {
    if (snova_sign_prepared(signature, psk, zeros, zeros, zeros) != 0) {
        abort();
    }
}

static void api_sign_prepared(void) {
    size_t length = 0;

    if (crypto_sign_signature_prepared(signature, &length, NULL, 0, psk) != 0) {
        abort();
    }
}

static void check_prepared_keys(void) {
    make_psk();
    api_sign_prepared();

    compare_secrets("prepare-sk", api_keypair, api_prepare_sk);
    compare_secrets("sign-prepared", make_psk, sign_prepared);
    look_for_seed("prepare-sk", api_prepare_sk);
    compare_paints("prepare-sk", api_prepare_sk, psk, sizeof psk);
    look_for_seed("sign-prepared", api_sign_prepared);
    compare_paints("sign-prepared", api_sign_prepared, signature, sizeof signature);
    /* A public key must not pick up what an earlier call left on the stack. */
    run(api_prepare_pk, 0);
    compare_paints("prepare-pk", api_prepare_pk, ppk, sizeof ppk);
}

#else
static void check_prepared_keys(void) {}
#endif

int main(void) {
    /* The first call of a library function may go through the dynamic linker, on this stack. */
    api_keypair();
    api_sign();

    compare_secrets("keypair", NULL, keypair);
    compare_secrets("sign", api_keypair, sign);
    look_for_seed("keypair", api_keypair);
    compare_paints("keypair", api_keypair, pk, sizeof pk);
    look_for_seed("sign", api_sign);
    compare_paints("sign", api_sign, signature, sizeof signature);
    check_prepared_keys();

    compare_secrets("planted", NULL, planted_in_stack);
    compare_secrets("planted-register", NULL, planted_in_register);
    look_for_seed("planted", planted_in_stack);
    run(planted_padding, 0);
    compare_paints("planted", planted_padding, signature, sizeof signature);
    return 0;
}
