/* Eight coefficients in a register. All arithmetic wraps at 2^16, of which q and p are divisors. */
#ifndef NEON_VECTOR_H
#define NEON_VECTOR_H

#include <arm_neon.h>
#include <stddef.h>

typedef uint16x8_t vector;

#define LANES 8

/* These make sizes into constants, so that small arrays of vectors stay in registers. */
#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

#endif
