/* A file of kernels as a kind: each probe of pqv8_probe.h is an operation. This is linked with that
 * file, in place of a scheme's adapter. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../constant_time/pqv8_probe.h"
#include "../core/kind.h"
#include "../platform/hal.h"

/* The check's first inputs have secrets of all zeros, all ones and mostly zeros. */
enum { ZEROS, ONES, SPARSE, FIRST_RANDOM_INPUT };
#define MIN_INPUTS 16
#define MAX_INPUTS 4096
#define WARM_UP_INPUT (UINT64_MAX / 2) /* which no sample has */

/* An interval is long enough at so many cycles or nanoseconds, and so many times an empty one. */
#define MIN_INTERVAL 20000
#define MIN_OVERHEADS 100
#define MAX_CALLS 65536

struct kernel {
    const char *name;
    void (*probe)(void);
    int is_marked;        /* whether it has a timed statement */
    long calls;           /* in one interval */
    struct cost overhead; /* of the counter and the loop, in such an interval */
};

static struct kernel *kernels;
static size_t kernel_count;

/* The intervals of a timed statement. The first may hold code that the compiler put before the
 * loop. The second holds no call, and so shows what the third holds besides its calls. */
enum { DISCARDED, EMPTY, FULL, INTERVALS };

enum timing { UNTIMED, STATEMENT, ALL_BUT_FILLS };

/* The probe under way. */
static struct run {
    const struct kernel *kernel;
    uint64_t input;
    enum timing timing;
    long calls;
    int interval, is_in_statement;
    struct cost costs[INTERVALS];
    /* What it turns out to do: */
    int statements, may_repeat, fills_in_statement;
    uint64_t fills, output_bytes, digest;
} run;

/* Mixes a word into a digest. Each step is a bijection, so one wrong word always shows. */
static uint64_t mixed(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * 0x9E3779B97F4A7C15;
    return digest ^ digest >> 29;
}

static uint64_t digest_of(uint64_t digest, const void *memory, size_t size) {
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const uint8_t *)memory + done,
               size - done < sizeof word ? size - done : sizeof word);
        digest = mixed(mixed(digest, word), done);
    }
    return digest;
}

static struct cost sum(struct cost a, struct cost b) {
    const struct doubts doubts = {a.doubts.cache_stalls + b.doubts.cache_stalls,
                                  a.doubts.unknown != 0 ? a.doubts.unknown : b.doubts.unknown};
    return (struct cost){a.count + b.count, a.instructions + b.instructions, doubts};
}

static struct cost less(struct cost a, struct cost b) {
    return (struct cost){saturating_sub(a.count, b.count),
                         saturating_sub(a.instructions, b.instructions), a.doubts};
}

static struct cost least(struct cost a, struct cost b) {
    return (struct cost){.count = a.count < b.count ? a.count : b.count,
                         .instructions =
                             a.instructions < b.instructions ? a.instructions : b.instructions};
}

static struct cost per_call(struct cost cost, long calls) {
    const uint64_t n = (uint64_t)calls;
    return (struct cost){(cost.count + n / 2) / n,
                         (cost.instructions + n / 2) / n,
                         {cost.doubts.cache_stalls / n, cost.doubts.unknown}};
}

/* The functions of pqv8_probe.h. They are not inlined into this file's own probes, whose intervals
 * must hold the same code as a user's. */
#ifdef __clang__
#define OPAQUE __attribute__((noinline))
#else
#define OPAQUE __attribute__((noipa))
#endif

OPAQUE static void fill(uint8_t *bytes, size_t size, int is_secret) {
    if (run.timing == ALL_BUT_FILLS) {
        run.costs[FULL] = sum(run.costs[FULL], harness_interval_end());
    }
    run.fills++;
    run.fills_in_statement |= run.is_in_statement;
    (void)randombytes(bytes, size);
    for (size_t i = 0; is_secret && run.input < FIRST_RANDOM_INPUT && i < size; i++) {
        const int is_kept = run.input == SPARSE && mixed(i, bytes[i]) >> 61 == 0;
        bytes[i] = is_kept ? bytes[i] : run.input == ONES ? 0xff : 0;
    }
    if (run.timing == ALL_BUT_FILLS) {
        harness_interval_begin();
    }
}

OPAQUE void pqv8_probe_secret(void *memory, size_t size) {
    fill(memory, size, 1);
}

OPAQUE void pqv8_probe_public(void *memory, size_t size) {
    fill(memory, size, 0);
}

OPAQUE void pqv8_probe_keep(const void *memory) {
    __asm__ volatile("" : : "r"(memory) : "memory");
}

OPAQUE void pqv8_probe_output(const void *memory, size_t size) {
    if (run.timing == UNTIMED) {
        run.digest = digest_of(run.digest, memory, size);
        run.output_bytes += size;
    }
}

