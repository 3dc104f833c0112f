/* TinyJAMBU's keyed permutation, 32 steps at a time, on a state in registers.
 *
 * Step i feeds back s_0 ^ s_47 ^ ~(s_70 & s_85) ^ s_91 ^ k_i. For the complemented state c that is
 *
 *     c_0 ^ c_47 ^ (c_70 | c_85) ^ c_91 ^ k_i,
 *
 * so neither the feedback nor the key needs inverting.
 *
 * The AVR shifts by one bit at a time, but whole bytes move by renaming. So each tap is reached by
 * a reversed shift, up from the next byte boundary: 47 = 48 - 1, 70 = 72 - 2, 85 = 88 - 3 and
 * 91 = 96 - 5. That idea is from H. Kwon, "Structural Optimization of Cryptographic Algorithms
 * Based on Embedded Processor Characteristics", dissertation, Hansung University, 2025.
 *
 * Here the taps also share their shifts. Let b be the state's bytes, and let < shift a string of
 * bytes up by one bit. For j = 0 to 3, the new bytes are
 *
 *     b[j] ^ k[j] ^ <(b[j+6] ^ <(b[j+9] | <b[j+11])) ^ <<<<<b[j+12].
 *
 * Each single < is a chain of four ROLs. The bit that enters a chain is the one that left it in the
 * word before, so it is kept and not computed again.
 *
 * The fivefold shift is a multiplication by 32, whose high byte belongs to new byte j + 1. For
 * j = 3 that is in the next word. It is XORed into b[4] ahead of time, since no tap reads that byte
 * until it has become b[0]. Hence the extra term in byte 0 of the register form.
 *
 * The new bytes replace b[0] to b[3], and the names move on by four. A word takes 58 cycles, less 2
 * for each resident key byte. */
#include "registers.inc"

/* The chains' four bytes, as two pairs. MUL takes the first when they are done. */
#define CHAIN0 0
#define CHAIN1 1
#define CHAIN2 26
#define CHAIN3 27
#define PRODUCT_LOW 0

/* These keep the two carries from word to word, and swap roles each time. */
#define CARRY_A 28
#define CARRY_B 29

/* Byte i of the state, before word .Lword of the pass. */
#define B(i) STATE(4*.Lword+i)

.macro shift_chain
    rol     CHAIN0
    rol     CHAIN1
    rol     CHAIN2
    rol     CHAIN3
.endm

/* Combines four bytes of the state into the chain. */
.macro into_chain operation, first
    \operation CHAIN0, B(\first)
    \operation CHAIN1, B(\first+1)
    \operation CHAIN2, B(\first+2)
    \operation CHAIN3, B(\first+3)
.endm

/* Runs 32 steps. The middle chain's carry is bit 0 of `middle`, and the outer chain's is bit 7 of
 * `outer`. One ROL both saves the first and fetches the second, so each ends in the other's
 * register. */
.macro word middle, outer
    movw    CHAIN0, B(11)
    movw    CHAIN2, B(13)
    cp      LOW_SEVEN, B(10)        /* the inner chain's carry is the top bit of b[10] */
    shift_chain
    into_chain or, 9
    lsr     \middle
    shift_chain
    into_chain eor, 6
    rol     \outer
    shift_chain
    ror     \middle
    eor     B(0), CHAIN0
    eor     B(1), CHAIN1
    eor     B(2), CHAIN2
    eor     B(3), CHAIN3

    .irp j, 0, 1, 2, 3
        mul     B(\j+12), THIRTY_TWO
        eor     B(\j), PRODUCT_LOW
        eor     B(\j+1), PRODUCT_HIGH

        .set .Lkey_byte, 4 * (.Lword % KEY_WORDS) + \j
        .if .Lkey_byte < RESIDENT_BYTES
            eor     B(\j), RESIDENT+.Lkey_byte
        .else
            ldd     SCRATCH, Z+.Lkey_byte
            eor     B(\j), SCRATCH
        .endif
    .endr
    .set .Lword, .Lword + 1
.endm

/* Permutes the state. PASSES is SHORT_PASSES or LONG_PASSES. It needs and keeps the constants. */
function tinyjambu_permute
    /* The carries that a word before would have left: c_71 | c_86, and c_47 ^ (c_70 | c_85). */
    mov     CARRY_B, STATE(10)
    lsl     CARRY_B
    or      CARRY_B, STATE(8)
    lsl     CARRY_B
    rol     CARRY_A
    eor     CARRY_B, STATE(5)

.Lpass:
    .set .Lword, 0
    .rept PASS_WORDS / 2
        word    CARRY_A, CARRY_B
        word    CARRY_B, CARRY_A
        .if .Lword == SHORT_WORDS % PASS_WORDS
            sbrc    PASSES, LAST_PASS_BIT
            ret
        .endif
    .endr
    dec     PASSES
    breq    1f
    rjmp    .Lpass                  /* too far for a conditional branch */
1:  ret
end_function tinyjambu_permute
