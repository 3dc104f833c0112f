/* The constants of TinyJAMBU version 2, for C and assembly. A word is 32 bits, or 32 steps. */
#ifndef TINYJAMBU_PARAMS_H
#define TINYJAMBU_PARAMS_H

#include "api.h"

#define KEY_WORDS (CRYPTO_KEYBYTES / 4)

/* The lengths of the permutations. The long one has 1024, 1152 or 1280 steps. */
#define SHORT_WORDS (640 / 32)
#define LONG_WORDS ((768 + 16 * CRYPTO_KEYBYTES) / 32)

/* The frame bits s_36 to s_38, in their place in the state's byte 4. */
#define FRAME_NONCE 0x10
#define FRAME_AD 0x30
#define FRAME_MESSAGE 0x50
#define FRAME_TAG 0x70

#if CRYPTO_KEYCACHEBYTES != CRYPTO_KEYBYTES + CRYPTO_STATEBYTES ||                                 \
    CRYPTO_PREFIXCACHEBYTES != CRYPTO_KEYCACHEBYTES
#error "a cache holds the key and a state"
#endif

#endif
