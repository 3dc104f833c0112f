/* The last resort: elapsed time, which includes whatever else the machine did meanwhile. */
#include "../core/counter.h"
#include "../platform/hal.h"

const struct counter harness_clock = {.unit = NANOSECONDS, .read = harness_hal_nanoseconds};
