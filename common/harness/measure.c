#include "measure.h"

#include <inttypes.h>

#include "counter.h"
#include "hashing.h"
#include "kind.h"
#include "protocol.h"
#include "random.h"
#include "scheme.h"
#include "stack.h"

#define WARM_UP_ROUND UINT64_MAX

struct sample {
    uint64_t value;
    uint64_t symmetric; /* the part of the value that went to hashing, where that is measured */
};

typedef struct sample instrument(int (*run)(void), int *status);

static struct sample speed(int (*run)(void), int *status) {
    return (struct sample){harness_count(run, status), 0};
}

static struct sample hashing(int (*run)(void), int *status) {
    struct share share = harness_hashing_share(run, status);
    return (struct sample){share.total, share.symmetric};
}

static struct sample stack(int (*run)(void), int *status) {
    return (struct sample){harness_stack_use(run, status), 0};
}

static void run_round(instrument *measure, struct rounds rounds, uint64_t round,
                      struct sample samples[OPERATIONS]) {
    const struct kind *kind = harness_scheme.kind;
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

static void run_rounds(instrument *measure, struct rounds rounds) {
    struct sample samples[OPERATIONS];
    if (rounds.warm_up) {
        run_round(measure, rounds, WARM_UP_ROUND, samples);
        harness_say("tick");
    }
    uint64_t spent = 0;
    for (uint64_t round = rounds.first; round - rounds.first < rounds.count; round++) {
        if (rounds.limit != 0 && spent >= rounds.limit) {
            return;
        }
        run_round(measure, rounds, round, samples);
        for (size_t i = 0; i < OPERATIONS; i++) {
            const char *name = harness_scheme.kind->operations[i].name;
            harness_say("sample %s %" PRIu64, name, samples[i].value);
            spent += samples[i].value;
            if (measure == hashing) {
                harness_say("symmetric %s %" PRIu64, name, samples[i].symmetric);
            }
        }
    }
}

void harness_measure_speed(const char *counter, struct rounds rounds) {
    harness_counter_start(counter);
    run_rounds(speed, rounds);
}

void harness_measure_hashing(const char *counter, struct rounds rounds) {
    harness_counter_start(counter);
    harness_hashing_start();
    run_rounds(hashing, rounds);
}

void harness_measure_stack(struct rounds rounds) {
    run_rounds(stack, rounds);
}
