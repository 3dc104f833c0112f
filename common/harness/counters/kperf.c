#include "kperf.h"

#ifdef __APPLE__
#include <dlfcn.h>
#include <string.h>

#include "../core/protocol.h"

#define FRAMEWORKS "/System/Library/PrivateFrameworks/"
#define FIND(library, table, name) find(library, #table "_" #name, (void *)&(table)->name)

static void *load(const char *path) {
    void *library = dlopen(path, RTLD_LAZY);
    if (library == NULL) {
        harness_give_up("use --counter thread_selfcounts", "this macOS has no %s", path);
    }
    return library;
}

static void find(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    if (address == NULL) {
        harness_give_up("use --counter thread_selfcounts", "this macOS has no %s", name);
    }
    memcpy(function, (void *)&address, sizeof address); /* ISO C has no such cast */
}

void harness_load_kperf(struct kpc *kpc, struct kpep *kpep) {
    void *kperf = load(FRAMEWORKS "kperf.framework/kperf");
    FIND(kperf, kpc, force_all_ctrs_get);
    FIND(kperf, kpc, force_all_ctrs_set);
    FIND(kperf, kpc, get_counter_count);
    FIND(kperf, kpc, get_config_count);
    FIND(kperf, kpc, get_config);
    FIND(kperf, kpc, set_config);
    FIND(kperf, kpc, get_counting);
    FIND(kperf, kpc, set_counting);
    FIND(kperf, kpc, get_thread_counting);
    FIND(kperf, kpc, set_thread_counting);
    FIND(kperf, kpc, get_thread_counters);

    void *kperfdata = load(FRAMEWORKS "kperfdata.framework/kperfdata");
    FIND(kperfdata, kpep, db_create);
    FIND(kperfdata, kpep, db_event);
    FIND(kperfdata, kpep, config_create);
    FIND(kperfdata, kpep, config_force_counters);
    FIND(kperfdata, kpep, config_add_event);
    FIND(kperfdata, kpep, config_kpc_classes);
    FIND(kperfdata, kpep, config_kpc_count);
    FIND(kperfdata, kpep, config_kpc_map);
    FIND(kperfdata, kpep, config_kpc);
}
#endif
