/* Checks with more cases than there may be time for, and the bad input that they use. */
#ifndef HARNESS_SWEEP_H
#define HARNESS_SWEEP_H

#include <stddef.h>

#include "buffer.h"

/* Names the check that follows, and gives its sweep `seconds` of CPU time; 0 is no limit. */
void harness_sweep_prepare(const char *check, double seconds);
/* Tries the cases from 0 to `cases` - 1 in an order that spreads evenly, until the time is spent.
 * Says how many it tried, so that a sample is never taken for the whole. */
void harness_sweep(size_t cases, void (*try_case)(size_t index));
/* For a check that chooses its own cases: whether it may take so long, and its report. */
int harness_sweep_affords(double seconds);
void harness_sweep_report(size_t tried, size_t cases);
double harness_cpu_seconds(void);

enum filling { GENUINE, RANDOM, ALL_ONES, ALL_ZERO, FILLINGS };
extern const char *const harness_filling_names[FILLINGS];

/* Makes `copy` a buffer of the size of `genuine`, with those bytes or with others. */
void harness_fill(struct buffer *copy, const struct buffer *genuine, enum filling filling);

#endif
