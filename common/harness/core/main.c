/* The harness program: runs one command on one implementation, and answers in lines of text. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../platform/hal.h"
#include "kind.h"
#include "measure.h"

#define MAX_MESSAGE_BYTES ((uint64_t)1 << 30)

const struct kind *harness_kind;

static int argc;
static char **argv; /* from the command's name on */

static int is_command(const char *name, int parameters) {
    return argc == 1 + parameters && strcmp(argv[0], name) == 0;
}

static uint64_t parse_number(const char *text, uint64_t max) {
    char *end = NULL;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (text[0] < '0' || text[0] > '9' || *end != '\0' || errno != 0 || value > max) {
        harness_fail("%s is not a number in the range that the command takes", text);
    }
    return value;
}

static struct iterations parse_iterations(char **arguments) {
    return (struct iterations){
        .seed = parse_number(arguments[0], UINT64_MAX),
        .message_bytes = (size_t)parse_number(arguments[1], MAX_MESSAGE_BYTES),
        .first = parse_number(arguments[2], UINT32_MAX),
        .count = parse_number(arguments[3], UINT32_MAX),
        .warm_up = (int)parse_number(arguments[4], 1),
        .limit = parse_number(arguments[5], UINT64_MAX),
    };
}

/* Splits NAME or NAME@CORE, in place. */
static struct counter_choice parse_counter(char *text) {
    char *at = strchr(text, '@');
    if (at == NULL) {
        return (struct counter_choice){text, NO_CORE};
    }
    *at = '\0';
    char *end = NULL;
    long core = strtol(at + 1, &end, 10);
    if (end == at + 1 || *end != '\0' || core < 0 || core > INT16_MAX) {
        harness_fail_machine(NULL, "%s is not the number of a core", at + 1);
    }
    return (struct counter_choice){text, (int)core};
}

/* Prints the digest of the first KAT, of the first two, and so on. */
static void known_answers(size_t counts) {
    harness_name_check("known-answer");
    for (size_t count = 0; count < counts; count++) {
        harness_transcript_text(count == 0 ? "" : "\n");
        harness_use_nist_outer();
        harness_kind->write_kat(count);
        harness_transcript_report();
    }
}

/* Does the same for NIST's .rsp file: a title, and 100 KATs that each end in an empty line. */
static void response_file(const char *title) {
    harness_name_check("known-answer");
    harness_transcript_text("# ");
    harness_transcript_text(title);
    harness_transcript_text("\n\n");
    for (size_t count = 0; count < 100; count++) {
        harness_use_nist_outer();
        harness_kind->write_kat(count);
        harness_transcript_text("\n");
        harness_transcript_report();
    }
}

static const struct check *find_check(const struct check *check, const char *name) {
    while (check != NULL && check->name != NULL && strcmp(check->name, name) != 0) {
        check++;
    }
    return check == NULL || check->name == NULL ? NULL : check;
}

