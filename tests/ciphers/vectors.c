/* Prints a cipher's answers to the vectors in vectors.h, over an AVR's UART. Then it prints whether
 * a call leaves anything on the stack that depends on the key. */
#include <stdint.h>
#include <string.h>

#include "api.h"

#ifdef __AVR__
#include <avr/io.h>

static uint8_t key[CRYPTO_KEYBYTES], output[64];

static void put(char character) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = (uint8_t)character;
}

static void print(size_t size) {
    put('<');
    for (size_t i = 0; i < 2 * size; i++) {
        put("0123456789abcdef"[output[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    }
    put('>');
    put('\n');
}

#define BYTES(text) ((const uint8_t *)(text))
#define SIZED(text) BYTES(text), sizeof(text) - 1

#ifdef CRYPTO_NPUBBYTES
static uint8_t cache[CRYPTO_KEYCACHEBYTES];
static unsigned long long length;

#define AEAD(k, nonce, ad, message)                                                                \
    crypto_aead_encrypt(output, &length, SIZED(message), SIZED(ad), NULL, BYTES(nonce), BYTES(k)); \
    print(length)
#define PERMUTE(which, k, state)                                                                   \
    crypto_aead_cache_key(cache, BYTES(k));                                                        \
    memcpy(output, state, CRYPTO_STATEBYTES);                                                      \
    crypto_aead_permute_##which(output, cache);                                                    \
    print(CRYPTO_STATEBYTES)

static void use_key(void) {
    static const uint8_t nonce[CRYPTO_NPUBBYTES];
    crypto_aead_encrypt(output, &length, key, 11, key, 5, NULL, nonce, key);
    crypto_aead_decrypt(output, &length, NULL, output, length, key, 5, nonce, key);
}
#else
#define STREAM(k, nonce, size)                                                                     \
    crypto_stream(output, size, BYTES(nonce), BYTES(k));                                           \
    print(size)

static void use_key(void) {
    static const uint8_t nonce[CRYPTO_NONCEBYTES];
    crypto_stream_xor(output, key, 11, nonce, key);
}
#endif

#define DEPTH 600

/* Clears the stack, uses a key of this byte, and copies what that has left there. */
static __attribute__((noinline)) void leftovers(uint8_t byte) {
    static uint8_t earlier[DEPTH];
    memset(key, byte, sizeof key);
    for (size_t i = 0; i < DEPTH; i++) {
        *(volatile uint8_t *)(SP - i) = 0;
    }
    /* So that the caller's registers, which a callee may push, are the same each time. */
    __asm__ volatile(".irp r, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,28,29\n clr \\r\n .endr\n"
                     "call %x0"
                     :
                     : "i"(use_key)
                     : "r0", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12",
                       "r13", "r14", "r15", "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23",
                       "r24", "r25", "r26", "r27", "r28", "r29", "r30", "r31", "memory");
    output[0] = 0;
    for (size_t i = 0; i < DEPTH; i++) {
        const uint8_t now = *(volatile uint8_t *)(SP - i);
        output[0] |= now != earlier[i];
        earlier[i] = now;
    }
}

int main(void) {
    UCSR0B = 1 << TXEN0;
#include "vectors.h"
    leftovers(0x11);
    leftovers(0xE7);
    print(1);
    __asm__ volatile("cli\n sleep");
}
#endif
