/* The harness program: one implementation, one command line, and an answer in lines of text. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../platform/cpu.h"
#include "buffer.h"
#include "kind.h"
#include "measure.h"
#include "protocol.h"
#include "random.h"
#include "sanitizer.h"
#include "scheme.h"
#include "stack.h"
#include "sweep.h"
#include "transcript.h"
#include "watch.h"

#define MOST_MESSAGE_BYTES ((uint64_t)1 << 30)

static int word_count;
static char **words;

static int is_command(const char *name, int arguments) {
    return word_count == 1 + arguments && strcmp(words[0], name) == 0;
}

static uint64_t number(const char *text, uint64_t most) {
    char *end = NULL;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (text[0] < '0' || text[0] > '9' || *end != '\0' || errno != 0 || value > most) {
        harness_fail("%s is not a number in the range that the command takes", text);
    }
    return value;
}

static struct rounds parse_rounds(char **arguments) {
    return (struct rounds){
        .seed = number(arguments[0], UINT64_MAX),
        .message_bytes = (size_t)number(arguments[1], MOST_MESSAGE_BYTES),
        .first = number(arguments[2], UINT32_MAX),
        .count = number(arguments[3], UINT32_MAX),
        .warm_up = (int)number(arguments[4], 1),
        .limit = number(arguments[5], UINT64_MAX),
    };
}

static void known_answers(size_t records) {
    for (size_t count = 0; count < records; count++) {
        harness_transcript_text(count == 0 ? "" : "\n");
        harness_use_nist_outer();
        harness_scheme.kind->known_answer_record(count);
        harness_transcript_report();
    }
}

/* NIST's whole response file: a title, and 100 records that each end in an empty line. */
static void response_file(const char *title) {
    harness_transcript_text("# ");
    harness_transcript_text(title);
    harness_transcript_text("\n\n");
    for (size_t count = 0; count < 100; count++) {
        harness_use_nist_outer();
        harness_scheme.kind->known_answer_record(count);
        harness_transcript_text("\n");
        harness_transcript_report();
    }
}

/* The first record, what it shows about the scheme, and if asked the negative tests on it. That is
 * much for the price of one signature, which may take a minute. */
static void first_record(int with_forgeries) {
    clock_t started = clock();
    known_answers(1);
    harness_say("fact cpu-microseconds %.0f", 1e6 * (double)(clock() - started) / CLOCKS_PER_SEC);
    harness_say("fact random-bytes %zu", harness_nist_drawn());
    if (with_forgeries) {
        harness_scheme.kind->try_forgeries();
    }
}

static void test_vectors(void) {
    harness_use_surf();
    harness_scheme.kind->test_vectors();
    harness_transcript_report();
}

static void run_check(const char *name, double seconds) {
    const struct check *check = harness_scheme.kind->checks;
    while (check->name != NULL && strcmp(check->name, name) != 0) {
        check++;
    }
    if (check->name == NULL) {
        harness_fail("there is no check named %s", name);
    }
    harness_use_seeded(0, 0, 0);
    harness_use_layout(ALIGNED);
    harness_transcript_start();
    harness_sweep_prepare(name, seconds);
    check->run();
    harness_transcript_report();
}

/* In one process, since a sanitized program takes a second to start under QEMU. */
static void run_checks(double seconds, char **names) {
    for (; *names != NULL; names++) {
        run_check(*names, seconds);
    }
}

static int run_command(void) {
    harness_transcript_start();
    if (is_command("sizes", 0)) {
        harness_scheme.kind->report_sizes();
    } else if (is_command("kat", 1)) {
        known_answers((size_t)number(words[1], 10000));
    } else if (is_command("rsp", 1)) {
        response_file(words[1]);
    } else if (is_command("first", 1)) {
        first_record((int)number(words[1], 1));
    } else if (is_command("testvectors", 0)) {
        test_vectors();
    } else if (is_command("check", 1)) {
        run_check(words[1], 0);
    } else if (word_count > 2 && strcmp(words[0], "checks") == 0) {
        run_checks((double)number(words[1], UINT64_MAX) / 1e6, words + 2);
    } else if (HARNESS_SANITIZED) {
        harness_fail("a sanitized program only runs tests, and measures nothing");
    } else if (is_command("counter", 1)) {
        harness_watch_start(words[1]);
        harness_watch_for_emulator();
    } else if (is_command("speed", 7)) {
        harness_measure_speed(words[1], parse_rounds(words + 2));
    } else if (is_command("hashing", 7)) {
        harness_measure_hashing(words[1], parse_rounds(words + 2));
    } else if (is_command("stack", 6)) {
        harness_measure_stack(parse_rounds(words + 1));
    } else {
        harness_fail(
            "usage: sizes | kat RECORDS | rsp TITLE | first FORGERIES | testvectors | check NAME | "
            "checks MICROSECONDS NAME... | counter COUNTER | speed COUNTER ROUNDS | "
            "hashing COUNTER ROUNDS | stack ROUNDS, where ROUNDS is SEED MLEN FIRST COUNT WARM "
            "LIMIT");
    }
    harness_say("ok");
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    harness_greet();
    harness_require_features();
    word_count = argc - 1;
    words = argv + 1;
#if HARNESS_SANITIZED
    return harness_call_sanitized(run_command);
#else
    return harness_call_on_large_stack(run_command);
#endif
}
