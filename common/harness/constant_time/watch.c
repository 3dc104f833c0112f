/* Digests the operands of chosen instructions, which a plugin of QEMU 7 cannot read. Each such
 * instruction gives way to a branch to a detour, which holds it and branches back. */
#define _DEFAULT_SOURCE

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver.h"

#define MOST_WATCHES 1024

static struct {
    uintptr_t address;
    uint64_t digest;
} watches[MOST_WATCHES];
static size_t count;

void pqv8_ct_reset_watches(void) {
    for (size_t i = 0; i < count; i++) {
        watches[i].digest = 0;
    }
}

void pqv8_ct_print_watches(void) {
    for (size_t i = 0; i < count; i++) {
        printf("operands %" PRIxPTR " %" PRIx64 "\n", watches[i].address, watches[i].digest);
    }
}

#ifdef __aarch64__

#define LARGEST_PAGE 65536

struct detour {
    uint32_t push_operands, body[17], original, branch_back;
    uint64_t *digest, mask;
};

/* It changes no flag, and Linux keeps nothing below the stack pointer. */
extern const struct detour pqv8_ct_detour;
__asm__(".pushsection .rodata\n"
        ".balign 8\n"
        "pqv8_ct_detour:\n"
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

static uint32_t branch(const void *from, const void *to) {
    const intptr_t distance = (intptr_t)to - (intptr_t)from;

    if (distance < -(1 << 27) || distance >= 1 << 27) {
        pqv8_ct_fail("the program is too large for its divisions to be watched");
    }
    return 0x14000000 | ((uint32_t)distance >> 2 & 0x03ffffff);
}

void pqv8_ct_watch(uintptr_t address, uint32_t first, uint32_t second, uint32_t bits) {
    /* On pages of their own, since QEMU is slow to write beside code. */
    static struct detour room[MOST_WATCHES + 2 * (LARGEST_PAGE / sizeof(struct detour) + 1)];
    struct detour *detour = &room[LARGEST_PAGE / sizeof(struct detour) + 1 + count];
    uint32_t *instruction = (uint32_t *)address; /* NOLINT(performance-no-int-to-ptr) */

    if (count == MOST_WATCHES) {
        pqv8_ct_fail("it has too many divisions to watch");
    }
    make_patchable(address, sizeof *instruction);
    make_patchable((uintptr_t)detour, sizeof *detour);
    *detour = pqv8_ct_detour;
    detour->push_operands |= first | second << 10;
    detour->original = *instruction;
    detour->branch_back = branch(&detour->branch_back, instruction + 1);
    detour->digest = &watches[count].digest;
    detour->mask = UINT64_MAX >> (64 - bits);
    *instruction = branch(instruction, detour);
    __builtin___clear_cache((char *)detour, (char *)(detour + 1));
    __builtin___clear_cache((char *)instruction, (char *)(instruction + 1));
    watches[count++].address = address;
}

#else

void pqv8_ct_watch(uintptr_t address, uint32_t first, uint32_t second, uint32_t bits) {
    (void)address, (void)first, (void)second, (void)bits;
    pqv8_ct_fail("only AArch64 instructions can be watched");
}

#endif
