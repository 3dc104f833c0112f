/* Undoes a change to the system however the program ends, short of SIGKILL. */
#ifndef HARNESS_CLEANUP_H
#define HARNESS_CLEANUP_H

/* There is room for one action. It runs once, perhaps in a signal handler. */
void harness_clean_up_with(void (*action)(void));
/* For the ways out that skip the exit handlers. */
void harness_clean_up(void);

#endif
