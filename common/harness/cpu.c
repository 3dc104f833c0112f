#define _GNU_SOURCE
#include "cpu.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol.h"

#ifdef __linux__
#include <sched.h>
#include <sys/auxv.h>
#elif defined(__APPLE__)
#include <sys/sysctl.h>
#endif

struct feature {
    const char *name;
    unsigned hwcap_bit;
    const char *sysctl;
};

static const struct feature required[] = {
#if defined(__ARM_FEATURE_AES) || defined(__ARM_FEATURE_CRYPTO)
    {"aes", 3, "hw.optional.arm.FEAT_AES"},
#endif
#if defined(__ARM_FEATURE_SHA2) || defined(__ARM_FEATURE_CRYPTO)
    {"sha2", 6, "hw.optional.arm.FEAT_SHA256"},
#endif
#ifdef __ARM_FEATURE_SHA3
    {"sha3", 17, "hw.optional.armv8_2_sha3"},
#endif
#ifdef __ARM_FEATURE_SHA512
    {"sha512", 21, "hw.optional.armv8_2_sha512"},
#endif
#ifdef __ARM_FEATURE_ATOMICS
    {"lse", 8, "hw.optional.armv8_1_atomics"},
#endif
#ifdef __ARM_FEATURE_DOTPROD
    {"dotprod", 20, "hw.optional.arm.FEAT_DotProd"},
#endif
#ifdef __ARM_FEATURE_SVE
    {"sve", 22, "hw.optional.arm.FEAT_SVE"},
#endif
    {NULL, 0, NULL},
};

static int is_missing(const struct feature *feature) {
#ifdef __linux__
    return ((getauxval(AT_HWCAP) >> feature->hwcap_bit) & 1) == 0;
#elif defined(__APPLE__)
    int present = 0;
    size_t size = sizeof present;
    /* Older systems lack some of the names, which says nothing about the CPU. */
    return sysctlbyname(feature->sysctl, &present, &size, NULL, 0) == 0 && !present;
#else
    (void)feature;
    return 0;
#endif
}

void harness_require_features(void) {
    for (const struct feature *feature = required; feature->name != NULL; feature++) {
        if (is_missing(feature)) {
            harness_fail("this CPU lacks the %s extension that the program was built for; "
                         "choose another board with -p",
                         feature->name);
        }
    }
}

#ifdef __linux__
/* The kernel's rating of a core, or 0 where it has none. */
static long capacity(int core) {
    char path[64];
    char text[32];
    (void)snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/cpu_capacity", core);
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return 0;
    }
    long value = fgets(text, sizeof text, file) == NULL ? 0 : strtol(text, NULL, 10);
    (void)fclose(file);
    return value;
}

int harness_pin(void) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0) {
        return -1;
    }
    /* Of equals take the last: the first core usually serves the interrupts. */
    int best = 0;
    long best_capacity = 0;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (CPU_ISSET(core, &cores) && capacity(core) >= best_capacity) {
            best = core;
            best_capacity = capacity(core);
        }
    }
    CPU_ZERO(&cores);
    CPU_SET(best, &cores);
    return sched_setaffinity(0, sizeof cores, &cores) == 0 ? best : -1;
}
#else
int harness_pin(void) {
    return -1;
}
#endif
