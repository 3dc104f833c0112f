/* The lines that the harness prints. docs/measuring.md lists them. */
#ifndef HARNESS_PROTOCOL_H
#define HARNESS_PROTOCOL_H

#include <stddef.h>

#define LIKE_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

enum fault {
    FAULT_SCHEME,
    FAULT_MACHINE,     /* or its counter, which says nothing against the implementation */
    FAULT_UNSUPPORTED, /* the counter does not exist on this kind of system */
    FAULT_CORE,        /* the core that was asked for, so no other counter would help */
};

/* Prints one line. */
void harness_say(const char *format, ...) LIKE_PRINTF(1);
/* Prints the last line and ends the program. `remedy` tells the user what to do, or is NULL. */
_Noreturn void harness_fail_as(enum fault fault, const char *remedy, const char *format, ...)
    LIKE_PRINTF(3);

#define harness_fail(...) harness_fail_as(FAULT_SCHEME, NULL, __VA_ARGS__)
#define harness_fail_machine(remedy, ...) harness_fail_as(FAULT_MACHINE, remedy, __VA_ARGS__)

#endif
