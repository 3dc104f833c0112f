/* The PMU's cycles and instructions on macOS, as root, through two private frameworks. */
#include "../core/counter.h"
#include "../core/protocol.h"
#include "../platform/os.h"

#ifdef __APPLE__
#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#define INSTEAD "use --counter thread_selfcounts"

#define KPC_FIXED 1U
#define KPC_CONFIGURABLE 2U
#define KPC_MAX_COUNTERS 32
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

enum { CYCLE_EVENT, INSTRUCTION_EVENT, EVENTS };

/* By name, since M4 changed the numbers. Only the first of each pair can leave out the kernel. */
static const char *const event_names[EVENTS][2] = {{"CORE_ACTIVE_CYCLE", "FIXED_CYCLES"},
                                                   {"INST_ALL", "FIXED_INSTRUCTIONS"}};

static struct kpc kpc;
static struct kpep kpep;

static struct {
    uint32_t classes;
    size_t word_count;
    uint64_t words[KPC_MAX_COUNTERS];
    size_t index[KPC_MAX_COUNTERS]; /* of each event among the counters */
} plan;

/* All of this is shared by the whole system, and only the claim ends with the process. */
static struct {
    uint32_t counting, thread_counting;
    uint64_t words[KPC_MAX_COUNTERS];
    volatile int claimed, configured;
} before;

static uint64_t latest[KPC_MAX_COUNTERS];

#define FRAMEWORKS "/System/Library/PrivateFrameworks/"
#define FIND(library, table, name) find(library, #table "_" #name, (void *)&(table).name)

static void *load(const char *path) {
    void *library = dlopen(path, RTLD_LAZY);
    if (library == NULL) {
        harness_fail_machine(INSTEAD, "this macOS has no %s", path);
    }
    return library;
}

static void find(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    if (address == NULL) {
        harness_fail_machine(INSTEAD, "this macOS has no %s", name);
    }
    memcpy(function, (void *)&address, sizeof address); /* ISO C has no such cast */
}

