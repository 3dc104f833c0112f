#define _POSIX_C_SOURCE 200809L
#include "pmu.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../platform/sysfs.h"

#define DEVICES "/sys/bus/event_source/devices"

/* Arm's names, Apple's under Linux, and those of x86. */
static const char *const cycle_names[] = {"cpu_cycles", "cycles", "cpu-cycles", NULL};
static const char *const instruction_names[] = {"inst_retired", "instructions", NULL};

/* `list` is such as "0-3,6". */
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

int harness_find_pmu(int core, struct pmu *pmu) {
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

enum pmu_listing harness_pmu_listing(void) {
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
