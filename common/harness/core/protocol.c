#define _POSIX_C_SOURCE 200809L
#include "protocol.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../platform/cleanup.h"

#define EXIT_UNAVAILABLE 69 /* as in sysexits.h */

static FILE *lines;

static void print_line(const char *prefix, const char *format, va_list arguments) {
    if (fputs(prefix, lines) < 0 || vfprintf(lines, format, arguments) < 0 ||
        fputc('\n', lines) < 0 || fflush(lines) != 0) {
        harness_clean_up();
        _Exit(EXIT_FAILURE); /* nobody is listening */
    }
}

void harness_greet(void) {
    int descriptor = dup(STDOUT_FILENO);
    lines = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (lines == NULL || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        perror("cannot set up the harness's output");
        _Exit(EXIT_FAILURE);
    }
    harness_say("pqv8-harness 2");
}

void harness_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
}

_Noreturn static void end_with(int status) {
    harness_clean_up();
    (void)fflush(stdout);
    _Exit(status); /* no exit handlers: the scheme may have damaged the heap */
}

void harness_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("fail scheme ", format, arguments);
    va_end(arguments);
    end_with(EXIT_FAILURE);
}

void harness_fail_as(enum fault fault, const char *remedy, const char *format, ...) {
    static const char *const prefixes[] = {[FAULT_SCHEME] = "fail scheme ",
                                           [FAULT_MACHINE] = "fail machine ",
                                           [FAULT_UNSUPPORTED] = "fail unsupported ",
                                           [FAULT_CORE] = "fail core "};
    if (remedy != NULL) {
        harness_say("remedy %s", remedy);
    }
    va_list arguments;
    va_start(arguments, format);
    print_line(prefixes[fault], format, arguments);
    va_end(arguments);
    end_with(fault == FAULT_SCHEME ? EXIT_FAILURE : EXIT_UNAVAILABLE);
}
