#define _GNU_SOURCE
#include "placement.h"

#ifdef __linux__
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "../core/protocol.h"
#include "sysfs.h"

#define CORE_FILE "/sys/devices/system/cpu/cpu%d/"

static int pinned = NO_CORE;

static long figure(int core, const char *name) {
    return strtol(harness_sysfs(CORE_FILE "%s", core, name).text, NULL, 10);
}

/* By the kernel's rating, then by top clock. Of equals the last: the first serves interrupts. */
static int fastest_core(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return NO_CORE;
    }
    int best = NO_CORE;
    long best_capacity = 0, best_clock = 0;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (!CPU_ISSET(core, &allowed)) {
            continue;
        }
        long capacity = figure(core, "cpu_capacity");
        long clock = figure(core, "cpufreq/cpuinfo_max_freq");
        if (capacity > best_capacity || (capacity == best_capacity && clock >= best_clock)) {
            best = core;
            best_capacity = capacity;
            best_clock = clock;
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

void harness_take_core(int wanted) {
    int core = wanted == NO_CORE ? fastest_core() : wanted;
    if (pin(core)) {
        pinned = core;
        (void)harness_strayed();
        harness_say("core %d", core);
        describe("midr", "regs/identification/midr_el1");
        describe("governor", "cpufreq/scaling_governor");
    } else if (wanted != NO_CORE) {
        harness_fail_as(FAULT_CORE, "choose another with --cpu", "cannot run on core %d: %s",
                        wanted,
                        errno == EINVAL ? "it is absent, offline or outside this program's cpuset"
                                        : strerror(errno));
    }
}

int harness_core(void) {
    return pinned;
}

int harness_clock_follows_load(void) {
    struct sysfs_line governor = harness_sysfs(CORE_FILE "cpufreq/scaling_governor", pinned);
    return governor.text[0] != '\0' && strcmp(governor.text, "performance") != 0;
}

uint64_t harness_strayed(void) {
    int core = pinned == NO_CORE ? NO_CORE : sched_getcpu();
    if (core >= 0 && core != pinned) {
        harness_give_up(NULL, "the program was pinned to core %d, but ran on core %d", pinned,
                        core);
    }
    return 0;
}
#endif
