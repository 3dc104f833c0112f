/* The PMU's cycles and instructions in user mode, through Linux's perf_event_open. */
#define _GNU_SOURCE
#include "../core/counter.h"
#include "../core/protocol.h"
#include "../platform/hal.h"
#include "../platform/os.h"

#ifdef __linux__
#include <dirent.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DEVICES "/sys/bus/event_source/devices"

/* Linux has a PMU for each type of core, and an event counts only on the cores of its own. */
struct pmu {
    char name[256];
    uint32_t type;
    uint64_t cycles, instructions; /* the numbers of the two events */
    int has_instructions;
};

enum pmu_listing { PMUS_UNKNOWN, NO_PMU_LISTED, PMU_LISTED };

/* Arm's names, Apple's under Linux, and those of x86. */
static const char *const cycle_names[] = {"cpu_cycles", "cycles", "cpu-cycles", NULL};
static const char *const instruction_names[] = {"inst_retired", "instructions", NULL};

/* Returns whether a list such as "0-3,6" holds the core. */
static int holds(const char *list, int core) {
    while (*list >= '0' && *list <= '9') {
        char *end = NULL;
        long first = strtol(list, &end, 10);
        long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        if (first <= core && core <= last) {
            return 1;
        }
        list = *end == ',' ? end + 1 : end;
    }
    return 0;
}

/* Looks up the first of these events that the PMU has, and returns whether it can be used. */
static int find_event(const char *pmu, const char *const *names, uint64_t *number) {
    static const char prefix[] = "event=";
    for (; *names != NULL; names++) {
        struct sysfs_line line = harness_sysfs(DEVICES "/%s/events/%s", pmu, *names);
        if (strncmp(line.text, prefix, strlen(prefix)) == 0) {
            char *end = NULL;
            *number = strtoull(line.text + strlen(prefix), &end, 0);
            return *end == '\0'; /* further terms would need the PMU's bit layout */
        }
    }
    return 0;
}

static int describe(const char *name, int core, struct pmu *pmu) {
    if (!holds(harness_sysfs(DEVICES "/%s/cpus", name).text, core) ||
        !find_event(name, cycle_names, &pmu->cycles)) {
        return 0;
    }
    (void)snprintf(pmu->name, sizeof pmu->name, "%.255s", name);
    pmu->type = (uint32_t)strtoul(harness_sysfs(DEVICES "/%s/type", name).text, NULL, 10);
    pmu->has_instructions = find_event(name, instruction_names, &pmu->instructions);
    return pmu->type != 0;
}

/* Returns whether sysfs lists a PMU for this core that counts cycles, and describes it. */
static int find_pmu(int core, struct pmu *pmu) {
    DIR *devices = opendir(DEVICES);
    if (devices == NULL) {
        return 0;
    }
    const struct dirent *entry = readdir(devices);
    while (entry != NULL && !describe(entry->d_name, core, pmu)) {
        entry = readdir(devices);
    }
    int found = entry != NULL;
    (void)closedir(devices);
    return found;
}

/* Returns whether sysfs lists a PMU for any core; unknown where that list is absent or hidden. */
static enum pmu_listing list_pmus(void) {
    DIR *devices = opendir(DEVICES);
    if (devices == NULL) {
        return PMUS_UNKNOWN;
    }
    enum pmu_listing listing = PMUS_UNKNOWN;
    const struct dirent *entry = NULL;
    while (listing != PMU_LISTED && (entry = readdir(devices)) != NULL) {
        /* A PMU of cores names them, unless it is the only one of an x86. */
        if (strcmp(entry->d_name, "cpu") == 0 ||
            harness_sysfs(DEVICES "/%s/cpus", entry->d_name).text[0] != '\0') {
            listing = PMU_LISTED;
        } else if (harness_sysfs(DEVICES "/%s/type", entry->d_name).text[0] != '\0') {
            listing = NO_PMU_LISTED;
        }
    }
    (void)closedir(devices);
    return listing;
}

static int leader;
static struct {
    uint64_t events, time_enabled, time_running, cycles, instructions;
} latest;

