/* The lines that the harness prints. docs/measuring.md lists them. */
#ifndef HARNESS_PROTOCOL_H
#define HARNESS_PROTOCOL_H

#define LIKE_PRINTF __attribute__((format(printf, 1, 2)))

/* Prints the first line, and sends whatever the scheme prints to stderr from here on. */
void harness_greet(void);
void harness_say(const char *format, ...) LIKE_PRINTF;
/* Prints the last line and ends the program. */
_Noreturn void harness_fail(const char *format, ...) LIKE_PRINTF;
/* The same with an exit status of its own, for a fault of the machine or its counter. That says
 * nothing against the implementation. */
_Noreturn void harness_give_up(const char *format, ...) LIKE_PRINTF;

#endif
