/* A compatibility header for a NIST submission that includes rng.h and does not bring it. */
#ifndef HARNESS_NIST_RNG_H
#define HARNESS_NIST_RNG_H

#include "../../randombytes.h"

#define RNG_SUCCESS 0

#endif
