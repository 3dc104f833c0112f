/* hal.h's memory and stacks for POSIX. An export's KAT links this file alone of the platform. */
#define _GNU_SOURCE
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#include <sys/mman.h>
#include <unistd.h>

#include "hal.h"

size_t harness_hal_page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *harness_hal_map(size_t size, size_t guard) {
    const size_t whole = guard + size + harness_hal_page_bytes();
    uint8_t *start = mmap(NULL, whole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + guard, size, PROT_READ | PROT_WRITE) != 0) {
        return NULL;
    }
    return start + guard;
}

void harness_hal_unmap(void *memory, size_t size, size_t guard) {
    (void)munmap((uint8_t *)memory - guard, guard + size + harness_hal_page_bytes());
}

#ifndef __aarch64__
#include <errno.h>
#include <string.h>
#include <ucontext.h>

#include "../core/protocol.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* macOS has no successor to offer */

void harness_hal_call_on_stack(void (*function)(void), void *stack, size_t size) {
    ucontext_t caller, callee;
    if (getcontext(&callee) != 0) {
        harness_fail_machine(NULL, "getcontext: %s", strerror(errno));
    }
    callee.uc_stack.ss_sp = stack;
    callee.uc_stack.ss_size = size;
    callee.uc_link = &caller;
    makecontext(&callee, function, 0);
    if (swapcontext(&caller, &callee) != 0) {
        harness_fail_machine(NULL, "swapcontext: %s", strerror(errno));
    }
}
#endif
