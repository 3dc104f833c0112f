/* Runs as many of a check's cases as its time allows. */
#include "../platform/hal.h"
#include "kind.h"

static double max_seconds;

void harness_sweep_allow(double seconds) {
    max_seconds = seconds;
}

int harness_sweep_affords(double seconds) {
    return max_seconds == 0 || seconds <= max_seconds;
}

void harness_sweep_report(size_t tried, size_t cases) {
    harness_say("fact %s-tried %zu", harness_check_name(), tried);
    harness_say("fact %s-cases %zu", harness_check_name(), cases);
}

static int are_coprime(size_t a, size_t b) {
    while (b != 0) {
        size_t rest = a % b;
        a = b;
        b = rest;
    }
    return a == 1;
}

void harness_sweep(size_t cases, void (*try_case)(size_t index)) {
    size_t stride = cases * 618 / 1000; /* the golden ratio leaves the smallest gaps */
    while (!are_coprime(stride, cases)) {
        stride++;
    }
    const double started = harness_hal_cpu_seconds();
    size_t tried = 0;
    do {
        try_case(tried * stride % cases);
    } while (++tried < cases && harness_sweep_affords(harness_hal_cpu_seconds() - started));
    harness_sweep_report(tried, cases);
}

static int has_time(const struct range *range, double started) {
    return harness_sweep_affords((harness_hal_cpu_seconds() - started) / range->share);
}

static void end_round(const struct range *range) {
    if (range->recorded) {
        char digest[DIGEST_CHARACTERS];
        harness_transcript_digest(digest);
        harness_say("round %s %s", harness_check_name(), digest);
    }
}

/* Tries each suspect in a round of its own. This and the next return 0 if the time ran out. */
static int try_suspects(const struct range *range, double started) {
    for (size_t i = 0; i < range->suspect_count; i++) {
        if (!has_time(range, started)) {
            return 0;
        }
        range->try_at(range->suspects[i]);
        end_round(range);
    }
    return 1;
}

/* Tries the odd multiples of `step`, from both ends inwards. */
static int try_multiples(const struct range *range, size_t step, double started) {
    const size_t count = ((range->size - 1) / step + 1) / 2;
    for (size_t i = 0; i < count; i++) {
        if (!has_time(range, started)) {
            return 0;
        }
        range->try_at(step * (2 * (i % 2 == 0 ? i / 2 : count - 1 - i / 2) + 1));
    }
    end_round(range);
    return 1;
}

void harness_bisect(struct range range) {
    const double started = harness_hal_cpu_seconds();
    size_t step = 1; /* every multiple of it has been tried */
    while (step < range.size) {
        step *= 2;
    }
    range.try_at(0);
    range.try_at(range.size - 1);
    end_round(&range);
    if (try_suspects(&range, started)) {
        while (step > 1 && try_multiples(&range, step / 2, started)) {
            step /= 2;
        }
    }
    if (range.recorded) {
        harness_transcript_start(); /* an unfinished round is like no other implementation's */
    }
    const size_t gap = step - 1;
    const size_t last = range.size - 1, spacing = gap + 1;
    const size_t tried = last / spacing + 1 + (last % spacing != 0); /* in whole rounds */
    harness_say("swept %s %zu %zu %zu %zu %s", harness_check_name(), tried, range.size,
                tried == range.size ? 0 : (gap < last ? gap : last - 1), range.allowed_gap,
                range.what);
}
