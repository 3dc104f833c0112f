/* The path under which PQClean's schemes look for two-way SHAKE, with what they expect beside it.
 */
#ifndef PQV8_KECCAK2X_FIPS202X2_H
#define PQV8_KECCAK2X_FIPS202X2_H

#include "shake_x2.h"

#ifdef __aarch64__
#include <arm_neon.h>

typedef uint64x2_t v128;
#endif

#endif
