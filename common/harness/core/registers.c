#include "registers.h"

#ifdef __aarch64__
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "assembly.h"
#include "protocol.h"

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
int harness_call_checking_registers(const char *operation, int (*run)(void)) {
    (void)operation;
    return run();
}
#endif
