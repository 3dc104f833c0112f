/* Runs a kind's operations iteration by iteration, and prints their cost. */
#include "measure.h"

#include <inttypes.h>
#include <stdlib.h>

#include "../platform/hal.h"
#include "kind.h"

#define WARM_UP_ITERATION UINT64_MAX

struct sample {
    uint64_t value;
    uint64_t symmetric; /* the part of the value that went to hashing, where that is measured */
    uint64_t instructions;
    uint64_t heap;
    struct doubts doubts;
};

typedef struct sample instrument(int (*run)(void), int *status);

const struct heap_meter *harness_heap_meter;

static const struct operation *operations;
static size_t operation_count;
static struct sample *samples; /* of the latest iteration, one for each operation */

static struct sample sample_of(struct cost cost) {
    return (struct sample){
        .value = cost.count, .instructions = cost.instructions, .doubts = cost.doubts};
}

static struct sample speed(int (*run)(void), int *status) {
    return sample_of(harness_count(run, status));
}

static struct sample hashing(int (*run)(void), int *status) {
    struct share share = harness_hashing_share(run, status);
    return (struct sample){.value = share.total, .symmetric = share.symmetric};
}

static struct sample stack(int (*run)(void), int *status) {
    struct sample sample = {0};
    harness_stack_prepare();
    if (harness_heap_meter != NULL) {
        harness_heap_meter->start();
    }
    sample.value = harness_stack_use(run, status);
    sample.heap = harness_heap_meter == NULL ? 0 : harness_heap_meter->stop();
    return sample;
}

static struct sample uncounted(int (*run)(void), int *status) {
    *status = run();
    return (struct sample){0};
}

/* Prints the names of the operations, and allocates their samples. */
static void announce_operations(void) {
    operations = harness_kind->list == NULL ? harness_kind->operations : harness_kind->list();
    if (operations[0].name == NULL) {
        harness_fail("this kind of scheme has no operations");
    }
    harness_hal_write("operations");
    for (operation_count = 0; operations[operation_count].name != NULL; operation_count++) {
        harness_hal_write(" ");
        harness_hal_write(operations[operation_count].name);
    }
    harness_hal_write("\n");
    samples = calloc(operation_count, sizeof *samples);
    if (samples == NULL) {
        harness_fail_machine(NULL, "no memory for the samples");
    }
}

static struct {
    uint64_t seed, number;
} iteration;                      /* the one under way */
static const struct apart *apart; /* NULL unless one operation is measured apart */

/* Runs the operations from `first` to before `end`. */
static void run_operations(instrument *measure, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const struct operation *operation = &operations[i];
        /* Seeded anew, so that what one operation draws does not shift the next one's bytes. */
        harness_use_seeded(iteration.seed, iteration.number,
                           harness_kind->streams == NULL ? i + 1 : harness_kind->streams[i]);
        int status = 0;
        harness_enter(operation->name, NULL);
        samples[i] = measure(operation->run, &status);
        harness_leave();
        if (status != 0) {
            harness_fail("%s returned %d", operation->name, status);
        }
    }
}

static void run_earlier_in_child(void) {
    run_operations(uncounted, 0, apart->in_child ? apart->operation : 0);
}

static void run_iteration(instrument *measure, struct iterations iterations, uint64_t number) {
    const struct kind *kind = harness_kind;
    iteration.seed = iterations.seed;
    iteration.number = number;
    harness_forget_invalid_counts();
    if (kind->kernels != NULL) {
        for (size_t i = 0; i < operation_count; i++) {
            samples[i] = sample_of(kind->kernels->count(i, iterations.seed, number));
        }
        return;
    }
    harness_use_seeded(iterations.seed, number, 0);
    kind->begin_iteration(iterations.message_bytes);
    if (apart == NULL || number == WARM_UP_ITERATION) {
        run_operations(apart == NULL ? measure : uncounted, 0, operation_count);
    } else {
        run_operations(uncounted, 0, apart->in_child ? 0 : apart->operation);
        harness_in_child(run_earlier_in_child);
        run_operations(measure, apart->operation, apart->operation + 1);
        run_operations(uncounted, apart->operation + 1, operation_count);
    }
    kind->end_iteration();
}

