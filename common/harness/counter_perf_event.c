/* The PMU's cycles in user mode, through Linux's perf_event_open. */
#define _GNU_SOURCE
#include <stddef.h>

#include "counter.h"
#include "protocol.h"

#ifdef __linux__
#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int event;

static const char *explain(int error) {
    switch (error) {
    case EACCES:
        return "the kernel forbids it; allow it with: sudo sysctl kernel.perf_event_paranoid=2";
    case EPERM:
        return "it is not permitted; a container needs --cap-add PERFMON";
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
        return "this machine shows no cycle counter, as is common in virtual machines";
    case ENOSYS:
        return "this kernel or emulator has no perf_event_open";
    default:
        return strerror(error);
    }
}

static void open_event(void) {
    struct perf_event_attr attributes;
    memset(&attributes, 0, sizeof attributes);
    attributes.size = sizeof attributes;
    attributes.type = PERF_TYPE_HARDWARE;
    attributes.config = PERF_COUNT_HW_CPU_CYCLES;
    attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    attributes.pinned = 1;
    attributes.exclude_kernel = 1;
    attributes.exclude_hv = 1;
    event = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0UL);
    if (event < 0) {
        harness_fail("%s", explain(errno));
    }
}

static uint64_t read_event(void) {
    struct {
        uint64_t cycles, time_enabled, time_running;
    } reading;
    if (read(event, &reading, sizeof reading) != (ssize_t)sizeof reading) {
        harness_fail("another program has taken the cycle counter");
    }
    /* A count with gaps could only be scaled up, which is a guess. */
    if (reading.time_running != reading.time_enabled) {
        harness_fail("the cycle counter did not run all the time: it is shared with another "
                     "program, or belongs to another type of core");
    }
    return reading.cycles;
}

const struct counter harness_perf_event = {"perf_event", CYCLES, open_event, read_event};
#else
static void refuse(void) {
    harness_fail("it exists only on Linux");
}

const struct counter harness_perf_event = {"perf_event", CYCLES, refuse, NULL};
#endif
