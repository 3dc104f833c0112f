/* A kind of scheme, such as signatures: all that the commands need to know about it. */
#ifndef HARNESS_KIND_H
#define HARNESS_KIND_H

#include <stddef.h>

#define OPERATIONS 3

/* Works on its kind's buffers and returns the scheme's status. It does nothing else: it is timed.
 */
struct operation {
    const char *name;
    int (*run)(void);
};

struct check {
    const char *name;
    void (*run)(void);
};

struct kind {
    void (*report_sizes)(void);

    /* A round is begin_round, which draws the message, each operation, and end_round, which fails
     * unless the answers were right. */
    void (*begin_round)(size_t message_bytes);
    struct operation operations[OPERATIONS];
    void (*end_round)(void);

    /* These two write to the transcript. NIST's outer generator is selected for the first, and
     * SURF for the second. */
    void (*known_answer_record)(size_t count);
    void (*test_vectors)(void);

    /* All negative tests, on the keys and outputs that the last record left behind. */
    void (*try_forgeries)(void);

    const struct check *checks; /* up to an entry without a name */
};

#endif
