/* Loops of known length. The tests of the counters replace this file with a simulated core. */
#include "measure.h"

#ifdef __aarch64__
#define EIGHT(line) line line line line line line line line
#define AGAIN "subs %0, %0, #1\n b.ne 1b"

void harness_loop_empty(uint64_t iterations) {
    __asm__ volatile("1:\n" AGAIN : "+r"(iterations) : : "cc");
}

void harness_loop_idle(uint64_t iterations) {
    __asm__ volatile("1:\n" EIGHT("nop\n") AGAIN : "+r"(iterations) : : "cc");
}

void harness_loop_multiply(uint64_t iterations) {
    uint64_t product = UINT64_MAX / 3; /* odd and wide, so that no multiplier finishes early */
    __asm__ volatile("1:\n" EIGHT("mul %1, %1, %2\n") AGAIN
                     : "+&r"(iterations), "+&r"(product)
                     : "r"(UINT64_MAX / 5)
                     : "cc");
}

void harness_loop_estimate(uint64_t iterations) {
    __asm__ volatile("fmov v1.4s, #3.0\n 1:\n" EIGHT("frsqrte v0.4s, v1.4s\n") AGAIN
                     : "+r"(iterations)
                     :
                     : "cc", "v0", "v1");
}
#else
/* Other hosts get loops that only rank the same way. */
void harness_loop_empty(uint64_t iterations) {
    for (; iterations > 0; iterations--) {
        __asm__ volatile("" : "+r"(iterations));
    }
}

void harness_loop_idle(uint64_t iterations) {
    harness_loop_empty(iterations);
}

void harness_loop_multiply(uint64_t iterations) {
    uint64_t product = UINT64_MAX / 3;
    for (uint64_t left = 8 * iterations; left > 0; left--) {
        product *= product;
        __asm__ volatile("" : "+r"(product));
    }
}

void harness_loop_estimate(uint64_t iterations) {
    harness_loop_empty(iterations);
}
#endif
