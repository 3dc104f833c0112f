/* The last resort: elapsed time, which includes whatever else the machine did meanwhile. */
#define _POSIX_C_SOURCE 200809L
#define _DARWIN_C_SOURCE
#include <errno.h>
#include <string.h>
#include <time.h>

#include "../core/counter.h"
#include "../core/protocol.h"

/* The raw clock is never slewed, and on macOS it alone is finer than a microsecond. */
#ifdef CLOCK_MONOTONIC_RAW
#define CLOCK CLOCK_MONOTONIC_RAW
#else
#define CLOCK CLOCK_MONOTONIC
#endif

static void open_clock(void) {}

static uint64_t read_clock(void) {
    struct timespec now;
    if (clock_gettime(CLOCK, &now) != 0) {
        harness_give_up(NULL, "clock_gettime: %s", strerror(errno));
    }
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

const struct counter harness_clock = {
    .name = "clock", .unit = NANOSECONDS, .open = open_clock, .read = read_clock};
