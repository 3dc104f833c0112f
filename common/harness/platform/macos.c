/* hal.h's placement for macOS, which pins no thread. A thread can ask for a fast core, and see
 * afterwards where it ran. */
#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#include "hal.h"
#include "os.h"

#ifdef __APPLE__
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread/qos.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysctl.h>

#define MAX_LEVELS 8

static size_t levels; /* of performance, the fastest first; 0 if placement is not checked */

int harness_selfcounts(enum selfcounts_kind kind, struct selfcounts *counts, size_t count) {
    static int (*call)(uint32_t kind, void *destination, size_t size);
    if (call == NULL) {
        void *address = dlsym(RTLD_DEFAULT, "thread_selfcounts");
        if (address == NULL) {
            return ENOSYS;
        }
        memcpy((void *)&call, (void *)&address, sizeof address); /* ISO C has no such cast */
    }
    return call((uint32_t)kind, counts, count * sizeof *counts) == 0 ? 0 : errno;
}

struct sysctl_text {
    char text[128];
};

/* Returns the value of a sysctl, or an empty one where macOS has no such name. */
static struct sysctl_text sysctl_text(const char *name) {
    struct sysctl_text value = {{0}};
    size_t size = sizeof value.text - 1;
    if (sysctlbyname(name, value.text, &size, NULL, 0) != 0) {
        value.text[0] = '\0';
    }
    return value;
}

/* Returns whether thread_selfcounts lists the fastest level first. Before xnu-10063.101.15, that of
 * macOS 14.4, the efficiency cores come first. */
static int lists_fastest_first(void) {
    struct sysctl_text version = sysctl_text("kern.osproductversion");
    char *end = NULL;
    long major = strtol(version.text, &end, 10);
    return major > 14 || (major == 14 && *end == '.' && strtol(end + 1, NULL, 10) >= 4);
}

/* Finds the number of levels, or prints that the placement cannot be checked. */
static void find_levels(void) {
    int count = 0;
    size_t size = sizeof count;
    int known = sysctlbyname("hw.nperflevels", &count, &size, NULL, 0) == 0;
    if (known && count == 1) {
        return;
    }
    struct selfcounts counts[MAX_LEVELS];
    if (known && count <= MAX_LEVELS && lists_fastest_first() &&
        harness_selfcounts(PER_LEVEL, counts, (size_t)count) == 0) {
        levels = (size_t)count;
    } else {
        harness_say("about placement unchecked");
    }
}

/* Prints the chip and macOS's name for its fastest type of core: on an M5 Pro, "performance" is the
 * slower one. */
static void describe_core(void) {
    struct sysctl_text brand = sysctl_text("machdep.cpu.brand_string");
    struct sysctl_text type = sysctl_text("hw.perflevel0.name");
    if (brand.text[0] == '\0') {
        return;
    }
    if (levels == 0) {
        harness_say("about cpu %s", brand.text);
        return;
    }
    type.text[0] = (char)tolower((unsigned char)type.text[0]);
    harness_say("about cpu %s %s core", brand.text, type.text[0] == '\0' ? "fastest" : type.text);
}

struct placement harness_hal_take_core(int wanted) {
    if (wanted != NO_CORE) {
        harness_fail_as(FAULT_CORE, "leave out --cpu", "macOS cannot pin a program to a core");
    }
    /* A refusal shows as samples from the wrong cores. */
    (void)pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
    find_levels();
    describe_core();
    return (struct placement){.core = NO_CORE, .frequency_scaling = 1};
}

uint64_t harness_hal_slow_core_cycles(void) {
    struct selfcounts counts[MAX_LEVELS] = {{0, 0}};
    if (levels != 0 && harness_selfcounts(PER_LEVEL, counts, levels) != 0) {
        harness_fail_machine(NULL, "macOS no longer tells which cores the program runs on");
    }
    uint64_t elsewhere = 0;
    for (size_t level = 1; level < levels; level++) {
        elsewhere += counts[level].cycles;
    }
    return elsewhere;
}
#endif
