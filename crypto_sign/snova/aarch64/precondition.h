#ifndef SNOVA_PRECONDITION_H
#define SNOVA_PRECONDITION_H

/* Stops the build if a condition on a shape is false. The arguments of an inlined function are not
 * constants to _Static_assert, so the assembler reports it. A build for debugging, in which they
 * are not constants at all, traps instead. Ask for a constant before the branch: within it, gcc's
 * -Og takes the condition for one. */
#define PRECONDITION(condition, message)                                                           \
    do {                                                                                           \
        const int holds_ = (condition);                                                            \
        if (__builtin_constant_p(holds_) && !holds_) {                                             \
            __asm__ volatile(".error \"" message "\"");                                            \
        }                                                                                          \
        if (!holds_) {                                                                             \
            __builtin_trap();                                                                      \
        }                                                                                          \
    } while (0)

#endif
