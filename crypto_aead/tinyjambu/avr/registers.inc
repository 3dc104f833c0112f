/* The registers of TinyJAMBU on the AVR, and the macros that its files share.
 *
 * The state stays in registers for a whole call and the key is read where it lies, so the stack
 * holds neither. The internal routines therefore do not follow avr-gcc's calling convention: they
 * work on the state, keep KEY and the resident key bytes, and may change every other register. */
#include "params.h"

#ifndef __AVR_HAVE_MUL__
#error "this implementation needs an AVR with a multiplier"
#endif

#define tinyjambu_permute TINYJAMBU_NAMESPACE(permute)
#define tinyjambu_absorb_key TINYJAMBU_NAMESPACE(absorb_key)
#define tinyjambu_absorb_prefix TINYJAMBU_NAMESPACE(absorb_prefix)
#define tinyjambu_absorb_word TINYJAMBU_NAMESPACE(absorb_word)
#define tinyjambu_absorb_ad TINYJAMBU_NAMESPACE(absorb_ad)
#define tinyjambu_encrypt TINYJAMBU_NAMESPACE(encrypt)
#define tinyjambu_decrypt TINYJAMBU_NAMESPACE(decrypt)
#define tinyjambu_leave TINYJAMBU_NAMESPACE(leave)

/* Registers go by their numbers. A pair goes by its low register's. */

/* Byte i of the state, in r2 to r17. Bytes 11 and 12, and 13 and 14, are pairs for MOVW.
 * The state is in "register form", which differs from the specification's in two ways:
 *   - every bit is complemented;
 *   - byte 0 is then XORed with byte 11 >> 3.
 * permutation.S says why. The mode only XORs into bytes 4 and 12 to 15, which suits both. */
#define STATE(i) (2+((i+1)&15))

#define KEY 30          /* Z, the key's address */
#define RESIDENT 18     /* r18 to r22, the key's first bytes */
#define RESIDENT_BYTES 5

/* The permutation's arguments. */
#define PASSES 23
#define THIRTY_TWO 24
#define LOW_SEVEN 25    /* 0x7f */

/* Between permutations. */
#define SCRATCH 0
#define PRODUCT_HIGH 1  /* avr-gcc's zero, which MUL overwrites */
#define LEFT 24         /* a pair: the bytes still to do */
#define STATUS 24       /* a pair: what a function returns to C */
#define SOURCE 26       /* X */
#define SINK 28         /* Y */

/* A pass of the permutation's loop ends when both the state's 4 words and the key have come round.
 * The long permutation is whole passes. With the longer keys the short one ends within a pass, and
 * bit 6 of PASSES marks that one: the count reaches it by falling from 0x80 to 0x7f. */
#if KEY_WORDS % 4 == 0
#define PASS_WORDS KEY_WORDS
#else
#define PASS_WORDS (2*KEY_WORDS)
#endif
#define LONG_PASSES (LONG_WORDS/PASS_WORDS)
#define LAST_PASS_BIT 6
#if SHORT_WORDS % PASS_WORDS == 0
#define SHORT_PASSES (SHORT_WORDS/PASS_WORDS)
#else
#define SHORT_PASSES (0x7f+SHORT_WORDS/PASS_WORDS)
#endif

/* Starts a function in a section of its own, which the linker can drop. */
.macro function name
    .section .text.\name, "ax", @progbits
    .global \name
    .type \name, @function
\name:
.endm

.macro end_function name
    .size \name, . - \name
.endm

.macro push_pairs pairs:vararg
    .irp pair, \pairs
        push    \pair
        push    \pair+1
    .endr
.endm

.macro pop_pairs pairs:vararg
    .irp pair, \pairs
        pop     \pair+1
        pop     \pair
    .endr
.endm

/* Saves the registers that C expects to survive a call. */
#define SAVED_BYTES 18
.macro enter
    push_pairs 2, 4, 6, 8, 10, 12, 14, 16, 28
.endm

.macro restore
    pop_pairs 28, 16, 14, 12, 10, 8, 6, 4, 2
.endm

.macro set_status value
    ldi     STATUS, lo8(\value)
    ldi     STATUS+1, hi8(\value)
.endm

.macro load_resident_key
    .set .Lbyte, 0
    .rept RESIDENT_BYTES
        ldd     RESIDENT+.Lbyte, Z+.Lbyte
        .set .Lbyte, .Lbyte + 1
    .endr
.endm

.macro load_constants
    ldi     THIRTY_TWO, 32
    ldi     LOW_SEVEN, 0x7f
.endm

/* XORs the frame bits into the state, if there are any, and permutes it. */
.macro permute passes, frame
    .ifnb \frame
        ldi     PASSES, \frame
        eor     STATE(4), PASSES
    .endif
    ldi     PASSES, \passes
    load_constants
    call    tinyjambu_permute
.endm

/* Puts a message's arguments on the stack, where they wait while the state fills the registers. */
.macro push_message out, in, message_bytes, ad, ad_bytes
    push_pairs \message_bytes, \out, \in, \ad_bytes, \ad
.endm

/* Takes them off again, and does all that follows the nonce's prefix. SOURCE points at the nonce's
 * last word. `crypt` is tinyjambu_encrypt or tinyjambu_decrypt, and sets STATUS. */
.macro finish_message crypt
    call    tinyjambu_absorb_word
    pop_pairs SOURCE, LEFT
    call    tinyjambu_absorb_ad
    pop_pairs SOURCE, SINK, LEFT
    call    \crypt
.endm
