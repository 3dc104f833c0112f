/* Tools for handling secrets: wiping, hiding values from the optimiser, and declassifying. */
#ifndef PQV8_SECRET_H
#define PQV8_SECRET_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Zeroes memory. The compiler must assume that the empty assembly reads it, so the stores stay. */
static inline void pqv8_wipe(void *memory, size_t size) {
    memset(memory, 0, size);
    __asm__ volatile("" : : "r"(memory) : "memory");
}

/* Value barriers return their argument, but the compiler no longer knows its range, and so cannot
 * turn arithmetic on a mask back into a branch. */
static inline uint64_t pqv8_barrier_u64(uint64_t value) {
    __asm__("" : "+r"(value));
    return value;
}

static inline uint32_t pqv8_barrier_u32(uint32_t value) {
    __asm__("" : "+r"(value));
    return value;
}

static inline uint8_t pqv8_barrier_u8(uint8_t value) {
    return (uint8_t)pqv8_barrier_u32(value);
}

#ifdef __aarch64__
/* The same for a NEON variable of any type, in place. */
#define PQV8_BARRIER_VECTOR(variable) __asm__("" : "+w"(variable))
#endif

/* Marks bytes derived from a secret as public from here on. A constant-time checker defines it. */
#ifndef PQV8_DECLASSIFY
#define PQV8_DECLASSIFY(pointer, size) ((void)0)
#endif

#endif
