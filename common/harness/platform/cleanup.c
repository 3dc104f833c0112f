#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#include "cleanup.h"

#include <signal.h>
#include <stddef.h>
#include <stdlib.h>

static const int fatal[] = {SIGHUP, SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGALRM, SIGXCPU,
                            SIGILL, SIGTRAP, SIGABRT, SIGBUS,  SIGFPE,  SIGSEGV};

static void (*volatile pending)(void);

void harness_clean_up(void) {
    sigset_t all, before;
    (void)sigfillset(&all);
    (void)sigprocmask(SIG_BLOCK, &all, &before);
    if (pending != NULL) {
        pending();
        pending = NULL;
    }
    (void)sigprocmask(SIG_SETMASK, &before, NULL);
}

static void on_signal(int number) {
    harness_clean_up();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

void harness_clean_up_with(void (*action)(void)) {
    pending = action;
    (void)atexit(harness_clean_up);

    static char spare[1 << 17]; /* a stack overflow leaves the handler no other */
    stack_t stack = {.ss_sp = spare, .ss_size = sizeof spare};
    (void)sigaltstack(&stack, NULL);
    struct sigaction ours = {.sa_flags = SA_ONSTACK};
    ours.sa_handler = on_signal;
    (void)sigfillset(&ours.sa_mask);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        struct sigaction theirs;
        if (sigaction(fatal[i], NULL, &theirs) == 0 && theirs.sa_handler != SIG_IGN) {
            (void)sigaction(fatal[i], &ours, NULL);
        }
    }
}
