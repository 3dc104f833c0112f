/* The core that the measuring thread runs on. */
#ifndef HARNESS_PLACEMENT_H
#define HARNESS_PLACEMENT_H

#include <stdint.h>

#define NO_CORE (-1)

/* Moves to that core, or for NO_CORE to one of the fastest type, and prints what is known of it. */
void harness_take_core(int wanted);
/* The core that the thread is pinned to, or NO_CORE. */
int harness_core(void);
/* Whether the system sets that core's clock by its load. */
int harness_clock_follows_load(void);
/* A figure that grows whenever the thread runs on a slower type of core. Where threads can be
 * pinned it stays 0, and a thread that has lost its core fails. */
uint64_t harness_strayed(void);

#endif