/* Finds every function of the two frameworks, or fails. */
static void load_frameworks(void) {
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

static void expect_kernel(int status, const char *step) {
    if (status == 0) {
        return;
    }
    switch (errno) {
    case EBUSY:
        harness_fail_machine("quit Instruments or the other profiler",
                             "another program holds the PMU");
    case EACCES:
        harness_fail_machine("wait for it to end", "another process has claimed the counters");
    case ENOTSUP:
        harness_fail_machine("use a real Mac",
                             "this Mac shows no counters, as in a virtual machine");
    default:
        harness_fail_machine(INSTEAD, "macOS refused to %s: %s", step, strerror(errno));
    }
}

static void expect_database(int code, const char *step) {
    if (code != 0) {
        harness_fail_machine(INSTEAD, "cannot %s: kperfdata gave error %d", step, code);
    }
}

/* Adds the first event of a pair that this chip has, and returns whether that is the fixed one. */
static int add_event(struct kpep_db *db, struct kpep_config *config, const char *const names[2]) {
    struct kpep_event *event = NULL;
    uint32_t modes = KPEP_USER_MODE;
    if (kpep.db_event(db, names[0], &event) != 0) {
        modes = 0;
        if (kpep.db_event(db, names[1], &event) != 0) {
            harness_fail_machine(INSTEAD, "macOS knows neither %s nor %s for this chip", names[0],
                                 names[1]);
        }
    }
    expect_database(kpep.config_add_event(config, &event, modes, NULL), "add an event");
    return modes == 0;
}

/* Switches the fixed class on, with an event that is never read. Other programs that use kperf run
 * that class too, so nothing shows that macOS takes the configurable one alone. */
static void add_fixed_class(struct kpep_db *db, struct kpep_config *config) {
    struct kpep_event *event = NULL;
    if (kpep.db_event(db, event_names[CYCLE_EVENT][1], &event) == 0) {
        expect_database(kpep.config_add_event(config, &event, 0, NULL), "add the fixed cycles");
    }
}

static void make_plan(void) {
    struct kpep_db *db = NULL;
    struct kpep_config *config = NULL;
    expect_database(kpep.db_create(NULL, &db), "find this chip's events in /usr/share/kpep");
    expect_database(kpep.config_create(db, &config), "start a configuration");
    expect_database(kpep.config_force_counters(config), "plan for all counters");
    int has_fixed = 0;
    for (size_t event = 0; event < EVENTS; event++) {
        has_fixed |= add_event(db, config, event_names[event]);
    }
    if (!has_fixed) {
        add_fixed_class(db, config);
    }
    expect_database(kpep.config_kpc_classes(config, &plan.classes), "get the classes");
    expect_database(kpep.config_kpc_count(config, &plan.word_count), "count the words");
    expect_database(kpep.config_kpc_map(config, plan.index, sizeof plan.index), "map the events");
    expect_database(kpep.config_kpc(config, plan.words, sizeof plan.words), "get the words");
}

/* Puts the counters back as they were. A configuration takes effect when counting starts, so the
 * old masks come back after it. */
static void restore(void) {
    if (!before.claimed) {
        return;
    }
    (void)kpc.set_thread_counting(0);
    (void)kpc.set_counting(0);
    if (before.configured && kpc.set_config(plan.classes, before.words) != 0) {
        memset(before.words, 0, sizeof before.words);
        (void)kpc.set_config(plan.classes, before.words);
    }
    (void)kpc.set_counting(before.counting);
    (void)kpc.set_thread_counting(before.thread_counting);
    (void)kpc.force_all_ctrs_set(0);
}

/* Fails unless the events fit the counters. Power management keeps some until the claim, so their
 * number is known only after it. */
static void check_fit(void) {
    uint32_t counters = kpc.get_counter_count(plan.classes);
    if (counters > KPC_MAX_COUNTERS || kpc.get_config_count(plan.classes) > KPC_MAX_COUNTERS ||
        plan.index[CYCLE_EVENT] >= counters || plan.index[INSTRUCTION_EVENT] >= counters) {
        harness_fail_machine(INSTEAD, "the events do not fit this chip's %u counters", counters);
    }
}

static void start_counting(void) {
    before.counting = kpc.get_counting();
    before.thread_counting = kpc.get_thread_counting();
    harness_clean_up_with(restore);
    expect_kernel(kpc.force_all_ctrs_set(1), "hand over the counters");
    before.claimed = 1;
    check_fit();
    expect_kernel(kpc.set_counting(0), "stop counting");
    if ((plan.classes & KPC_CONFIGURABLE) != 0 && plan.word_count != 0) {
        expect_kernel(kpc.get_config(plan.classes, before.words), "show its configuration");
        before.configured = 1;
        expect_kernel(kpc.set_config(plan.classes, plan.words), "count these events");
    }
    expect_kernel(kpc.set_counting(plan.classes), "start counting");
    expect_kernel(kpc.set_thread_counting(plan.classes), "count for this thread");
}

static void open_kperf(int core) {
    (void)core;
    load_frameworks();
    int forced = 0;
    int status = kpc.force_all_ctrs_get(&forced);
    if (status != 0 && errno == EPERM) {
        harness_fail_machine("run the command with sudo", "it needs root");
    }
    expect_kernel(status, "show the counters");
    make_plan();
    start_counting();
    /* The fixed counters come first, and they count in every mode. */
    uint32_t fixed = (plan.classes & KPC_FIXED) == 0 ? 0 : kpc.get_counter_count(KPC_FIXED);
    harness_say("about scope user%s mode", plan.index[CYCLE_EVENT] < fixed ? " and kernel" : "");
}

static uint64_t read_cycles(void) {
    expect_kernel(kpc.get_thread_counters(0, KPC_MAX_COUNTERS, latest), "read the counters");
    return latest[plan.index[CYCLE_EVENT]];
}

static uint64_t instructions(void) {
    return latest[plan.index[INSTRUCTION_EVENT]];
}

const struct counter harness_kperf = {
    .unit = CYCLES, .open = open_kperf, .read = read_cycles, .instructions = instructions};
#endif
