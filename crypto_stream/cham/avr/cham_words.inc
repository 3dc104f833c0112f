/* Functions, and arithmetic on words of 2 or 4 bytes.
 *
 * A word w is the registers that the symbols w_0 to w_3 name, from the lowest byte up. */
#include "api.h"

#if !defined(__AVR_HAVE_MOVW__) || defined(__AVR_TINY__)
#error "this code needs an AVR with 32 registers and MOVW, such as an ATmega"
#endif

.equ WORD, CHAM_WORD_BYTES

.macro begin_function name
    .section .text.\name, "ax", @progbits
    .balign 2
    .global \name
    .type \name, @function
\name:
.endm

.macro end_function name
    .size \name, . - \name
.endm

/* Returns 0. No secret stays in a register, from where other code might push it. */
.macro return_zero
    clr     r0
    clr     r1
    .irp pair, r18, r20, r22, r24, r26
    movw    \pair, r0
    .endr
    ret
.endm

.macro name_word w, byte0, byte1, byte2=0, byte3=0
    .set \w\()_0, \byte0
    .set \w\()_1, \byte1
    .set \w\()_2, \byte2
    .set \w\()_3, \byte3
.endm

/* Applies `first` to the low bytes of two words, and `rest` to the others. */
.macro bytewise first, rest, to, from
    \first  \to\()_0, \from\()_0
    \rest   \to\()_1, \from\()_1
    .if WORD == 4
    \rest   \to\()_2, \from\()_2
    \rest   \to\()_3, \from\()_3
    .endif
.endm

/* Both words must be made of register pairs. */
.macro copy to, from
    movw    \to\()_0, \from\()_0
    .if WORD == 4
    movw    \to\()_2, \from\()_2
    .endif
.endm

/* Shifts left by 1, which leaves the top bit in the carry. */
.macro shift_left w
    bytewise add, adc, \w, \w
.endm

/* Rotates left by 8 with no instruction: the registers change their names. */
.macro rotate_by_renaming w
    .if WORD == 4
    .set .Ltop, \w\()_3
    .set \w\()_3, \w\()_2
    .set \w\()_2, \w\()_1
    .else
    .set .Ltop, \w\()_1
    .endif
    .set \w\()_1, \w\()_0
    .set \w\()_0, .Ltop
.endm

/* Makes `alias` a name for w rotated left by 8. */
.macro name_rotated alias, w
    name_word \alias, \w\()_0, \w\()_1, \w\()_2, \w\()_3
    rotate_by_renaming \alias
.endm

/* Load and store at Z + offset. */
.macro load w, offset, bytes=WORD
    .irp byte, 0, 1, 2, 3
    .if \byte < \bytes
    ldd     \w\()_\byte, Z + \offset + \byte
    .endif
    .endr
.endm

.macro store w, offset, bytes=WORD
    .irp byte, 0, 1, 2, 3
    .if \byte < \bytes
    std     Z + \offset + \byte, \w\()_\byte
    .endif
    .endr
.endm

/* Runs the macro `action` on the register of each byte of the words, in the order of memory. */
.macro each_byte action, w, more:vararg
    \action \w\()_0
    \action \w\()_1
    .if WORD == 4
    \action \w\()_2
    \action \w\()_3
    .endif
    .ifnb \more
    each_byte \action, \more
    .endif
.endm

.macro read_byte register
    ld      \register, X+
.endm

.macro write_byte register
    st      X+, \register
.endm
