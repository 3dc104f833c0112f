/* Loops whose cost on a real core is roughly known. Each needs at least one turn. */
#ifndef HARNESS_LOOPS_H
#define HARNESS_LOOPS_H

#include <stdint.h>

/* Two instructions a turn, which take most cores one cycle. */
void harness_loop_empty(uint64_t turns);

/* The others have ten instructions a turn. Eight of them are, in this order: */
/* no-ops, a cycle each at the most; */
void harness_loop_idle(uint64_t turns);
/* multiplications that wait for each other, two cycles each at the least; */
void harness_loop_multiply(uint64_t turns);
/* vector estimates of a square root: a table look-up for a core, a long routine for QEMU. */
void harness_loop_estimate(uint64_t turns);

#endif