_Noreturn static void explain_denial(void) {
    long level = strtol(harness_sysfs("/proc/sys/kernel/perf_event_paranoid").text, NULL, 10);
    if (level > 2) {
        harness_fail_machine("allow it with: sudo sysctl kernel.perf_event_paranoid=2",
                             "kernel.perf_event_paranoid is %ld, which forbids it", level);
    }
    harness_fail_machine("run as root, or on Android: setprop security.perf_harden 0",
                         "a security policy such as SELinux forbids it");
}

/* Fails with the likely cause of an error of perf_event_open, and its remedy. */
_Noreturn static void explain(int error) {
    enum pmu_listing listing = list_pmus();
    /* Permission is checked first, but it would not help where there is nothing to open. */
    switch (listing == NO_PMU_LISTED ? ENOENT : error) {
    case EACCES:
        explain_denial();
    case EPERM:
        harness_fail_machine("start the container with --cap-add PERFMON",
                             "it is blocked, most likely by a container's seccomp profile");
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
        harness_fail_machine(
            "in a virtual machine, enable its virtual PMU or take a bare-metal one; on "
            "a board, boot a kernel and device tree with one",
            "this machine shows no PMU");
    case ENOSYS:
        harness_fail_machine(listing == PMU_LISTED
                                 ? "start the container that hides it with --cap-add PERFMON"
                                 : "boot a kernel with CONFIG_PERF_EVENTS",
                             "there is no perf_event_open here");
    case EBUSY:
        harness_fail_machine("stop that profiler", "another program has the PMU to itself");
    case EMFILE:
        harness_fail_machine("raise the limit with ulimit -n", "there are too many open files");
    case EINVAL:
    case E2BIG:
        harness_fail_machine("try a newer kernel",
                             "the kernel does not understand the request (%s)", strerror(error));
    default:
        harness_fail_machine(NULL, "perf_event_open: %s", strerror(error));
    }
}

/* Opens an event and returns its descriptor. With `group` -1 it leads a new, disabled group. */
static int open_event(uint32_t type, uint64_t number, int group) {
    struct perf_event_attr attributes;
    memset(&attributes, 0, sizeof attributes);
    attributes.size = sizeof attributes;
    attributes.type = type;
    attributes.config = number;
    attributes.read_format =
        PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    attributes.disabled = group < 0;
    attributes.pinned = group < 0;
    attributes.exclude_kernel = 1;
    attributes.exclude_hv = 1;
    attributes.exclude_guest = 1; /* the driver for Apple's cores insists */
    return (int)syscall(SYS_perf_event_open, &attributes, 0L, -1L, (long)group, 0UL);
}

static void open_group(int core) {
    if (core == NO_CORE) {
        harness_fail_machine("allow it sched_setaffinity",
                             "the program cannot pin itself to a core");
    }
    struct pmu pmu;
    if (!find_pmu(core, &pmu)) {
        /* Should these belong to another type of core, every count has gaps and none is used. */
        pmu = (struct pmu){"generic", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES,
                           PERF_COUNT_HW_INSTRUCTIONS, 1};
    }
    leader = open_event(pmu.type, pmu.cycles, -1);
    if (leader < 0) {
        explain(errno);
    }
    if (pmu.has_instructions) {
        (void)open_event(pmu.type, pmu.instructions, leader); /* cycles will do without them */
    }
    if (ioctl(leader, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP) != 0) {
        harness_fail_machine(NULL, "cannot start the counters: %s", strerror(errno));
    }
    harness_say("about pmu %s", pmu.name);
    harness_say("about scope user mode");
}

static uint64_t read_cycles(void) {
    ssize_t size = read(leader, &latest, sizeof latest);
    if (size < 0) {
        harness_fail_machine(NULL, "cannot read the counters: %s", strerror(errno));
    }
    /* A pinned group that finds no room on the PMU reads as empty. */
    if ((size_t)size < sizeof latest - sizeof latest.instructions) {
        harness_fail_machine("stop that profiler", "another program has taken the PMU's counters");
    }
    return latest.cycles;
}

static uint64_t instructions(void) {
    return latest.instructions;
}

static uint64_t gaps(void) {
    (void)read_cycles();
    return latest.time_enabled - latest.time_running;
}

const struct counter harness_perf_event = {.unit = CYCLES,
                                           .open = open_group,
                                           .read = read_cycles,
                                           .instructions = instructions,
                                           .gaps = gaps};
#endif
