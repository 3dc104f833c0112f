/* Linux as the harness meets it. These definitions take the place of the C library's.
 * /sys and /proc are below ROOT. Of six cores, 2 and 3 are fast and have a PMU of their own. */
#define _GNU_SOURCE
#include "core.h"

#ifdef __linux__
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
#define CORES 6
#define LEADER 900
#define SLOW_PMU 8
#define FAST_PMU 9

static int current, enabled;
static struct perf_event_attr events[2];
static size_t event_count;

static int failure(int error) {
    errno = error;
    return -1;
}

int open(const char *path, int flags, ...) {
    char moved[1024];
    (void)snprintf(moved, sizeof moved, "%s%s", getenv("ROOT"), path);
    return openat(AT_FDCWD, moved, flags);
}

DIR *opendir(const char *path) {
    int directory = open(path, O_RDONLY);
    return directory < 0 ? NULL : fdopendir(directory);
}

static int is_allowed(int number) {
    return (setting("ALLOWED", (1 << CORES) - 1) >> number & 1) != 0;
}

int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set) {
    (void)pid;
    memset(set, 0, size);
    for (int number = 0; number < CORES; number++) {
        if (is_allowed(number)) {
            CPU_SET(number, set);
        }
    }
    return 0;
}

int sched_setaffinity(pid_t pid, size_t size, const cpu_set_t *set) {
    (void)pid;
    if (setting("NO_PINNING", 0)) {
        return failure(EPERM);
    }
    for (int number = 0; number < CORES; number++) {
        if (CPU_ISSET_S(number, size, set) && is_allowed(number)) {
            current = number;
            core.is_slow = number != 2 && number != 3;
            return 0;
        }
    }
    return failure(EINVAL);
}

int sched_getcpu(void) {
    return has_fault("moved") ? 0 : current;
}

/* A generic event binds to the first PMU. */
static uint32_t pmu_of(const struct perf_event_attr *event) {
    return event->type == PERF_TYPE_HARDWARE ? SLOW_PMU : event->type;
}

static int is_event(const struct perf_event_attr *event, int instructions) {
    if (event->type == PERF_TYPE_HARDWARE) {
        return event->config ==
               (instructions ? PERF_COUNT_HW_INSTRUCTIONS : PERF_COUNT_HW_CPU_CYCLES);
    }
    if (setting("APPLE", 0)) {
        return event->config == (instructions ? 0x8C : 0x02);
    }
    return event->config == (instructions ? 0x08 : 0x11);
}

static int refusal(const struct perf_event_attr *event, long group) {
    if (setting("ERRNO", 0)) {
        return (int)setting("ERRNO", 0);
    }
    if (event->size != sizeof *event) {
        return E2BIG;
    }
    if (!event->exclude_kernel) {
        return EACCES; /* the paranoid level is 2 */
    }
    if (event->exclude_idle || (setting("APPLE", 0) && !event->exclude_guest)) {
        return EOPNOTSUPP;
    }
    if ((pmu_of(event) != SLOW_PMU && pmu_of(event) != FAST_PMU) ||
        !(is_event(event, 0) || (is_event(event, 1) && !setting("CYCLES_ONLY", 0)))) {
        return ENOENT;
    }
    int fits = group == LEADER && event_count == 1 && !event->pinned &&
               pmu_of(event) == pmu_of(&events[0]);
    return (group == -1 && event_count == 0) || fits ? 0 : EINVAL;
}

long syscall(long number, ...) {
    va_list arguments;
    va_start(arguments, number);
    const struct perf_event_attr *event = va_arg(arguments, const struct perf_event_attr *);
    long pid = va_arg(arguments, long);
    long cpu = va_arg(arguments, long);
    long group = va_arg(arguments, long);
    va_end(arguments);
    if (number != SYS_perf_event_open) {
        return failure(ENOSYS);
    }
    int error = pid != 0 || cpu != -1 ? EACCES : refusal(event, group);
    if (error != 0) {
        return failure(error);
    }
    events[event_count] = *event;
    enabled = !events[0].disabled;
    return LEADER + (long)event_count++;
}

int ioctl(int file, unsigned long request, ...) {
    if (file != LEADER || request != PERF_EVENT_IOC_ENABLE) {
        return failure(ENOTTY);
    }
    enabled = 1;
    return 0;
}

static ssize_t read_group(void *buffer, size_t size) {
    enter_kernel();
    if (has_fault("taken")) {
        return 0;
    }
    uint64_t runs = enabled && pmu_of(&events[0]) == (core.is_slow ? SLOW_PMU : FAST_PMU);
    core.picoseconds += runs ? 0 : 1000000000; /* as in clock_gettime */
    uint64_t format = events[0].read_format, words[5];
    size_t count = 0;
    if (format & PERF_FORMAT_GROUP) {
        words[count++] = event_count;
    }
    if (format & PERF_FORMAT_TOTAL_TIME_ENABLED) {
        words[count++] = core.picoseconds / 1000;
    }
    if (format & PERF_FORMAT_TOTAL_TIME_RUNNING) {
        words[count++] = runs * (core.picoseconds / 1000 - core.uncounted_picoseconds / 1000);
    }
    for (size_t i = 0; i < (format & PERF_FORMAT_GROUP ? event_count : 1); i++) {
        words[count++] = runs * (is_event(&events[i], 0) ? core.cycles : core.instructions);
    }
    if (size < count * sizeof *words) {
        return failure(ENOSPC);
    }
    memcpy(buffer, words, count * sizeof *words);
    return (ssize_t)(count * sizeof *words);
}

ssize_t read(int file, void *buffer, size_t size) {
    struct iovec whole = {buffer, size};
    return file == LEADER ? read_group(buffer, size) : readv(file, &whole, 1);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
#endif