/* Runs an iteration until its counts are valid. It keeps its number, and so its inputs. */
static void run_until_valid(instrument *measure, struct iterations iterations, uint64_t number) {
    uint64_t discarded = 0;
    run_iteration(measure, iterations, number);
    for (; harness_must_repeat(); discarded++) {
        /* Other input in between, or the branch predictor would be trained on this iteration. */
        run_iteration(measure, iterations, WARM_UP_ITERATION);
        run_iteration(measure, iterations, number);
    }
    if (discarded != 0) {
        harness_say("discarded %" PRIu64, discarded);
    }
}

/* Prints the samples of the latest iteration, and returns what they spend of a limit. */
static uint64_t report(instrument *measure) {
    uint64_t sum = 0;
    for (size_t i = 0; i < operation_count; i++) {
        const char *name = operations[i].name;
        harness_say("sample %s %" PRIu64, name, samples[i].value);
        sum += samples[i].instructions != 0 ? samples[i].instructions : samples[i].value;
        if (measure == hashing) {
            harness_say("symmetric %s %" PRIu64, name, samples[i].symmetric);
        } else if (measure == speed && harness_counts_instructions()) {
            harness_say("instructions %s %" PRIu64, name, samples[i].instructions);
        } else if (measure == stack && harness_heap_meter != NULL) {
            harness_say("heap %s %" PRIu64, name, samples[i].heap);
        }
        if (samples[i].doubts.cache_stalls != 0) {
            harness_say("stalls %s %" PRIu64, name, samples[i].doubts.cache_stalls);
        }
        if (samples[i].doubts.unknown != 0) {
            harness_say("unknown %s %" PRIu64, name, samples[i].doubts.unknown);
        }
    }
    if (measure == speed && harness_kind->report_lengths != NULL) {
        harness_kind->report_lengths();
    }
    return sum;
}

/* Prints whether work may have gone where no counter and no painted stack sees it. */
static void report_helpers(struct helpers before) {
    const struct helpers now = harness_hal_helpers();
    if (now.processes != before.processes && apart == NULL) {
        harness_say("helper process");
    }
    if (now.threads != before.threads) {
        harness_say("helper thread");
    }
}

static void run_iterations(instrument *measure, struct iterations iterations) {
    const struct helpers helpers = harness_hal_helpers();
    harness_use_layout(apart == NULL ? MEASURED : SHARED);
    if (iterations.warm_up) {
        run_iteration(measure, iterations, WARM_UP_ITERATION);
        harness_say("tick");
    }
    uint64_t spent = 0;
    for (uint64_t done = 0; done < iterations.count; done++) {
        if (iterations.limit != 0 && spent >= iterations.limit) {
            break;
        }
        run_until_valid(measure, iterations, iterations.first + done);
        if (measure != stack) {
            harness_monitor_after_iteration(done + 1 == iterations.count);
        }
        spent += report(measure);
    }
    report_helpers(helpers);
}

void harness_measure_speed(struct counter_choice choice, struct iterations iterations) {
    announce_operations();
    harness_monitor_start(choice);
    harness_monitor_raise_frequency();
    if (harness_kind->kernels != NULL) {
        harness_kind->kernels->calibrate(iterations.seed);
    }
    run_iterations(speed, iterations);
}

void harness_measure_apart(struct counter_choice choice, struct iterations iterations,
                           struct apart which) {
    announce_operations();
    if (which.operation >= operation_count) {
        harness_fail("there is no operation %zu", which.operation);
    }
    harness_monitor_start(choice);
    harness_monitor_raise_frequency();
    apart = &which;
    run_iterations(speed, iterations);
    apart = NULL;
}

void harness_measure_hashing(struct counter_choice choice, struct iterations iterations) {
    announce_operations();
    harness_monitor_start(choice);
    harness_monitor_raise_frequency();
    harness_hashing_calibrate();
    run_iterations(hashing, iterations);
}

void harness_measure_stack(struct iterations iterations) {
    announce_operations();
    run_iterations(stack, iterations);
}
