#include "wipe.h"

#include "secret.h"

void snova_wipe(void *memory, size_t size) {
    uint8_t *at = memory;
    const uint8_t *last = at + size / 512 * 512;

    CHECK_ACCESS(memory, size);
    if (at != last) {
        __asm__ volatile(".irp n, 28, 29, 30, 31\n\t"
                         "movi v\\n\\().16b, #0\n\t"
                         ".endr\n"
                         "1:\n\t"
                         ".rept 8\n\t"
                         "st1 {v28.16b - v31.16b}, [%0], #64\n\t"
                         ".endr\n\t"
                         "cmp %0, %1\n\t"
                         "b.ne 1b"
                         : "+&r"(at)
                         : "r"(last)
                         : "cc", "memory", "v28", "v29", "v30", "v31");
    }
    pqv8_wipe(at, size % 512);
}
