/* Linux has a PMU for each type of core, and an event counts only on the cores of its own. */
#ifndef HARNESS_PMU_H
#define HARNESS_PMU_H

#include <stdint.h>

struct pmu {
    char name[256];
    uint32_t type;
    uint64_t cycles, instructions; /* the numbers of the two events */
    int has_instructions;
};

/* Whether sysfs lists a PMU for this core that counts cycles. */
int harness_find_pmu(int core, struct pmu *pmu);

enum pmu_listing { PMUS_UNKNOWN, NO_PMU_LISTED, PMU_LISTED };

/* Whether sysfs lists a PMU for any core. Unknown where that list is absent or hidden. */
enum pmu_listing harness_pmu_listing(void);

#endif
