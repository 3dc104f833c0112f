/* Clears the stack that a finished computation used. That reaches the compiler's spills and saved
 * registers, which wiping variables does not.
 *
 * The computation runs in a function that is not inlined. Its steps with large frames note their
 * depth, so the burn fits any compiler's layout. Its caller then burns. */
#ifndef SNOVA_BURN_H
#define SNOVA_BURN_H

#include "secret.h"

#define SNOVA_NOINLINE __attribute__((noinline))

/* The lowest address in use so far. Stacks grow downwards. */
typedef struct {
    uintptr_t lowest;
} snova_depth;

#define SNOVA_NO_DEPTH ((snova_depth){UINTPTR_MAX})

/* Notes the caller's frame, and `more` bytes below it. It must not be the caller's last statement,
 * since a tail call gives up the frame first. */
static SNOVA_NOINLINE __attribute__((unused)) void snova_note_depth(snova_depth *depth,
                                                                    size_t more) {
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0) - more;

    if (here < depth->lowest) {
        depth->lowest = here;
    }
}

/* Zeroes the stack from the caller's frame to `margin` bytes past the depth, for the small frames
 * that were not noted. On AArch64 it also zeroes the registers that a call does not restore. */
static inline __attribute__((always_inline)) void snova_burn(snova_depth depth, size_t margin) {
#if defined(__aarch64__) && defined(__ARM_NEON)
    /* sp moves with the stores, so none lies below it and none jumps a guard page. */
    __asm__ volatile(
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, "
        "22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n\t"
        "movi v\\n\\().16b, #0\n\t"
        ".endr\n\t"
        "mov x0, sp\n\t"
        "mov x1, #-64\n\t"
        "sub sp, sp, #64\n"
        "1:\n\t"
        ".rept 8\n\t"
        "st1 {v0.16b - v3.16b}, [sp], x1\n\t"
        ".endr\n\t"
        "cmp sp, %x0\n\t"
        "b.hi 1b\n\t"
        "mov sp, x0\n\t"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17\n\t"
        "mov x\\n, #0\n\t"
        ".endr"
        :
        : "r"((uint64_t)(depth.lowest - margin - 64))
        : "cc", "memory", "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
          "x12", "x13", "x14", "x15", "x16", "x17", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7",
          "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20",
          "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31");
#else
    const size_t bytes = (uintptr_t)__builtin_frame_address(0) - depth.lowest + margin;

    pqv8_wipe(__builtin_alloca(bytes), bytes);
#endif
}

#endif
