/* hal.h's placement for Linux, which can pin a thread, and describes its cores in sysfs. */
#define _GNU_SOURCE
#include "hal.h"
#include "os.h"

#ifdef __linux__
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CORE_FILE "/sys/devices/system/cpu/cpu%d/"

static int pinned = NO_CORE;

struct sysfs_line harness_sysfs(const char *format, ...) {
    char path[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);

    struct sysfs_line line = {{0}};
    int file = open(path, O_RDONLY);
    if (file >= 0) {
        if (read(file, line.text, sizeof line.text - 1) > 0) {
            line.text[strcspn(line.text, "\n")] = '\0';
        }
        (void)close(file);
    }
    return line;
}

static long core_attribute(int core, const char *name) {
    return strtol(harness_sysfs(CORE_FILE "%s", core, name).text, NULL, 10);
}

/* Returns the allowed core of the highest capacity, then of the highest maximum frequency. Of
 * equals it takes the last, since the first serves interrupts. */
static int fastest_core(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return NO_CORE;
    }
    int best = NO_CORE;
    long best_capacity = 0, best_frequency = 0;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (!CPU_ISSET(core, &allowed)) {
            continue;
        }
        long capacity = core_attribute(core, "cpu_capacity");
        long frequency = core_attribute(core, "cpufreq/cpuinfo_max_freq");
        if (capacity > best_capacity ||
            (capacity == best_capacity && frequency >= best_frequency)) {
            best = core;
            best_capacity = capacity;
            best_frequency = frequency;
        }
    }
    return best;
}

static int pin(int core) {
    if (core < 0 || core >= CPU_SETSIZE) {
        errno = EINVAL;
        return 0;
    }
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(core, &only);
    return sched_setaffinity(0, sizeof only, &only) == 0;
}

static void describe(const char *key, const char *name) {
    struct sysfs_line line = harness_sysfs(CORE_FILE "%s", pinned, name);
    if (line.text[0] != '\0') {
        harness_say("about %s %s", key, line.text);
    }
}

static int has_frequency_scaling(void) {
    struct sysfs_line governor = harness_sysfs(CORE_FILE "cpufreq/scaling_governor", pinned);
    return governor.text[0] != '\0' && strcmp(governor.text, "performance") != 0;
}

struct placement harness_hal_take_core(int wanted) {
    int core = wanted == NO_CORE ? fastest_core() : wanted;
    if (pin(core)) {
        pinned = core;
        (void)harness_hal_slow_core_cycles();
        harness_say("core %d", core);
        describe("midr", "regs/identification/midr_el1");
        describe("governor", "cpufreq/scaling_governor");
    } else if (wanted != NO_CORE) {
        harness_fail_as(FAULT_CORE, "choose another with --cpu", "cannot run on core %d: %s",
                        wanted,
                        errno == EINVAL ? "it is absent, offline or outside this program's cpuset"
                                        : strerror(errno));
    }
    return (struct placement){pinned, has_frequency_scaling()};
}

uint64_t harness_hal_slow_core_cycles(void) {
    int core = pinned == NO_CORE ? NO_CORE : sched_getcpu();
    if (core >= 0 && core != pinned) {
        harness_fail_machine(NULL, "the program was pinned to core %d, but ran on core %d", pinned,
                             core);
    }
    return 0;
}
#endif
