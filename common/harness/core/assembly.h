/* Defines a function in assembly from a C file. Its body saves x30, and has no return of its own.
 *
 * The compiler marks the whole object for the branch protection that the build asks for, so this
 * adds the landing pad and signs the return address. Either key will do without unwind tables. */
#ifndef PQV8_HARNESS_ASSEMBLY_H
#define PQV8_HARNESS_ASSEMBLY_H

#include "../../pqv8_asm.h"

#ifdef __APPLE__
#define ASSEMBLY_NAME(name) "_" #name
#else
#define ASSEMBLY_NAME(name) #name
#endif

#if PQV8_PAC
#define ASSEMBLY_ENTER "hint #25\n"       /* paciasp, which is a landing pad too */
#define ASSEMBLY_RETURN "hint #29\nret\n" /* autiasp */
#elif PQV8_BTI
#define ASSEMBLY_ENTER "hint #34\n" /* bti c */
#define ASSEMBLY_RETURN "ret\n"
#else
#define ASSEMBLY_ENTER ""
#define ASSEMBLY_RETURN "ret\n"
#endif

/* clang-format off */
#define ASSEMBLY_FUNCTION(name, body)                                                              \
    __asm__(".text\n.p2align 2\n.globl " ASSEMBLY_NAME(name) "\n" ASSEMBLY_NAME(name) ":\n"        \
            ASSEMBLY_ENTER body ASSEMBLY_RETURN)
/* clang-format on */

#endif
