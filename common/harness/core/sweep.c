/* Runs as many of a check's cases as its time allows. */
#include "../platform/hal.h"
#include "kind.h"

static const char *check_name;
static double max_seconds;

void harness_sweep_prepare(const char *check, double seconds) {
    check_name = check;
    max_seconds = seconds;
}

int harness_sweep_affords(double seconds) {
    return max_seconds == 0 || seconds <= max_seconds;
}

void harness_sweep_report(size_t tried, size_t cases) {
    harness_say("fact %s-tried %zu", check_name, tried);
    harness_say("fact %s-cases %zu", check_name, cases);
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
