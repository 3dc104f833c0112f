/* What a file of probes includes, for `pqv8 bench --kernels` and `pqv8 test --ct --kernels`. A
 * probe makes inputs and calls a kernel. --ct checks all of it, so it must be constant-time. */
#ifndef PQV8_PROBE_H
#define PQV8_PROBE_H

#include <stddef.h>

struct pqv8_probe {
    const char *name;
    void (*run)(void);
};

/* Fills memory with bytes that differ between runs: all zeros, all ones, mostly zeros, random. */
void pqv8_probe_secret(void *memory, size_t size);
/* Fills memory with random bytes that are the same in every run. */
void pqv8_probe_public(void *memory, size_t size);
/* Makes a result count as used, so that the compiler keeps the work. */
void pqv8_probe_keep(const void *memory);
/* The same, and bench compares these bytes with those that the implementation's base gives. */
void pqv8_probe_output(const void *memory, size_t size);

/* Marks the one statement of a probe that bench times: PQV8_PROBE_TIME(out, kernel(out, in));
 * `result` points to what it writes. A short statement is repeated on whatever it left behind. */
#define PQV8_PROBE_TIME(result, ...) PQV8_PROBE_LOOP_(1, result, __VA_ARGS__)
/* The same for a statement that must not meet its own output. It is never repeated. */
#define PQV8_PROBE_TIME_ONCE(result, ...) PQV8_PROBE_LOOP_(0, result, __VA_ARGS__)

/* 1 under bench, and 0 under --ct, which refuses a probe that has no secret input. */
#ifndef PQV8_PROBE_TIMED
#define PQV8_PROBE_TIMED 0
#endif

/* Once in a file: PQV8_PROBES(PQV8_PROBE(first), PQV8_PROBE(second)); */
#define PQV8_PROBE(function) {#function, function}
#define PQV8_PROBES(...) const struct pqv8_probe pqv8_probes[] = {__VA_ARGS__, {NULL, NULL}}

extern const struct pqv8_probe pqv8_probes[];

/* The rest is private. This starts an interval, and returns how many calls that is to hold. It is
 * given `result` so that the compiler must take that memory to be read. */
long pqv8_probe_begin_(const void *result, int may_repeat);
/* Ends the interval, and returns whether another follows. */
int pqv8_probe_end_(void);

/* Hides the count and all memory from the compiler, which then can merge or move no call. */
#define PQV8_PROBE_FENCE_(count) __asm__ volatile("" : "+r"(count) : : "memory")
/* In this shape, a call adds to an interval only itself, a subtraction and a branch. */
#define PQV8_PROBE_LOOP_(may_repeat, result, ...)                                                  \
    do {                                                                                           \
        long pqv8_calls_ = pqv8_probe_begin_(result, may_repeat);                                  \
        PQV8_PROBE_FENCE_(pqv8_calls_);                                                            \
        if (__builtin_expect(pqv8_calls_ != 0, 1)) {                                               \
            do {                                                                                   \
                __VA_ARGS__;                                                                       \
                pqv8_calls_--;                                                                     \
                PQV8_PROBE_FENCE_(pqv8_calls_);                                                    \
            } while (pqv8_calls_ != 0);                                                            \
        }                                                                                          \
    } while (pqv8_probe_end_())

#endif
