/* The functions of two private frameworks of macOS. The handles of kperfdata stay opaque. */
#ifndef HARNESS_KPERF_H
#define HARNESS_KPERF_H

#include <stddef.h>
#include <stdint.h>

#define KPC_FIXED 1U
#define KPC_CONFIGURABLE 2U
#define KPC_MOST_COUNTERS 32
#define KPEP_USER_MODE 1U

struct kpep_db;
struct kpep_config;
struct kpep_event;

/* kperf, which talks to the kernel. Those that return int give 0, or set errno. */
struct kpc {
    int (*force_all_ctrs_get)(int *forced);
    int (*force_all_ctrs_set)(int forced);
    uint32_t (*get_counter_count)(uint32_t classes);
    uint32_t (*get_config_count)(uint32_t classes);
    int (*get_config)(uint32_t classes, uint64_t *words);
    int (*set_config)(uint32_t classes, uint64_t *words);
    uint32_t (*get_counting)(void);
    int (*set_counting)(uint32_t classes);
    uint32_t (*get_thread_counting)(void);
    int (*set_thread_counting)(uint32_t classes);
    int (*get_thread_counters)(uint32_t thread, uint32_t count, uint64_t *counters);
};

/* kperfdata, which knows each chip's events. These give 0, or a code of their own. */
struct kpep {
    int (*db_create)(const char *cpu, struct kpep_db **db);
    int (*db_event)(struct kpep_db *db, const char *name, struct kpep_event **event);
    int (*config_create)(struct kpep_db *db, struct kpep_config **config);
    int (*config_force_counters)(struct kpep_config *config);
    int (*config_add_event)(struct kpep_config *config, struct kpep_event **event, uint32_t flag,
                            uint32_t *conflicts);
    int (*config_kpc_classes)(struct kpep_config *config, uint32_t *classes);
    int (*config_kpc_count)(struct kpep_config *config, size_t *words);
    int (*config_kpc_map)(struct kpep_config *config, size_t *map, size_t bytes);
    int (*config_kpc)(struct kpep_config *config, uint64_t *words, size_t bytes);
};

/* Finds every function, or fails. */
void harness_load_kperf(struct kpc *kpc, struct kpep *kpep);

#endif
