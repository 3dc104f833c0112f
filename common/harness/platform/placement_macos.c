/* macOS pins no thread. One can ask for a fast core, and see afterwards where one ran. */
#define _DARWIN_C_SOURCE
#include "placement.h"

#ifdef __APPLE__
#include <ctype.h>
#include <pthread/qos.h>
#include <stdlib.h>
#include <sys/sysctl.h>

#include "../core/protocol.h"
#include "selfcounts.h"

#define MOST_LEVELS 8

static size_t levels; /* of performance, the fastest first; 0 where there is nothing to watch */

struct sysctl_text {
    char text[128];
};

/* Empty where macOS has no such name. */
static struct sysctl_text sysctl_text(const char *name) {
    struct sysctl_text value = {{0}};
    size_t size = sizeof value.text - 1;
    if (sysctlbyname(name, value.text, &size, NULL, 0) != 0) {
        value.text[0] = '\0';
    }
    return value;
}

/* Kernels before xnu-10063.101.15, that of macOS 14.4, list the efficiency cores first. */
static int lists_fastest_first(void) {
    struct sysctl_text version = sysctl_text("kern.osproductversion");
    char *end = NULL;
    long major = strtol(version.text, &end, 10);
    return major > 14 || (major == 14 && *end == '.' && strtol(end + 1, NULL, 10) >= 4);
}

static void watch_levels(void) {
    int count = 0;
    size_t size = sizeof count;
    int known = sysctlbyname("hw.nperflevels", &count, &size, NULL, 0) == 0;
    if (known && count == 1) {
        return;
    }
    struct selfcounts counts[MOST_LEVELS];
    if (known && count <= MOST_LEVELS && lists_fastest_first() &&
        harness_selfcounts(PER_LEVEL, counts, (size_t)count) == 0) {
        levels = (size_t)count;
    } else {
        harness_say("about placement unchecked");
    }
}

/* The type's name comes from macOS: on an M5 Pro, "performance" is the slower one. */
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

void harness_take_core(int wanted) {
    if (wanted != NO_CORE) {
        harness_fail_as(FAULT_CORE, "leave out --cpu", "macOS cannot pin a program to a core");
    }
    /* A refusal shows as samples from the wrong cores. */
    (void)pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
    watch_levels();
    describe_core();
}

int harness_core(void) {
    return NO_CORE;
}

int harness_clock_follows_load(void) {
    return 1;
}

uint64_t harness_strayed(void) {
    struct selfcounts counts[MOST_LEVELS] = {{0, 0}};
    if (levels != 0 && harness_selfcounts(PER_LEVEL, counts, levels) != 0) {
        harness_give_up(NULL, "macOS no longer tells which cores the program runs on");
    }
    uint64_t elsewhere = 0;
    for (size_t level = 1; level < levels; level++) {
        elsewhere += counts[level].cycles;
    }
    return elsewhere;
}
#endif
