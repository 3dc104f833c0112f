#define _POSIX_C_SOURCE 200809L
#include "sanitizer.h"

#ifdef PQV8_SANITIZE
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "protocol.h"

#define STACK_BYTES ((size_t)64 << 20)
#define REPEATED_BYTES ((size_t)1800)

/* The search for leaks needs ptrace, which QEMU lacks. */
const char *__asan_default_options(void) {
    return "detect_leaks=0:color=never:handle_abort=1:handle_sigill=1";
}

/* A report starts with what matters, and the listener keeps only the end of stderr. */
static void repeat_start(const char *report) {
    const char *error = strstr(report, "ERROR: ");
    error = error == NULL ? report : error;
    const char *gap = strstr(error, "\n\n");
    size_t size = gap == NULL ? strlen(error) : (size_t)(gap - error);
    (void)fprintf(stderr, "%.*s\n", (int)(size < REPEATED_BYTES ? size : REPEATED_BYTES), error);
}

static int (*pending)(void);
static int returned;

static void *call_pending(void *unused) {
    returned = pending();
    return unused;
}

int harness_call_sanitized(int (*run)(void)) {
    __asan_set_error_report_callback(repeat_start);
    pending = run;
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0 ||
        pthread_attr_setstacksize(&attributes, STACK_BYTES) != 0 ||
        pthread_create(&thread, &attributes, call_pending, NULL) != 0 ||
        pthread_join(thread, NULL) != 0) {
        harness_fail("cannot start a thread with a stack of %zu MiB", STACK_BYTES >> 20);
    }
    return returned;
}
#endif
