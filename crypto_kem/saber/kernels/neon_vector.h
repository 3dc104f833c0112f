/* Eight coefficients in a register. All arithmetic wraps at 2^16, of which q and p are divisors. */
#ifndef NEON_VECTOR_H
#define NEON_VECTOR_H

#include <arm_neon.h>
#include <stddef.h>

#include "pqv8_neon.h"

typedef uint16x8_t vector;

#define LANES 8

#endif
