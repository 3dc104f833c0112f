#ifndef HARNESS_CPU_H
#define HARNESS_CPU_H

/* Fails if this program was compiled for an extension that the CPU lacks. */
void harness_require_features(void);

#endif
