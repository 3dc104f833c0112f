/* A kind of scheme, such as signatures: what it gives the core, and all that it may use.
 *
 * A new kind is one C file, which the build compiles as the adapter. It includes this header and
 * the scheme's api.h, and defines `const struct scheme harness_scheme = {.kind = &its_kind}`. */
#ifndef HARNESS_KIND_H
#define HARNESS_KIND_H

#include <stddef.h>
#include <stdint.h>

#include "call.h"
#include "counter.h"
#include "protocol.h"
#include "rng.h"
#include "scheme.h"
#include "transcript.h"

/* `run` calls the scheme on its kind's buffers and returns the status, 0 for success. It is
 * measured, so it does nothing else. A name has lower-case letters and hyphens. */
struct operation {
    const char *name;
    int (*run)(void);
};

/* `run` returns if the check passes. What it adds to the transcript is compared between
 * implementations. */
struct check {
    const char *name;
    void (*run)(void);
};

/* What a kind has whose operations enclose their own intervals, and so have no `run`. */
struct kernels {
    /* Prints digests of their outputs on many inputs, for which it may take so long. */
    void (*report_outputs)(uint64_t seed, double seconds);
    /* Settles and prints how each is timed. The counter is open. */
    void (*calibrate)(uint64_t seed);
    /* Returns the cost of one call of that operation, on the inputs of that iteration. */
    struct cost (*count)(size_t operation, uint64_t seed, uint64_t iteration);
};

struct kind {
    /* Prints `size NAME BYTES` for each length that META.yml states. */
    void (*report_sizes)(void);

    /* An iteration is begin_iteration, which prepares the buffers, each operation in turn, and
     * end_iteration, which fails unless the outputs are right. */
    void (*begin_iteration)(size_t message_bytes);
    const struct operation *operations; /* at least one, up to an entry without a name */
    void (*end_iteration)(void);
    /* Optional: for each operation, which of the iteration's random streams it draws from. By
     * default that is its place, from 1. */
    const uint8_t *streams;
    /* Optional: what operations leave for later ones besides buffers, such as lengths. */
    void *lengths;
    size_t lengths_size;

    /* Adds the KAT of this count to the transcript. NIST's outer DRBG is selected. */
    void (*write_kat)(size_t count);
    /* Optional: checks that reuse the keys and outputs of KAT count 0, which spares a slow scheme
     * their cost. They run in this order, up to an entry without a name. */
    const struct check *kat_checks;
    /* Optional: adds mupq's test vectors to the transcript. SURF is selected. */
    void (*write_test_vectors)(void);

    const struct check *checks; /* with "round-trip", up to an entry without a name */

    /* Optional: the same scheme through its prepared keys, for a command that starts with
     * `prepared`. It has sizes, operations and KATs of its own, and shares the lengths. */
    const struct kind *prepared;

    /* Optional: prints `length NAME BYTES` for each output of the latest iteration that varies. */
    void (*report_lengths)(void);
    /* Optional. A kind with these needs only report_sizes and list, and has no other command. */
    const struct kernels *kernels;
    /* Optional: returns the operations, in place of `operations`, if they depend on the scheme. */
    const struct operation *(*list)(void);
};

/* main.c: the kind that the command is about: the scheme's, or that one's `prepared`. */
extern const struct kind *harness_kind;

/* buffer.c: the memory that a scheme is given. Each buffer has its exact size. */

/* All but the last two lie between canaries, which show a stray write. Those lie beside an
 * inaccessible page, which also shows a read, even one by assembly. */
enum layout {
    MEASURED, /* on the heap; every other has pages of its own, which can be made read-only */
    ALIGNED,
    UNALIGNED,
    SHARED, /* what a child process writes there, its parent sees */
    GUARD_AT_END,
    GUARD_AT_START,
};

/* Starts as zeros but for its name, which messages use. */
struct buffer {
    const char *name;
    uint8_t *bytes;
    size_t size;
    enum layout layout;
    uint8_t *block; /* the accessible memory that holds the bytes */
    size_t block_size;
};

enum filling { GENUINE, RANDOM, ALL_ONES, ALL_ZERO, FILLINGS };
extern const char *const harness_filling_names[FILLINGS];

/* Selects the layout of the buffers that are reset from here on. */
void harness_use_layout(enum layout layout);
/* Gives the buffer `size` bytes of filler. Memory that already has this shape is kept, so that it
 * stays in the cache between iterations. */
void harness_buffer_reset(struct buffer *buffer, size_t size);
/* Makes `copy` a buffer of the size of `genuine`, with those bytes or with others. */
void harness_buffer_fill(struct buffer *copy, const struct buffer *genuine, enum filling filling);
/* Fails, blaming `operation`, if a canary has changed. */
void harness_buffer_check(const struct buffer *buffer, const char *operation);

/* Calls `run` in a child process, so that no state of the scheme's comes back: only the kind's
 * lengths, and the buffers that are SHARED. `run` must not reset a buffer. */
void harness_in_child(void (*run)(void));

/* guard.c: what a call into the scheme may touch, and what a crash is blamed on. */

/* Names the check that follows. */
void harness_name_check(const char *check);
const char *harness_check_name(void);
/* Comes before a call to the scheme's `function`. Makes its inputs read-only: up to four
 * `const struct buffer *`, and then NULL. */
void harness_enter(const char *function, ...) __attribute__((sentinel));
/* Comes after the call. */
void harness_leave(void);

/* sweep.c: checks with more cases than there may be time for. */

/* Gives each check from here on `seconds` of CPU time for its cases; 0 is no limit. */
void harness_sweep_allow(double seconds);
/* Tries the cases from 0 to `cases` - 1 in an order that spreads evenly, until the time is spent.
 * Prints how many it tried, so that a sample is never taken for the whole. */
void harness_sweep(size_t cases, void (*try_case)(size_t index));
/* For a check that chooses its own cases: returns whether it may take so long. */
int harness_sweep_affords(double seconds);
/* For the same: prints how many of its cases it tried. */
void harness_sweep_report(size_t tried, size_t cases);

/* Places of which code may overlook a stretch, such as the bytes of a signature. */
struct range {
    const char *what; /* a plural that follows their number, as in "bytes of the signature" */
    size_t size;      /* at least 1 */
    void (*try_at)(size_t index);
    size_t allowed_gap; /* the check is made once no longer stretch is left untried */
    double share;       /* of the check's time */
    int recorded;       /* whether to print the transcript's digest after each round */
    /* Optional: places where faults gather, each a round of its own after the ends. */
    const size_t *suspects;
    size_t suspect_count;
};

/* Tries both ends, and then halves the gaps round by round until none is left or the time is spent.
 * Prints the longest gap. The order is fixed, so a round's digest is the same at any speed. */
void harness_bisect(struct range range);

#endif
