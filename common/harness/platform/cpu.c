#define _GNU_SOURCE
#include "cpu.h"

#include <stddef.h>

#include "../core/protocol.h"

#ifdef __linux__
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
            harness_fail_as(FAULT_SCHEME, "choose another board with -p",
                            "this CPU lacks the %s extension that the program was built for",
                            feature->name);
        }
    }
}
