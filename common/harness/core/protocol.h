/* The lines that the harness prints. docs/measuring.md lists them. */
#ifndef HARNESS_PROTOCOL_H
#define HARNESS_PROTOCOL_H

#include <stddef.h>

#define LIKE_PRINTF __attribute__((format(printf, 1, 2)))

/* Prints the first line, and sends whatever the scheme prints to stderr from here on. */
void harness_greet(void);
void harness_say(const char *format, ...) LIKE_PRINTF;
/* Prints the last line, which blames the implementation, and ends the program. */
_Noreturn void harness_fail(const char *format, ...) LIKE_PRINTF;

enum fault {
    FAULT_SCHEME,
    FAULT_MACHINE,     /* or its counter, which says nothing against the implementation */
    FAULT_UNSUPPORTED, /* the counter does not exist on this kind of system */
    FAULT_CORE,        /* the core that was asked for, so no other counter would help */
};

/* The same for any fault. `remedy` tells the user what to do about it, or is NULL. */
_Noreturn void harness_fail_as(enum fault fault, const char *remedy, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define harness_give_up(remedy, ...) harness_fail_as(FAULT_MACHINE, remedy, __VA_ARGS__)

#endif
