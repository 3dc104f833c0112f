/* macOS as the harness meets it: kperf, kperfdata, thread_selfcounts and sysctl. CHIP is M1, M4 or
 * M5. The call that FAILING names fails with ERRNO. Each change of the system's state goes to
 * stderr.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core.h"
#include "macos_headers/pthread/qos.h"
#include "macos_headers/sys/sysctl.h"

#define FIXED 1U
#define CONFIGURABLE 2U
#define USER_ONLY 0x20000U
#define WORDS 8

static struct {
    int forced;
    uint32_t counting, thread_counting;
    uint64_t words[WORDS], applied[WORDS];
} state = {.counting = FIXED, .thread_counting = FIXED};

static int failure(int error) {
    errno = error;
    return -1;
}

static int fails(const char *name) {
    return is_set_to("FAILING", name) ? failure((int)setting("ERRNO", EPERM)) : 0;
}

static int changed(void) {
    int configured = 0;
    for (size_t i = 0; i < WORDS; i++) {
        configured |= state.words[i] != 0 || state.applied[i] != 0;
    }
    (void)fprintf(stderr, "forced %d counting %u thread %u configured %d\n", state.forced,
                  state.counting, state.thread_counting, configured);
    return 0;
}

static uint64_t event_number(int instructions) {
    if (is_set_to("CHIP", "M4") || is_set_to("CHIP", "M5")) {
        return instructions ? 0x08 : 0x11;
    }
    return instructions ? 0x8C : 0x02;
}

static int kpc_force_all_ctrs_get(int *forced) {
    *forced = state.forced;
    return fails(__func__);
}

static int kpc_force_all_ctrs_set(int forced) {
    if (fails(__func__)) {
        return -1;
    }
    state.forced = forced;
    return changed();
}

/* Power management keeps two counters until they are forced. */
static uint32_t kpc_get_config_count(uint32_t classes) {
    return classes & CONFIGURABLE ? WORDS - 2 * !state.forced : 0;
}

static uint32_t kpc_get_counter_count(uint32_t classes) {
    return (classes & FIXED ? 2 : 0) + kpc_get_config_count(classes);
}

static int kpc_get_config(uint32_t classes, uint64_t *words) {
    memcpy(words, state.words, kpc_get_config_count(classes) * sizeof *words);
    return fails(__func__);
}

static int kpc_set_config(uint32_t classes, uint64_t *words) {
    for (size_t i = 0; i < kpc_get_config_count(classes); i++) {
        uint64_t number = words[i] & 0xFFFF;
        if (number != 0 && number != event_number(0) && number != event_number(1)) {
            return failure(EPERM);
        }
    }
    if (fails(__func__)) {
        return -1;
    }
    memcpy(state.words, words, kpc_get_config_count(classes) * sizeof *words);
    return changed();
}

static uint32_t kpc_get_counting(void) {
    return state.counting;
}

/* A configuration takes effect only here. */
static int kpc_set_counting(uint32_t classes) {
    if (fails(__func__)) {
        return -1;
    }
    state.counting = classes;
    memcpy(state.applied, state.words, sizeof state.words);
    return changed();
}

static uint32_t kpc_get_thread_counting(void) {
    return state.thread_counting;
}

static int kpc_set_thread_counting(uint32_t classes) {
    if (fails(__func__)) {
        return -1;
    }
    state.thread_counting = classes;
    return changed();
}

static uint64_t counted_by(uint64_t word) {
    if ((word & 0xFFFF) == event_number(0)) {
        return core.cycles + (word & USER_ONLY ? 0 : core.kernel_cycles);
    }
    return (word & 0xFFFF) == event_number(1) ? core.instructions : 0;
}

static int kpc_get_thread_counters(uint32_t thread, uint32_t count, uint64_t *counters) {
    uint32_t classes = state.counting & state.thread_counting;
    if (thread != 0 || classes == 0 || count < kpc_get_counter_count(classes)) {
        return failure(EINVAL);
    }
    enter_kernel();
    if (classes & FIXED) {
        *counters++ = core.cycles + core.kernel_cycles;
        *counters++ = core.instructions;
    }
    for (size_t i = 0; i < kpc_get_config_count(classes); i++) {
        counters[i] = counted_by(state.applied[i]);
    }
    return fails(__func__);
}

/* The first two are configurable, and go to the last counters, which exist only once forced. */
static const char *events[] = {"CORE_ACTIVE_CYCLE", "INST_ALL", "FIXED_CYCLES",
                               "FIXED_INSTRUCTIONS"};
static struct {
    int forced;
    uint32_t classes;
    size_t count, events[3];
    uint64_t words[WORDS];
} config;

static int kpep_db_create(const char *cpu, void **db) {
    *db = (void *)events;
    return cpu != NULL || fails(__func__) ? 7 : 0;
}

static int kpep_db_event(void *db, const char *name, const char ***event) {
    for (long i = setting("FIRST_EVENT", 0); i < 4 && db == (void *)events; i++) {
        if (strcmp(events[i], name) == 0) {
            *event = &events[i];
            return 0;
        }
    }
    return 11;
}

static int kpep_config_create(void *db, void **handle) {
    *handle = &config;
    return db != (void *)events;
}

static int kpep_config_force_counters(void *handle) {
    config.forced = 1;
    return handle != &config;
}