static int is_among(const char *name, char **names) {
    while (*names != NULL && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

/* Runs a check, and prints the digest of its transcript. */
static void run_check(const struct check *check) {
    harness_name_check(check->name);
    harness_use_seeded(0, 0, 0);
    harness_use_layout(ALIGNED);
    harness_transcript_start();
    check->run();
    harness_transcript_report();
}

/* Runs KAT count 0, prints what it shows about the scheme, and runs those of the named checks that
 * can reuse it. All come from one signature, since that may take a minute. */
static void first_kat(char **names) {
    const double started = harness_hal_cpu_seconds();
    known_answers(1);
    harness_say("fact cpu-microseconds %.0f", 1e6 * (harness_hal_cpu_seconds() - started));
    harness_say("fact random-bytes %zu", harness_nist_drawn());
    const struct check *check = harness_kind->kat_checks;
    for (; check != NULL && check->name != NULL; check++) {
        if (is_among(check->name, names)) {
            run_check(check);
            harness_say("fact %s-passed 1", check->name);
        }
    }
}

static void test_vectors(void) {
    if (harness_kind->write_test_vectors == NULL) {
        harness_fail("this kind of scheme has no test vectors");
    }
    harness_name_check("test-vectors");
    harness_use_surf();
    harness_kind->write_test_vectors();
    harness_transcript_report();
}

/* Runs several checks in one process, since a sanitized program takes a second to start under QEMU.
 */
static void run_checks(char **names) {
    for (; *names != NULL; names++) {
        const struct check *check = find_check(harness_kind->checks, *names);
        if (check == NULL) {
            check = find_check(harness_kind->kat_checks, *names);
            if (check == NULL) {
                harness_fail("there is no check named %s", *names);
            }
            harness_name_check(check->name);
            harness_use_layout(ALIGNED);
            harness_use_nist_outer();
            harness_kind->write_kat(0);
        }
        run_check(check);
    }
}

static void allow_microseconds(const char *text) {
    harness_sweep_allow((double)parse_number(text, UINT64_MAX) / 1e6);
}

/* Sets harness_kind, and takes a first word `prepared` off the command. */
static void choose_kind(void) {
    harness_kind = harness_scheme.kind;
    if (argc > 0 && strcmp(argv[0], "prepared") == 0) {
        if (harness_kind->prepared == NULL) {
            harness_fail("this kind of scheme has no prepared keys");
        }
        harness_kind = harness_kind->prepared;
        argc--;
        argv++;
    }
}

static int run_command(void) {
    choose_kind();
    harness_transcript_start();
    harness_use_layout(ALIGNED);
    if (is_command("sizes", 0)) {
        harness_kind->report_sizes();
    } else if (harness_kind->kernels != NULL && is_command("outputs", 2)) {
        harness_kind->kernels->report_outputs(parse_number(argv[1], UINT64_MAX),
                                              (double)parse_number(argv[2], UINT64_MAX) / 1e6);
    } else if (harness_kind->kernels != NULL && !is_command("counter", 1) &&
               !is_command("speed", 7)) {
        harness_fail("usage: sizes | outputs SEED MICROSECONDS | counter COUNTER | "
                     "speed COUNTER SEED MLEN FIRST COUNT WARM LIMIT");
    } else if (is_command("kat", 1)) {
        known_answers((size_t)parse_number(argv[1], 10000));
    } else if (is_command("rsp", 1)) {
        response_file(argv[1]);
    } else if (argc > 1 && strcmp(argv[0], "first") == 0) {
        allow_microseconds(argv[1]);
        first_kat(argv + 2);
    } else if (is_command("testvectors", 0)) {
        test_vectors();
    } else if (is_command("check", 1)) {
        run_checks(argv + 1);
    } else if (argc > 2 && strcmp(argv[0], "checks") == 0) {
        allow_microseconds(argv[1]);
        run_checks(argv + 2);
    } else if (HARNESS_SANITIZED) {
        harness_fail("a sanitized program only runs tests, and measures nothing");
    } else if (is_command("counter", 1)) {
        harness_monitor_start(parse_counter(argv[1]));
        harness_monitor_detect_emulator();
    } else if (is_command("speed", 7)) {
        harness_measure_speed(parse_counter(argv[1]), parse_iterations(argv + 2));
    } else if (is_command("apart", 9)) {
        const struct apart apart = {(size_t)parse_number(argv[8], UINT16_MAX),
                                    (int)parse_number(argv[9], 1)};
        harness_measure_apart(parse_counter(argv[1]), parse_iterations(argv + 2), apart);
    } else if (is_command("hashing", 7)) {
        harness_measure_hashing(parse_counter(argv[1]), parse_iterations(argv + 2));
    } else if (is_command("stack", 6)) {
        harness_measure_stack(parse_iterations(argv + 1));
    } else {
        harness_fail(
            "usage: sizes | kat COUNTS | rsp TITLE | first MICROSECONDS NAME... | testvectors | "
            "check NAME | checks MICROSECONDS NAME... | counter COUNTER | "
            "speed COUNTER ITERATIONS | apart COUNTER ITERATIONS OPERATION IN_CHILD | "
            "hashing COUNTER ITERATIONS | stack ITERATIONS, where ITERATIONS is SEED MLEN FIRST "
            "COUNT WARM LIMIT. A first word `prepared` selects the prepared keys");
    }
    harness_say("ok");
    return EXIT_SUCCESS;
}

int harness_main(int count, char **arguments) {
    harness_say("pqv8-harness 3");
    const char *missing = harness_hal_missing_feature();
    if (missing != NULL) {
        harness_fail_as(FAULT_SCHEME, "choose another board with -p",
                        "this CPU lacks the %s extension that the program was built for", missing);
    }
    argc = count;
    argv = arguments;
    return HARNESS_SANITIZED ? run_command() : harness_call_on_large_stack(run_command);
}
