/* Stacks that the harness owns, so that neither a ulimit nor a small thread decides what fits. */
#ifndef HARNESS_STACK_H
#define HARNESS_STACK_H

#include <stddef.h>

int harness_call_on_large_stack(int (*run)(void));
/* The bytes of stack that `run` wrote to, from the top to the deepest. */
size_t harness_stack_use(int (*run)(void), int *status);

#endif
