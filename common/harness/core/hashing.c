/* Counts what an operation spends between the hooks of the symmetric library. */
#include "measure.h"

#define CALIBRATION_CALLS 16

static int counting;
static uint64_t depth, entered_at, symmetric, outer_calls, inner_calls;
/* What an outermost pair of hooks adds to each figure, and what a nested pair adds to both. */
static struct share outer_cost;
static uint64_t inner_cost;

/* Starts counting a primitive, unless it runs inside another. The hooks are never inlined, so that
 * calibration pays what the library pays. */
__attribute__((noinline)) void pqv8_hashing_enter(void) {
    if (!counting) {
        return;
    }
    if (depth++ == 0) {
        entered_at = harness_counter_read();
    }
}

__attribute__((noinline)) void pqv8_hashing_leave(void) {
    if (!counting) {
        return;
    }
    if (--depth == 0) {
        symmetric += harness_counter_read() - entered_at;
        outer_calls++;
    } else {
        inner_calls++;
    }
}

static struct share with_hooks(int (*run)(void), int *status) {
    depth = symmetric = outer_calls = inner_calls = 0;
    counting = 1;
    uint64_t total = harness_count(run, status).count;
    counting = 0;
    return (struct share){symmetric, total};
}

static int flat_calls(void) {
    for (int i = 0; i < CALIBRATION_CALLS; i++) {
        pqv8_hashing_enter();
        pqv8_hashing_leave();
    }
    return 0;
}

static int nested_calls(void) {
    pqv8_hashing_enter();
    int status = flat_calls();
    pqv8_hashing_leave();
    return status;
}

/* Returns the cheapest of several valid counts of `run`. */
static struct share min_share(int (*run)(void)) {
    struct share min = {UINT64_MAX, UINT64_MAX};
    for (int i = 0; i < 25; i++) {
        int status = 0;
        struct share share;
        do {
            share = with_hooks(run, &status);
        } while (harness_must_repeat());
        min = share.total < min.total ? share : min;
    }
    return min;
}

void harness_hashing_calibrate(void) {
    struct share flat = min_share(flat_calls);
    outer_cost.symmetric = flat.symmetric / CALIBRATION_CALLS;
    outer_cost.total = flat.total / CALIBRATION_CALLS;
    inner_cost =
        saturating_sub(min_share(nested_calls).total, outer_cost.total) / CALIBRATION_CALLS;
}

struct share harness_hashing_share(int (*run)(void), int *status) {
    struct share share = with_hooks(run, status);
    uint64_t nested = inner_calls * inner_cost;
    share.total = saturating_sub(share.total, outer_calls * outer_cost.total + nested);
    share.symmetric = saturating_sub(share.symmetric, outer_calls * outer_cost.symmetric + nested);
    if (share.symmetric > share.total) { /* noise, where nearly all is hashing */
        share.symmetric = share.total;
    }
    return share;
}