OPAQUE long pqv8_probe_begin_(const void *result, int may_repeat) {
    const volatile long calls = run.interval == FULL ? run.calls : 0; /* chosen before the start */
    pqv8_probe_keep(result);
    run.may_repeat = may_repeat;
    run.is_in_statement = 1;
    if (run.timing == STATEMENT) {
        harness_interval_begin();
    }
    return calls;
}

OPAQUE int pqv8_probe_end_(void) {
    if (run.timing == STATEMENT) {
        run.costs[run.interval] = harness_interval_end();
    }
    run.is_in_statement = 0;
    run.statements += run.interval == FULL;
    run.interval = (run.interval + 1) % INTERVALS;
    return run.interval != 0;
}

static int call_probe(void) {
    if (run.timing == ALL_BUT_FILLS) {
        harness_interval_begin();
        run.kernel->probe();
        run.costs[FULL] = sum(run.costs[FULL], harness_interval_end());
    } else {
        run.kernel->probe();
    }
    return 0;
}

/* Runs a probe, and leaves in `run` what came of it. Its inputs follow from its name, since other
 * implementations may have it at another place in the list. */
static void run_probe(const struct kernel *kernel, enum timing timing, long calls, uint64_t seed,
                      uint64_t input) {
    run = (struct run){.kernel = kernel, .input = input, .timing = timing, .calls = calls};
    harness_use_seeded(seed, input, digest_of(0, kernel->name, strlen(kernel->name)));
    harness_enter(kernel->name, NULL);
    (void)(timing == UNTIMED ? harness_call_checking_registers(kernel->name, call_probe)
                             : harness_call_aligned(call_probe));
    harness_leave();
    if (run.statements > 1) {
        harness_fail_as(FAULT_SCHEME, "give each a probe of its own",
                        "the probe %s times more than one statement", kernel->name);
    }
    if (run.is_in_statement) {
        harness_fail("the probe %s leaves its timed statement by a jump", kernel->name);
    }
    if (timing != UNTIMED && run.statements != kernel->is_marked) {
        harness_fail("the probe %s reaches its timed statement on some inputs only", kernel->name);
    }
}

static void *allocated(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (memory == NULL) {
        harness_fail_machine(NULL, "no memory for the list of kernels");
    }
    return memory;
}

/* Returns a probe's name as one word of the protocol. */
static const char *word_for(const char *name) {
    if (name == NULL || *name == '\0') {
        harness_fail("a probe has no name");
    }
    char *word = allocated(strlen(name) + 1, 1);
    for (size_t i = 0; name[i] != '\0'; i++) {
        word[i] = (char)(name[i] > ' ' && name[i] <= '~' ? name[i] : '_');
    }
    return word;
}

static const struct operation *list(void) {
    while (pqv8_probes[kernel_count].run != NULL) {
        kernel_count++;
    }
    kernels = allocated(kernel_count + 1, sizeof *kernels);
    struct operation *operations = allocated(kernel_count + 1, sizeof *operations);
    for (size_t i = 0; i < kernel_count; i++) {
        kernels[i].name = operations[i].name = word_for(pqv8_probes[i].name);
        kernels[i].probe = pqv8_probes[i].run;
        for (size_t j = 0; j < i; j++) {
            if (strcmp(kernels[i].name, kernels[j].name) == 0) {
                harness_fail("two probes are named %s", kernels[i].name);
            }
        }
    }
    return operations;
}

/* Prints `output KERNEL INPUTS DIGEST` after each extreme input and at every power of two, until
 * the kernel's share of the time is spent. So a digest is the same at any speed. */
static void report_outputs(uint64_t seed, double seconds) {
    free((void *)list());
    for (const struct kernel *kernel = kernels; kernel->name != NULL; kernel++) {
        const double started = harness_hal_cpu_seconds();
        uint64_t digest = 0;
        uint64_t bytes = 0;
        for (uint64_t done = 1; done <= MAX_INPUTS; done++) {
            run_probe(kernel, UNTIMED, 1, seed, done - 1);
            digest = mixed(mixed(digest, run.digest), run.output_bytes);
            bytes += run.output_bytes;
            if (done > FIRST_RANDOM_INPUT && (done & (done - 1)) != 0) {
                continue;
            }
            if (bytes != 0) {
                harness_say("output %s %" PRIu64 " %016" PRIx64, kernel->name, done, digest);
            }
            const double doubled = 2 * (harness_hal_cpu_seconds() - started);
            if (done >= MIN_INPUTS && (bytes == 0 || doubled * (double)kernel_count > seconds)) {
                break;
            }
        }
        harness_say("tick");
    }
}

/* Probes without a kernel, which show what the harness itself costs. */

static void no_statement(void) {
    PQV8_PROBE_TIME(&run, (void)0);
}

static void no_probe(void) {}

