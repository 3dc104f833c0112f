#include "protocol.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../platform/hal.h"

#define EXIT_UNAVAILABLE 69 /* as in sysexits.h */
#define MAX_LINE_BYTES 1024

/* Writes the prefix and the formatted text as one line, cut short if need be. */
static void print_line(const char *prefix, const char *format, va_list arguments) {
    char line[MAX_LINE_BYTES + 1];
    const size_t start = (size_t)snprintf(line, MAX_LINE_BYTES, "%s", prefix);
    (void)vsnprintf(line + start, MAX_LINE_BYTES - start, format, arguments);
    memcpy(line + strlen(line), "\n", sizeof "\n");
    harness_hal_write(line);
}

void harness_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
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
    harness_hal_exit(fault == FAULT_SCHEME ? EXIT_FAILURE : EXIT_UNAVAILABLE);
}
