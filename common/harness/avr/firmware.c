/* The main of a program for an AVR. It only starts the chip and says where things are: the harness
 * runs beside the simulator, in ../simavr, so that nearly all of the RAM is the scheme's. */
#include "firmware.h"

#include <stdint.h>

#include "../core/scheme.h"

#define QUOTED(name) #name
#define TEXT_OF(macro) QUOTED(macro)
#define CHIP "\"" TEXT_OF(__AVR_DEVICE_NAME__) "\""

/* Names the chip, in the tag that simavr reads. The section is not loaded. */
__asm__(".pushsection .mmcu, \"\", @progbits\n"
        ".byte 1, 2f - 1f\n"
        "1: .asciz " CHIP "\n"
        "2: .popsection");

/* Only their addresses count here. */
const char harness_aead_kind = 0, harness_stream_kind = 1;

/* NOLINTBEGIN(*-reserved-identifier,cert-*): the linker's and avr-libc's */
extern char __heap_start;
extern char *__brkval __attribute__((weak));
/* NOLINTEND(*-reserved-identifier,cert-*) */

static void loop(uint16_t iterations) {
    __asm__ volatile("1: sbiw %0, 1\n brne 1b" : "+w"(iterations));
}

int main(void) {
    const uintptr_t words[FIRMWARE_WORDS] = {
        [FIRMWARE_SCHEME] = (uintptr_t)&harness_scheme,
        [FIRMWARE_AEAD_KIND] = (uintptr_t)&harness_aead_kind,
        [FIRMWARE_HEAP_START] = (uintptr_t)&__heap_start,
        [FIRMWARE_HEAP_END] = (uintptr_t)&__brkval,
        [FIRMWARE_LOOP] = (uintptr_t)loop,
    };
    __asm__ volatile("cli\n sleep" : : "z"(words) : "memory");
    return 0;
}