static void one_fill(void) {
    pqv8_probe_public(NULL, 0);
    __asm__ volatile(""); /* or it would be a tail call */
}

static const struct kernel bare_loop = {.name = "-", .probe = no_statement, .is_marked = 1};
static const struct kernel bare_probe = {.name = "-", .probe = no_probe};
static const struct kernel bare_fill = {.name = "-", .probe = one_fill};
static struct cost fill_overhead;

static enum timing timing_of(const struct kernel *kernel) {
    return kernel->is_marked ? STATEMENT : ALL_BUT_FILLS;
}

struct minima {
    struct cost empty, full;
};

/* Returns the least of several valid counts. Disturbances only add, so that is the true cost. */
static struct minima minima_of(const struct kernel *kernel, long calls, uint64_t seed, int tries) {
    const struct cost most = {.count = UINT64_MAX, .instructions = UINT64_MAX};
    struct minima minima = {most, most};
    harness_forget_invalid_counts();
    for (int i = 0; i < (harness_counter_unit() == INSTRUCTIONS ? 1 : tries); i++) {
        do {
            run_probe(kernel, timing_of(kernel), calls, seed, WARM_UP_INPUT);
        } while (harness_must_repeat());
        minima.empty = least(minima.empty, run.costs[EMPTY]);
        minima.full = least(minima.full, run.costs[FULL]);
    }
    return minima;
}

/* Returns what an interval of so many calls holds besides them. */
static struct cost overhead_of(struct minima own, long calls) {
    const struct minima loop = minima_of(&bare_loop, calls, 0, 9);
    return less(sum(own.empty, loop.full), loop.empty);
}

/* Tells whether repeated calls do other work than the first, as far as the counter can show. */
static int differ(struct cost first, struct cost repeated) {
    const uint64_t slack = first.instructions / 50 + 16;
    return repeated.instructions + slack < first.instructions ||
           repeated.instructions > first.instructions + slack;
}

/* Doubles the calls in an interval until that is long enough. An exact count needs only one. */
static void choose_calls(struct kernel *kernel, int may_repeat, uint64_t seed) {
    const struct minima once = minima_of(kernel, 1, seed, 5);
    kernel->calls = 1;
    kernel->overhead = overhead_of(once, 1);
    if (!may_repeat || harness_counter_unit() == INSTRUCTIONS) {
        return;
    }
    struct minima many = once;
    long calls = 1;
    while (calls < MAX_CALLS &&
           (many.full.count < MIN_INTERVAL || many.full.count < MIN_OVERHEADS * once.empty.count)) {
        calls *= 2;
        many = minima_of(kernel, calls, seed, 2);
    }
    const struct cost overhead = overhead_of(once, calls);
    if (!differ(less(once.full, kernel->overhead), per_call(less(many.full, overhead), calls))) {
        kernel->calls = calls;
        kernel->overhead = overhead;
    }
}

static void calibrate(uint64_t seed) {
    const struct cost probe_overhead = minima_of(&bare_probe, 1, 0, 101).full;
    fill_overhead = less(minima_of(&bare_fill, 1, 0, 101).full, probe_overhead);
    for (struct kernel *kernel = kernels; kernel->name != NULL; kernel++) {
        run_probe(kernel, UNTIMED, 1, seed, WARM_UP_INPUT);
        kernel->is_marked = run.statements;
        kernel->calls = 1;
        kernel->overhead = probe_overhead;
        if (!kernel->is_marked || run.fills_in_statement) {
            harness_say("set-up %s", kernel->name);
        }
        if (kernel->is_marked) {
            choose_calls(kernel, run.may_repeat, seed);
        }
        harness_say("calls %s %ld", kernel->name, kernel->calls);
    }
}

static struct cost count(size_t operation, uint64_t seed, uint64_t iteration) {
    const struct kernel *kernel = &kernels[operation];
    if (harness_counter_unit() != INSTRUCTIONS) { /* the other kernels have had the caches */
        run_probe(kernel, timing_of(kernel), (kernel->calls + 7) / 8, seed, WARM_UP_INPUT);
    }
    const uint64_t input =
        iteration < WARM_UP_INPUT ? FIRST_RANDOM_INPUT + iteration : WARM_UP_INPUT;
    run_probe(kernel, timing_of(kernel), kernel->calls, seed, input);
    struct cost cost = less(run.costs[FULL], kernel->overhead);
    for (uint64_t i = 0; !kernel->is_marked && i < run.fills; i++) {
        cost = less(cost, fill_overhead);
    }
    return per_call(cost, kernel->calls);
}

static void report_no_sizes(void) {}

static const struct kernels functions = {report_outputs, calibrate, count};
static const struct kind kind = {
    .report_sizes = report_no_sizes, .kernels = &functions, .list = list};
const struct scheme harness_scheme = {.kind = &kind};