static int kpep_config_add_event(void *handle, const char ***event, uint32_t flag,
                                 uint32_t *clash) {
    (void)clash;
    if (handle != &config || !config.forced || fails(__func__)) {
        return config.forced ? 12 : 13;
    }
    size_t index = (size_t)(*event - events);
    for (size_t i = 0; i < config.count; i++) {
        if (config.events[i] == index) {
            return 12; /* both want the same counter */
        }
    }
    config.events[config.count++] = index;
    config.classes |= index < 2 ? CONFIGURABLE : FIXED;
    if (index < 2) {
        config.words[WORDS - 1 - index] = event_number(index == 1) | (flag == 1 ? USER_ONLY : 0);
    }
    return 0;
}

static int kpep_config_kpc_classes(void *handle, uint32_t *classes) {
    *classes = config.classes;
    return handle != &config;
}

static int kpep_config_kpc_count(void *handle, size_t *count) {
    *count = config.classes & CONFIGURABLE ? WORDS : 0;
    return handle != &config;
}

static int kpep_config_kpc_map(void *handle, size_t *map, size_t bytes) {
    size_t last = (config.classes & FIXED ? 2 : 0) + WORDS - 1;
    for (size_t i = 0; i < config.count && i < bytes / sizeof *map; i++) {
        map[i] = config.events[i] < 2 ? last - config.events[i] : config.events[i] - 2;
    }
    return handle != &config;
}

static int kpep_config_kpc(void *handle, uint64_t *words, size_t bytes) {
    memcpy(words, config.words, bytes < sizeof config.words ? bytes : sizeof config.words);
    return handle != &config;
}

static int thread_selfcounts(uint32_t kind, void *destination, size_t size) {
    enter_kernel();
    uint64_t cycles = core.cycles + core.kernel_cycles;
    uint64_t total[4] = {core.instructions, cycles};
    uint64_t levels[4] = {core.instructions, cycles - core.slow_cycles, 0, core.slow_cycles};
    uint64_t zeros[4] = {0};
    const uint64_t *answer = kind == 1 ? total : levels;
    memcpy(destination, setting("VIRTUAL", 0) ? zeros : answer,
           size < sizeof total ? size : sizeof total);
    return fails(__func__);
}

int pthread_set_qos_class_self_np(unsigned qos, int priority) {
    core.is_slow = qos != QOS_CLASS_USER_INTERACTIVE || priority != 0;
    return 0;
}

__attribute__((constructor)) static void start_on_an_efficiency_core(void) {
    core.is_slow = 1;
}

static const char *text_setting(const char *name, const char *otherwise) {
    const char *text = getenv(name);
    return text == NULL ? otherwise : text;
}

int sysctlbyname(const char *name, void *value, size_t *size, void *new_value, size_t new_size) {
    if (new_value != NULL || new_size != 0) {
        return failure(EPERM);
    }
    if (strcmp(name, "hw.nperflevels") == 0) {
        *(int *)value = 2;
    } else if (strcmp(name, "machdep.cpu.brand_string") == 0) {
        (void)snprintf(value, *size, "Apple %s", text_setting("CHIP", "M1"));
    } else if (strcmp(name, "hw.perflevel0.name") == 0 && !is_set_to("MISSING", name)) {
        (void)snprintf(value, *size, "%s", is_set_to("CHIP", "M5") ? "Super" : "Performance");
    } else if (strcmp(name, "kern.osproductversion") == 0) {
        (void)snprintf(value, *size, "%s", text_setting("MACOS", "15.1"));
    } else {
        return failure(ENOENT);
    }
    return 0;
}

#define EXPORT(name) {#name, (void (*)(void))(name)}
static const struct {
    const char *name;
    void (*function)(void);
} exports[] = {
    EXPORT(kpc_force_all_ctrs_get),
    EXPORT(kpc_force_all_ctrs_set),
    EXPORT(kpc_get_config_count),
    EXPORT(kpc_get_counter_count),
    EXPORT(kpc_get_config),
    EXPORT(kpc_set_config),
    EXPORT(kpc_get_counting),
    EXPORT(kpc_set_counting),
    EXPORT(kpc_get_thread_counting),
    EXPORT(kpc_set_thread_counting),
    EXPORT(kpc_get_thread_counters),
    EXPORT(kpep_db_create),
    EXPORT(kpep_db_event),
    EXPORT(kpep_config_create),
    EXPORT(kpep_config_force_counters),
    EXPORT(kpep_config_add_event),
    EXPORT(kpep_config_kpc_classes),
    EXPORT(kpep_config_kpc_count),
    EXPORT(kpep_config_kpc_map),
    EXPORT(kpep_config_kpc),
    EXPORT(thread_selfcounts),
};

/* A handle is the prefix of the names in that library. */
static char kperf[] = "kpc_", kperfdata[] = "kpep_";

void *dlopen(const char *path, int mode) {
    (void)mode;
    if (strcmp(path, "/System/Library/PrivateFrameworks/kperf.framework/kperf") == 0) {
        return is_set_to("MISSING", "kperf") ? NULL : kperf;
    }
    const char *other = "/System/Library/PrivateFrameworks/kperfdata.framework/kperfdata";
    return strcmp(path, other) == 0 ? kperfdata : NULL;
}

void *dlsym(void *library, const char *name) {
    const char *prefix = library == kperf || library == kperfdata ? library : "thread_";
    void *address = NULL;
    for (size_t i = 0; i < sizeof exports / sizeof *exports; i++) {
        if (strcmp(exports[i].name, name) == 0 && strstr(name, prefix) == name) {
            memcpy((void *)&address, (const void *)&exports[i].function, sizeof address);
        }
    }
    return is_set_to("MISSING", name) ? NULL : address;
}
