/* Assembly that forgets to save a register can pass every test, and then break its caller. */
#ifndef HARNESS_REGISTERS_H
#define HARNESS_REGISTERS_H

/* Returns what `run` does. On AArch64 it fails, blaming `operation`, unless x19 to x29 and d8 to
 * d15 come back as they were. */
int harness_call_checking_registers(const char *operation, int (*run)(void));

#endif
