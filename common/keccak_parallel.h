/* Private: Keccak-f[1600] on several independent states, in the fastest way for the core. */
#ifndef PQV8_KECCAK_PARALLEL_H
#define PQV8_KECCAK_PARALLEL_H

#include "pqv8_isa.h"

/* Which widths have code of their own. Two states in plain NEON are slower than two in scalar code.
 * Scalar code beside the vectors pays where it finds dispatch slots that they leave over: two
 * scalar states to a pair, or one to two pairs where every pipe runs the SHA3 instructions. */
#define PQV8_KECCAK_HAS_X2 PQV8_HAS_SHA3
#if PQV8_AARCH64 && !PQV8_SLOW_VECTOR_DISPATCH && !PQV8_HAS_FAST_SHA3
#define PQV8_KECCAK_HAS_X4 1
#else
#define PQV8_KECCAK_HAS_X4 0
#endif
#define PQV8_KECCAK_HAS_X5 PQV8_HAS_FAST_SHA3

/* The widest of them. A multiple of this count of states is fastest. */
#define PQV8_KECCAK_WIDTH                                                                          \
    (PQV8_KECCAK_HAS_X5 ? 5 : PQV8_KECCAK_HAS_X4 ? 4 : PQV8_KECCAK_HAS_X2 ? 2 : 1)

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

#include "keccak.h"

/* As keccak_x1, for several consecutive states. Their outputs are consecutive too. Each exists
 * only where its macro above is 1. */
void PQV8_COMMON(keccak_x2)(void *out, const uint64_t *in, size_t bytes);
void PQV8_COMMON(keccak_x4)(void *out, const uint64_t *in, size_t bytes);
void PQV8_COMMON(keccak_x5)(void *out, const uint64_t *in, size_t bytes);

/* The same for any count of states, on every target. */
static inline void pqv8_keccak_parallel(void *out, const uint64_t *in, size_t bytes, size_t count) {
    uint8_t *outputs = (uint8_t *)out;
    size_t done = 0;
#if PQV8_KECCAK_HAS_X5
    for (; count - done >= 5; done += 5) {
        PQV8_COMMON(keccak_x5)(outputs + done * bytes, in + done * PQV8_KECCAK_LANES, bytes);
    }
#endif
#if PQV8_KECCAK_HAS_X4
    for (; count - done >= 4; done += 4) {
        PQV8_COMMON(keccak_x4)(outputs + done * bytes, in + done * PQV8_KECCAK_LANES, bytes);
    }
#endif
#if PQV8_KECCAK_HAS_X2
    for (; count - done >= 2; done += 2) {
        PQV8_COMMON(keccak_x2)(outputs + done * bytes, in + done * PQV8_KECCAK_LANES, bytes);
    }
#endif
    for (; done < count; done++) {
        PQV8_COMMON(keccak_x1)(outputs + done * bytes, in + done * PQV8_KECCAK_LANES, bytes);
    }
}

#endif

#endif
