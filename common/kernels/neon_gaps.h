/* The first step in packing values of fewer than 16 bits. */
#ifndef PQV8_KERNELS_NEON_GAPS_H
#define PQV8_KERNELS_NEON_GAPS_H

#include <arm_neon.h>

#include "pqv8_neon.h"
#include "unrolling.h" /* for the variants that get its names from here */

/* Closes the gaps between the four values of d bits in each half. What lies above d bits is
 * ignored, and what comes to lie above 4d bits means nothing. */
PQV8_FORCE_INLINE uint64x2_t close_gaps(uint16x8_t values, unsigned d) {
    const uint32x4_t ones = (uint32x4_t)values;
    const uint64x2_t twos =
        (uint64x2_t)vbslq_u32(vdupq_n_u32((1U << d) - 1), ones, ones >> (16 - d));
    return vbslq_u64(vdupq_n_u64((1ULL << 2 * d) - 1), twos, twos >> (32 - 2 * d));
}

#endif
