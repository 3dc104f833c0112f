/* A counter can open and still count nonsense. These try it on loops of known length. */
#ifndef HARNESS_WATCH_H
#define HARNESS_WATCH_H

/* Opens the counter that `choice` names, and fails unless its counts are plausible. */
void harness_watch_start(const char *choice);
/* Keeps the core busy until a clock that follows the load has had time to rise. */
void harness_watch_raise_clock(void);
/* Between rounds: fails if they no longer are, and now and then prints the pace of the core. */
void harness_watch_round(int is_last);
/* Prints a line if the core behaves as no real one does. */
void harness_watch_for_emulator(void);

#endif
