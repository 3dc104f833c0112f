#define _GNU_SOURCE
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#include "stack.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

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

/* No thread is started for the switch: QEMU's count is exact only while there is one. */
#ifdef __aarch64__
#include "assembly.h"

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
#else
#include <ucontext.h>
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* macOS has no successor to offer */

static void switch_to(uint64_t *stack) {
    ucontext_t caller, callee;
    if (getcontext(&callee) != 0) {
        harness_give_up(NULL, "getcontext: %s", strerror(errno));
    }
    callee.uc_stack.ss_sp = stack;
    callee.uc_stack.ss_size = STACK_BYTES;
    callee.uc_link = &caller;
    makecontext(&callee, call_pending, 0);
    if (swapcontext(&caller, &callee) != 0) {
        harness_give_up(NULL, "swapcontext: %s", strerror(errno));
    }
}
#endif

static int call_on(uint64_t *stack, int (*run)(void)) {
    pending = run;
    switch_to(stack);
    return returned;
}

static uint64_t *new_stack(void) {
    uint8_t *guard =
        mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guard == MAP_FAILED ||
        mprotect(guard + GUARD_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE) != 0) {
        harness_give_up(NULL, "no memory for a stack of %zu MiB: %s", STACK_BYTES >> 20,
                        strerror(errno));
    }
    return (uint64_t *)(void *)(guard + GUARD_BYTES);
}

int harness_call_on_large_stack(int (*run)(void)) {
    return call_on(new_stack(), run);
}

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

size_t harness_stack_use(int (*run)(void), int *status) {
    static size_t switch_depth;
    if (switch_depth == 0) {
        switch_depth = painted_depth(nothing, status);
    }
    size_t depth = painted_depth(run, status);
    return depth > switch_depth ? depth - switch_depth : 0;
}
