#include "sweep.h"

#include <string.h>
#include <time.h>

#include "protocol.h"
#include "random.h"

static const char *check_name;
static double allowance;

const char *const harness_filling_names[FILLINGS] = {"genuine", "random", "all-ones", "all-zero"};

double harness_cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

void harness_sweep_prepare(const char *check, double seconds) {
    check_name = check;
    allowance = seconds;
}

int harness_sweep_affords(double seconds) {
    return allowance == 0 || seconds <= allowance;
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
    const double started = harness_cpu_seconds();
    size_t tried = 0;
    do {
        try_case(tried * stride % cases);
    } while (++tried < cases && harness_sweep_affords(harness_cpu_seconds() - started));
    harness_sweep_report(tried, cases);
}

void harness_fill(struct buffer *copy, const struct buffer *genuine, enum filling filling) {
    harness_buffer_reset(copy, genuine->size);
    if (filling == GENUINE) {
        memcpy(copy->bytes, genuine->bytes, copy->size);
    } else if (filling == RANDOM) {
        (void)randombytes(copy->bytes, copy->size);
    } else {
        memset(copy->bytes, filling == ALL_ONES ? 0xFF : 0, copy->size);
    }
}
