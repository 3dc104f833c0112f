/* A simulated AVR, whose functions the harness calls as a C program on that chip would. */
#ifndef HARNESS_CHIP_H
#define HARNESS_CHIP_H

#include <stddef.h>
#include <stdint.h>

#include "../avr/firmware.h"

/* Loads the firmware, and runs its start-up code. Fails if it has an orphan section. */
void harness_chip_start(const char *path);
uint16_t harness_chip_about(enum firmware_word word);
/* Returns the chip's RAM from this address on. */
const uint8_t *harness_chip_memory(uint16_t address);
uint16_t harness_chip_word(uint16_t address);
uint64_t harness_chip_cycles(void);

/* A number, or a buffer that is copied to the chip and passed by its address there. */
struct argument {
    size_t width;     /* in bytes, on the chip */
    uint64_t number;  /* or the size of the buffer */
    const char *name; /* of a buffer, for messages */
    const void *bytes;
    void *output; /* `bytes` again, if the function may change them */
};

#define WORD(value) ((struct argument){2, (value), NULL, NULL, NULL})
#define LONG_LONG(value) ((struct argument){8, (value), NULL, NULL, NULL})
#define INPUT(name, bytes, size) ((struct argument){2, (size), (name), (bytes), NULL})
#define OUTPUT(name, bytes, size) ((struct argument){2, (size), (name), (bytes), (bytes)})

#define MAX_ARGUMENTS 10

/* Calls a function, and returns its int. The cycles run from the CALL to the RET, both included.
 * Fails, blaming `name`, if it crashes, breaks the calling convention, writes where it must not, or
 * runs out of stack. The arguments end with one of width 0. */
int harness_chip_call(const char *name, uint16_t function,
                      const struct argument arguments[MAX_ARGUMENTS]);

/* Puts the buffers and the stack of later calls so many bytes lower, if the RAM has room. */
void harness_chip_shift(uint8_t bytes);

struct chip_memory_use {
    size_t stack; /* with the return address, and the arguments that go there */
    size_t heap;
};

/* Returns the peaks of the latest call. */
struct chip_memory_use harness_chip_memory_use(void);

#endif
