#ifndef HARNESS_CPU_H
#define HARNESS_CPU_H

/* Fails if this program was compiled for an extension that the CPU lacks. */
void harness_require_features(void);
/* Stays on one core of the fastest type and returns its number, or -1 where that is not possible.
 */
int harness_pin(void);

#endif
