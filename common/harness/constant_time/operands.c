/* Digests the operands of chosen instructions, which a plugin of QEMU 7 cannot read. Each such
 * instruction is replaced by a branch to a trampoline, which holds it and branches back. */
#define _DEFAULT_SOURCE

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver.h"

#define MAX_TRACED 1024

static struct {
    uintptr_t address;
    uint64_t digest;
} traced[MAX_TRACED];
static size_t count;

void pqv8_ct_reset_operands(void) {
    for (size_t i = 0; i < count; i++) {
        traced[i].digest = 0;
    }
}

void pqv8_ct_print_operands(void) {
    for (size_t i = 0; i < count; i++) {
        printf("operands %" PRIxPTR " %" PRIx64 "\n", traced[i].address, traced[i].digest);
    }
}

#ifdef __aarch64__

#define MAX_PAGE_BYTES 65536

struct trampoline {
    uint32_t push_operands, body[17], original, branch_back;
    uint64_t *digest, mask;
};

/* The template of a trampoline, which mixes two masked registers into a digest. It changes no flag,
 * and Linux keeps nothing below the stack pointer. */
extern const struct trampoline pqv8_ct_trampoline;
__asm__(".pushsection .rodata\n"
        ".balign 8\n"
        "pqv8_ct_trampoline:\n"
        "    stp x0, x0, [sp, #-48]!\n"
        "    stp x0, x1, [sp, #16]\n"
        "    stp x2, x3, [sp, #32]\n"
        "    ldp x0, x1, [sp]\n"
        "    ldr x2, 2f\n"
        "    and x0, x0, x2\n"
        "    and x1, x1, x2\n"
        "    ldr x2, 1f\n"
        "    ldr x3, [x2]\n"
        "    eor x3, x0, x3, ror #23\n"
        "    add x3, x3, x3, lsl #13\n"
        "    eor x3, x1, x3, ror #23\n"
        "    add x3, x3, x3, lsl #13\n"
        "    add x3, x3, #1\n"
        "    str x3, [x2]\n"
        "    ldp x0, x1, [sp, #16]\n"
        "    ldp x2, x3, [sp, #32]\n"
        "    add sp, sp, #48\n"
        "    nop\n"
        "    nop\n"
        "1:  .quad 0\n"
        "2:  .quad 0\n"
        ".popsection\n");

static void make_patchable(uintptr_t start, size_t size) {
    const uintptr_t offset = start % (uintptr_t)sysconf(_SC_PAGESIZE);

    /* NOLINTNEXTLINE(performance-no-int-to-ptr,clang-analyzer-security.MmapWriteExec) */
    if (mprotect((void *)(start - offset), offset + size, PROT_READ | PROT_WRITE | PROT_EXEC)) {
        pqv8_ct_fail("cannot change the program's code");
    }
}

/* Returns the encoding of a B instruction between these addresses. */
static uint32_t branch(const void *from, const void *to) {
    const intptr_t distance = (intptr_t)to - (intptr_t)from;

    if (distance < -(1 << 27) || distance >= 1 << 27) {
        pqv8_ct_fail("the program is too large for its divisions to be traced");
    }
    return 0x14000000 | ((uint32_t)distance >> 2 & 0x03ffffff);
}

void pqv8_ct_trace_operands(uintptr_t address, uint32_t first, uint32_t second, uint32_t bits) {
    /* On pages of their own, since QEMU is slow to write beside code. */
    static struct trampoline
        pool[MAX_TRACED + 2 * (MAX_PAGE_BYTES / sizeof(struct trampoline) + 1)];
    struct trampoline *trampoline = &pool[MAX_PAGE_BYTES / sizeof(struct trampoline) + 1 + count];
    uint32_t *instruction = (uint32_t *)address; /* NOLINT(performance-no-int-to-ptr) */

    if (count == MAX_TRACED) {
        pqv8_ct_fail("it has too many divisions to trace");
    }
    make_patchable(address, sizeof *instruction);
    make_patchable((uintptr_t)trampoline, sizeof *trampoline);
    *trampoline = pqv8_ct_trampoline;
    trampoline->push_operands |= first | second << 10;
    trampoline->original = *instruction;
    trampoline->branch_back = branch(&trampoline->branch_back, instruction + 1);
    trampoline->digest = &traced[count].digest;
    trampoline->mask = UINT64_MAX >> (64 - bits);
    *instruction = branch(instruction, trampoline);
    __builtin___clear_cache((char *)trampoline, (char *)(trampoline + 1));
    __builtin___clear_cache((char *)instruction, (char *)(instruction + 1));
    traced[count++].address = address;
}

#else

void pqv8_ct_trace_operands(uintptr_t address, uint32_t first, uint32_t second, uint32_t bits) {
    (void)address, (void)first, (void)second, (void)bits;
    pqv8_ct_fail("only AArch64 instructions can be traced");
}

#endif
