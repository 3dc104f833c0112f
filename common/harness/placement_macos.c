/* macOS pins no thread. One can ask for a performance core, and see afterwards where one ran. */
#define _DARWIN_C_SOURCE
#include "placement.h"

#ifdef __APPLE__
#include <pthread/qos.h>
#include <stdlib.h>
#include <sys/sysctl.h>

#include "protocol.h"
#include "selfcounts.h"

#define MOST_LEVELS 8

static size_t levels; /* of performance, the fastest first; 0 where there is nothing to watch */

/* Earlier kernels list the efficiency cores first. The order is confirmed for macOS 15. */
static int lists_fastest_first(void) {
    char version[32] = "";
    size_t size = sizeof version - 1;
    return sysctlbyname("kern.osproductversion", version, &size, NULL, 0) == 0 &&
           strtol(version, NULL, 10) >= 15;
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

void harness_take_core(int wanted) {
    if (wanted != NO_CORE) {
        harness_fail("macOS cannot pin a program to a core; leave out --cpu");
    }
    /* A refusal shows as samples from the wrong cores. */
    (void)pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
    watch_levels();
    char brand[128] = "";
    size_t size = sizeof brand - 1;
    if (sysctlbyname("machdep.cpu.brand_string", brand, &size, NULL, 0) == 0 && brand[0] != '\0') {
        harness_say("about cpu %s%s", brand, levels == 0 ? "" : " performance core");
    }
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
        harness_fail("macOS no longer tells which cores the program runs on");
    }
    uint64_t elsewhere = 0;
    for (size_t level = 1; level < levels; level++) {
        elsewhere += counts[level].cycles;
    }
    return elsewhere;
}
#endif
