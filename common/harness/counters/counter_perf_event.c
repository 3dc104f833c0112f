/* The PMU's cycles and instructions in user mode, through Linux's perf_event_open. */
#define _GNU_SOURCE
#include "../core/counter.h"
#include "../core/protocol.h"

#ifdef __linux__
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../platform/placement.h"
#include "../platform/sysfs.h"
#include "pmu.h"

static int leader;
static struct {
    uint64_t events, time_enabled, time_running, cycles, instructions;
} latest;

_Noreturn static void explain_denial(void) {
    long level = strtol(harness_sysfs("/proc/sys/kernel/perf_event_paranoid").text, NULL, 10);
    if (level > 2) {
        harness_give_up("allow it with: sudo sysctl kernel.perf_event_paranoid=2",
                        "kernel.perf_event_paranoid is %ld, which forbids it", level);
    }
    harness_give_up("run as root, or on Android: setprop security.perf_harden 0",
                    "a security policy such as SELinux forbids it");
}

_Noreturn static void explain(int error) {
    enum pmu_listing listing = harness_pmu_listing();
    /* Permission is checked first, but it would not help where there is nothing to open. */
    switch (listing == NO_PMU_LISTED ? ENOENT : error) {
    case EACCES:
        explain_denial();
    case EPERM:
        harness_give_up("start the container with --cap-add PERFMON",
                        "it is blocked, most likely by a container's seccomp profile");
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
        harness_give_up("in a virtual machine, enable its virtual PMU or take a bare-metal one; on "
                        "a board, boot a kernel and device tree with one",
                        "this machine shows no PMU");
    case ENOSYS:
        harness_give_up(listing == PMU_LISTED
                            ? "start the container that hides it with --cap-add PERFMON"
                            : "boot a kernel with CONFIG_PERF_EVENTS",
                        "there is no perf_event_open here");
    case EBUSY:
        harness_give_up("stop that profiler", "another program has the PMU to itself");
    case EMFILE:
        harness_give_up("raise the limit with ulimit -n", "there are too many open files");
    case EINVAL:
    case E2BIG:
        harness_give_up("try a newer kernel", "the kernel does not understand the request (%s)",
                        strerror(error));
    default:
        harness_give_up(NULL, "perf_event_open: %s", strerror(error));
    }
}

/* With `group` -1 the event leads a new group, which waits to be enabled. */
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

static void open_group(void) {
    if (harness_core() == NO_CORE) {
        harness_give_up("allow it sched_setaffinity", "the program cannot pin itself to a core");
    }
    struct pmu pmu;
    if (!harness_find_pmu(harness_core(), &pmu)) {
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
        harness_give_up(NULL, "cannot start the counters: %s", strerror(errno));
    }
    harness_say("about pmu %s", pmu.name);
    harness_say("about scope user mode");
}

static uint64_t read_cycles(void) {
    ssize_t size = read(leader, &latest, sizeof latest);
    if (size < 0) {
        harness_give_up(NULL, "cannot read the counters: %s", strerror(errno));
    }
    /* A pinned group that finds no room on the PMU reads as empty. */
    if ((size_t)size < sizeof latest - sizeof latest.instructions) {
        harness_give_up("stop that profiler", "another program has taken the PMU's counters");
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

const struct counter harness_perf_event = {.name = "perf_event",
                                           .unit = CYCLES,
                                           .open = open_group,
                                           .read = read_cycles,
                                           .instructions = instructions,
                                           .gaps = gaps};
#else
static void refuse(void) {
    harness_fail_as(FAULT_UNSUPPORTED, NULL, "it exists only on Linux");
}

const struct counter harness_perf_event = {.name = "perf_event", .unit = CYCLES, .open = refuse};
#endif
