/* COMPATIBILITY: second names for two macros of pqv8_neon.h. Variants get them from this directory,
 * so they must stay. Our own code does not use them. */
#ifndef PQV8_KERNELS_UNROLLING_H
#define PQV8_KERNELS_UNROLLING_H

#include "pqv8_neon.h"

#define INLINE PQV8_FORCE_INLINE
#define UNROLLED PQV8_UNROLL_16

#endif
