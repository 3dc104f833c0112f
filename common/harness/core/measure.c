#include "measure.h"

#include <inttypes.h>
#include <stdio.h>

#include "counter.h"
#include "hashing.h"
#include "kind.h"
#include "protocol.h"
#include "random.h"
#include "scheme.h"
#include "stack.h"
#include "watch.h"

#define WARM_UP_ROUND UINT64_MAX

struct sample {
    uint64_t value;
    uint64_t symmetric; /* the part of the value that went to hashing, where that is measured */
    uint64_t instructions;
};

typedef struct sample instrument(int (*run)(void), int *status);

static struct sample speed(int (*run)(void), int *status) {
    struct cost cost = harness_count(run, status);
    return (struct sample){.value = cost.count, .instructions = cost.instructions};
}

static struct sample hashing(int (*run)(void), int *status) {
    struct share share = harness_hashing_share(run, status);
    return (struct sample){.value = share.total, .symmetric = share.symmetric};
}

static struct sample stack(int (*run)(void), int *status) {
    return (struct sample){.value = harness_stack_use(run, status)};
}

static void run_round(instrument *measure, struct rounds rounds, uint64_t round,
                      struct sample samples[OPERATIONS]) {
    const struct kind *kind = harness_scheme.kind;
    harness_forget_gaps();
    harness_use_seeded(rounds.seed, round, 0);
    kind->begin_round(rounds.message_bytes);
    for (size_t i = 0; i < OPERATIONS; i++) {
        /* Seeded anew, so that what one operation draws does not shift the next one's bytes. */
        harness_use_seeded(rounds.seed, round, i + 1);
        int status = 0;
        samples[i] = measure(kind->operations[i].run, &status);
        if (status != 0) {
            harness_fail("%s returned %d", kind->operations[i].name, status);
        }
    }
    kind->end_round();
}

/* A spoiled round is run again under its own number, so sample i stays that of round i. */
static void run_whole_round(instrument *measure, struct rounds rounds, uint64_t round,
                            struct sample samples[OPERATIONS]) {
    uint64_t discarded = 0;
    run_round(measure, rounds, round, samples);
    for (; harness_must_repeat(); discarded++) {
        /* Other input in between, or the branch predictor would know this round by heart. */
        run_round(measure, rounds, WARM_UP_ROUND, samples);
        run_round(measure, rounds, round, samples);
    }
    if (discarded != 0) {
        harness_say("discarded %" PRIu64, discarded);
    }
}

/* Returns the sum of the samples. */
static uint64_t report(instrument *measure, const struct sample samples[OPERATIONS]) {
    uint64_t sum = 0;
    for (size_t i = 0; i < OPERATIONS; i++) {
        const char *name = harness_scheme.kind->operations[i].name;
        harness_say("sample %s %" PRIu64, name, samples[i].value);
        sum += samples[i].value;
        if (measure == hashing) {
            harness_say("symmetric %s %" PRIu64, name, samples[i].symmetric);
        } else if (measure == speed && harness_counts_instructions()) {
            harness_say("instructions %s %" PRIu64, name, samples[i].instructions);
        }
    }
    return sum;
}

static void run_rounds(instrument *measure, struct rounds rounds) {
    struct sample samples[OPERATIONS];
    if (rounds.warm_up) {
        run_round(measure, rounds, WARM_UP_ROUND, samples);
        harness_say("tick");
    }
    uint64_t spent = 0;
    for (uint64_t done = 0; done < rounds.count; done++) {
        if (rounds.limit != 0 && spent >= rounds.limit) {
            return;
        }
        run_whole_round(measure, rounds, rounds.first + done, samples);
        if (measure != stack) {
            harness_watch_round(done + 1 == rounds.count);
        }
        spent += report(measure, samples);
    }
}

static void announce_operations(void) {
    char names[256] = "";
    size_t used = 0;
    for (size_t i = 0; i < OPERATIONS && used < sizeof names; i++) {
        used += (size_t)snprintf(names + used, sizeof names - used, " %s",
                                 harness_scheme.kind->operations[i].name);
    }
    harness_say("operations%s", names);
}

void harness_measure_speed(const char *counter, struct rounds rounds) {
    announce_operations();
    harness_watch_start(counter);
    harness_watch_raise_clock();
    run_rounds(speed, rounds);
}

void harness_measure_hashing(const char *counter, struct rounds rounds) {
    announce_operations();
    harness_watch_start(counter);
    harness_watch_raise_clock();
    harness_hashing_start();
    run_rounds(hashing, rounds);
}

void harness_measure_stack(struct rounds rounds) {
    announce_operations();
    run_rounds(stack, rounds);
}
