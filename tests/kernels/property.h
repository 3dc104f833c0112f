/* Seeded property tests of kernels. A family's file defines `properties`; property.c runs them. */
#ifndef PROPERTY_H
#define PROPERTY_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    void (*check)(void); /* one iteration */
    unsigned iterations; /* at least 4, to reach the ends of the range */
} property;

/* Ends with an entry that has no name. */
extern const property properties[];

/* Inputs from low to high, both included. They are uniform in iteration 0, all high in iteration 1,
 * all low in iteration 2 and a mixture of the two ends in iteration 3. After that each call picks
 * for itself. */
void property_fill_u8(uint8_t *out, size_t count, int32_t low, int32_t high);
void property_fill_u16(uint16_t *out, size_t count, int32_t low, int32_t high);
void property_fill_i16(int16_t *out, size_t count, int32_t low, int32_t high);

/* Uniform in every iteration, and below the bound. */
uint32_t property_below(uint32_t bound);
unsigned property_iteration(void);

/* Random bytes that last for the iteration. An inaccessible page follows them in even iterations,
 * and precedes them in odd ones. */
void *property_buffer(size_t size);

/* A failure names the property, the iteration and the line, and ends the program. */
#define EXPECT(condition) ((condition) ? (void)0 : property_fail(__LINE__, #condition))
_Noreturn void property_fail(int line, const char *condition);

#endif
