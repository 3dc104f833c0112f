#include "call.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "../platform/hal.h"
#include "protocol.h"

#define STACK_BYTES ((size_t)64 << 20)
#define STACK_WORDS (STACK_BYTES / sizeof(uint64_t))
/* As large as the stack, so that no frame which would fit there can step over it. */
#define GUARD_BYTES STACK_BYTES
#define PAINT 0xA7C15E93D2486BF1

static int (*volatile pending)(void);
static volatile int returned;

static void call_pending(void) {
    returned = pending();
}

#ifdef __aarch64__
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

/* Defines a function in assembly. Its body saves x30, and has no return of its own.
 * The compiler marks the whole object for the branch protection that the build asks for, so this
 * adds the landing pad and signs the return address. Either key will do without unwind tables. */
/* clang-format off */
#define ASSEMBLY_FUNCTION(name, body)                                                              \
    __asm__(".text\n.p2align 2\n.globl " ASSEMBLY_NAME(name) "\n" ASSEMBLY_NAME(name) ":\n"        \
            ASSEMBLY_ENTER body ASSEMBLY_RETURN)
/* clang-format on */

/* Calls `function` with the stack pointer at `top`. No thread is started for the switch: QEMU's
 * count is exact only while there is one. */
void harness_switch_stack(void (*function)(void), uint64_t *top);
ASSEMBLY_FUNCTION(harness_switch_stack, "stp x29, x30, [sp, #-16]!\n"
                                        "mov x29, sp\n"
                                        "mov sp, x1\n"
                                        "blr x0\n"
                                        "mov sp, x29\n"
                                        "ldp x29, x30, [sp], #16\n");

static void switch_to(uint64_t *stack) {
    harness_switch_stack(call_pending, stack + STACK_WORDS);
}

/* Calls `run` with the stack pointer 16 bytes below a cache line's start. The offset is arbitrary,
 * but the counts in results/ depend on it. */
ASSEMBLY_FUNCTION(harness_call_aligned, "stp x29, x30, [sp, #-16]!\n"
                                        "mov x29, sp\n"
                                        "and x1, x29, #-64\n"
                                        "sub sp, x1, #16\n"
                                        "blr x0\n"
                                        "mov sp, x29\n"
                                        "ldp x29, x30, [sp], #16\n");

#define GENERAL ((size_t)11) /* x19 to x29 */
#define REGISTERS (GENERAL + 8)

/* Moves the registers to or from 152 bytes at `base`, by ldp and ldr or by stp and str. */
/* clang-format off */
#define MOVE_ALL(pair, single, base)         \
    pair " x19, x20, [" base "]\n"           \
    pair " x21, x22, [" base ", #16]\n"      \
    pair " x23, x24, [" base ", #32]\n"      \
    pair " x25, x26, [" base ", #48]\n"      \
    pair " x27, x28, [" base ", #64]\n"      \
    single " x29, [" base ", #80]\n"         \
    pair " d8, d9, [" base ", #88]\n"        \
    pair " d10, d11, [" base ", #104]\n"     \
    pair " d12, d13, [" base ", #120]\n"     \
    pair " d14, d15, [" base ", #136]\n"

/* Calls `run` with the registers set to `values`, and leaves there what they held afterwards. */
int harness_call_with(int (*run)(void), uint64_t values[REGISTERS]);
ASSEMBLY_FUNCTION(harness_call_with,
        "sub sp, sp, #176\n"
        MOVE_ALL("stp", "str", "sp")
        "stp x1, x30, [sp, #160]\n"
        MOVE_ALL("ldp", "ldr", "x1")
        "blr x0\n"
        "ldp x1, x30, [sp, #160]\n"
        MOVE_ALL("stp", "str", "x1")
        MOVE_ALL("ldp", "ldr", "sp")
        "add sp, sp, #176\n");
/* clang-format on */

static uint64_t pattern(size_t index) {
    return 0x9E3779B97F4A7C15 * (index + 1);
}

int harness_call_checking_registers(const char *operation, int (*run)(void)) {
    uint64_t values[REGISTERS];
    for (size_t i = 0; i < REGISTERS; i++) {
        values[i] = pattern(i);
    }
    int status = harness_call_with(run, values);

    char changed[REGISTERS * sizeof " x19"];
    size_t used = 0;
    for (size_t i = 0; i < REGISTERS; i++) {
        if (values[i] != pattern(i)) {
            used +=
                (size_t)snprintf(changed + used, sizeof changed - used, " %c%zu",
                                 i < GENERAL ? 'x' : 'd', i < GENERAL ? 19 + i : 8 + i - GENERAL);
        }
    }
    if (used > 0) {
        harness_fail("%s did not preserve the callee-saved registers%s", operation, changed);
    }
    return status;
}
#else
static void switch_to(uint64_t *stack) {
    harness_hal_call_on_stack(call_pending, stack, STACK_BYTES);
}

int harness_call_aligned(int (*run)(void)) {
    return run();
}

int harness_call_checking_registers(const char *operation, int (*run)(void)) {
    (void)operation;
    return run();
}
#endif

static int call_on(uint64_t *stack, int (*run)(void)) {
    pending = run;
    switch_to(stack);
    return returned;
}

static uint64_t *new_stack(void) {
    uint64_t *stack = harness_hal_map(STACK_BYTES, GUARD_BYTES);
    if (stack == NULL) {
        harness_fail_machine(NULL, "no memory for a stack of %zu MiB: %s", STACK_BYTES >> 20,
                             strerror(errno));
    }
    return stack;
}

int harness_call_on_large_stack(int (*run)(void)) {
    return call_on(new_stack(), run);
}

/* Repaints the stack, calls `run` on it, and returns how many bytes from the top lost paint. */
static size_t painted_depth(int (*run)(void), int *status) {
    static uint64_t *stack;
    static size_t intact; /* words at the bottom that still have their paint */
    if (stack == NULL) {
        stack = new_stack();
    }
    for (size_t i = intact; i < STACK_WORDS; i++) {
        stack[i] = PAINT;
    }
    *status = call_on(stack, run);
    size_t words = 0;
    while (words < STACK_WORDS && stack[words] == PAINT) {
        words++;
    }
    intact = words;
    return STACK_BYTES - words * sizeof(uint64_t);
}

static int nothing(void) {
    return 0;
}

static size_t switch_depth;

void harness_stack_prepare(void) {
    int status = 0;
    if (switch_depth == 0) {
        switch_depth = painted_depth(nothing, &status);
    }
}

size_t harness_stack_use(int (*run)(void), int *status) {
    harness_stack_prepare();
    size_t depth = painted_depth(run, status);
    return depth > switch_depth ? depth - switch_depth : 0;
}
