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

/* What -mbranch-protection asks for. Each is a bit of GNU_PROPERTY_AARCH64_FEATURE_1_AND, or 0. */
#if defined(__ARM_FEATURE_BTI_DEFAULT) && __ARM_FEATURE_BTI_DEFAULT
#define PQV8_BTI 1
#else
#define PQV8_BTI 0
#endif
#if defined(__ARM_FEATURE_PAC_DEFAULT) && __ARM_FEATURE_PAC_DEFAULT
#define PQV8_PAC 2
#else
#define PQV8_PAC 0
#endif
#if defined(__ARM_FEATURE_GCS_DEFAULT) && __ARM_FEATURE_GCS_DEFAULT
#define PQV8_GCS 4
#else
#define PQV8_GCS 0
#endif

#ifdef __ASSEMBLER__
/* clang-format off */

#ifdef __ELF__
.pushsection .note.GNU-stack, "", %progbits
.popsection
#endif

/* Marks the object as fit for the branch protection that the build asks for. One object without the
 * mark switches the protection off for the whole program. begin_function does this, so only a file
 * that may hold no function needs it. A file that merely includes this header is not marked, since
 * its functions may lack their landing pads. */
.macro note_branch_protection
#if defined(__ELF__) && (PQV8_BTI || PQV8_PAC || PQV8_GCS)
    .ifndef .Lpqv8_property_note
    .pushsection .note.gnu.property, "a", %note
    .p2align 3
.Lpqv8_property_note:
    .long 4, 16, 5 /* the sizes of the name and the property; NT_GNU_PROPERTY_TYPE_0 */
    .asciz "GNU"
    .long 0xc0000000, 4, PQV8_BTI + PQV8_PAC + PQV8_GCS, 0
    .popsection
    .endif
#endif
.endm

/* Starts a function, with a landing pad where the build asks for BTI. On ELF each function has its
 * own section, so that the linker can drop it. Hints are the spelling that every assembler takes. */
.macro begin_function name
    note_branch_protection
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
#if PQV8_BTI
    hint #34 /* bti c */
#endif
.endm

/* Signs x30 where the build asks for that. A function that saves x30 does this first, and
 * authenticates it just before it returns, with the same sp. */
.macro sign_return_address
#if PQV8_PAC && (__ARM_FEATURE_PAC_DEFAULT & 2)
    .cfi_b_key_frame
    hint #27 /* pacibsp */
    .cfi_negate_ra_state
#elif PQV8_PAC
    hint #25 /* paciasp */
    .cfi_negate_ra_state
#endif
.endm

.macro authenticate_return_address
#if PQV8_PAC && (__ARM_FEATURE_PAC_DEFAULT & 2)
    hint #31 /* autibsp */
    .cfi_negate_ra_state
#elif PQV8_PAC
    hint #29 /* autiasp */
    .cfi_negate_ra_state
#endif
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
