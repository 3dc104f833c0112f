/* Assembler macros that hide the differences between ELF and Mach-O. Every .S file includes this,
 * even where it assembles to nothing, so that no object asks for an executable stack. */
#ifndef PQV8_ASM_H
#define PQV8_ASM_H

#include "pqv8_isa.h"

/* The assembler's name for the C symbol PQV8_COMMON(name). */
#ifdef __APPLE__
#define PQV8_UNDERSCORE_EXPANDED(symbol) _##symbol
#define PQV8_UNDERSCORE(symbol) PQV8_UNDERSCORE_EXPANDED(symbol)
#define PQV8_SYMBOL(name) PQV8_UNDERSCORE(PQV8_COMMON(name))
#else
#define PQV8_SYMBOL(name) PQV8_COMMON(name)
#endif

#ifdef __ASSEMBLER__
/* clang-format off */

#ifdef __ELF__
.pushsection .note.GNU-stack, "", %progbits
.popsection
#endif

/* On ELF each function has its own section, so that the linker can drop it. */
.macro begin_function name
#ifdef __ELF__
    .section .text.\name, "ax", %progbits
    .type \name, %function
#else
    .text
#endif
    .globl \name
    .p2align 4
\name:
    .cfi_startproc
.endm

.macro end_function name
    .cfi_endproc
#ifdef __ELF__
    .size \name, . - \name
#endif
.endm

.macro load_address register, symbol
#ifdef __APPLE__
    adrp \register, \symbol@PAGE
    add \register, \register, \symbol@PAGEOFF
#else
    adrp \register, \symbol
    add \register, \register, :lo12:\symbol
#endif
.endm

/* clang-format on */
#endif

#endif
