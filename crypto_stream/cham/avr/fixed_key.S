/* Counter mode with round keys as immediates, which the assembler derives from fixed_key.h. The
 * object file and the flash are therefore as secret as the key. */
#include "fixed_key.h"

#include "cham_counter_mode.inc"

.set .Lcount, 0
.irp byte, CRYPTO_FIXEDKEY
.if (\byte) < 0 || (\byte) > 255
.error "CRYPTO_FIXEDKEY has a value that is no byte"
.endif
.set .Lcount, .Lcount + 1
.endr
.if .Lcount != CRYPTO_KEYBYTES
.error "CRYPTO_FIXEDKEY does not have CRYPTO_KEYBYTES bytes"
.endif

#define BITS (8 * WORD)
/* Bits above the word are left over, so x must have none. */
#define ROL(x, n) (((x) << (n)) | (((x) >> (BITS - (n))) & ((1 << (n)) - 1)))
#define LOW_WORD(x) ((x) & (0xFFFFFFFF >> (32 - BITS)))

/* Sets .Lword to word i of the key. */
.macro find_key_word i
    .set .Lword, 0
    .set .Lcount, 0
    .irp byte, CRYPTO_FIXEDKEY
    .if .Lcount / WORD == \i
    .set .Lword, .Lword | ((\byte) << (8 * (.Lcount % WORD)))
    .endif
    .set .Lcount, .Lcount + 1
    .endr
.endm

/* Sets .Lkey to a round key, in the form that set_key.S would store. */
.macro find_round_key index
    .if \index < CHAM_KEY_WORDS
    find_key_word \index
    .set .Lkey, LOW_WORD(.Lword ^ ROL(.Lword, 1) ^ ROL(.Lword, 8))
    .else
    find_key_word ((\index^1)-CHAM_KEY_WORDS)
    .set .Lkey, LOW_WORD(.Lword ^ ROL(.Lword, 1) ^ ROL(.Lword, 11))
    .endif
    .if \index % 2 == 0
    .set .Lkey, LOW_WORD(ROL(.Lkey, BITS - 1)) ^ 1
    .endif
.endm

/* LDI does not reach the registers of held keys, so those go through t. */
.macro fetch_key to, index
    find_round_key \index
    .irp byte, 0, 1, 2, 3
    .if \byte < WORD
    ldi     t_\byte, (.Lkey >> (8 * \byte)) & 0xFF
    .endif
    .endr
    .ifnc \to, t
    copy    \to, t
    .endif
.endm

define_set_nonce crypto_stream_fixed_set_nonce
define_xor crypto_stream_fixed_xor
/* Against LDI, a held key gains too little in one block to pay for saving its registers. */
define_block crypto_stream_fixed_block, 0
