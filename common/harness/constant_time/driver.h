/* The parts of the program that `pqv8 test --ct` runs. Their external names start with pqv8_ct_,
 * so that they meet none of a scheme's. */
#ifndef PQV8_CT_DRIVER_H
#define PQV8_CT_DRIVER_H

#include <stddef.h>
#include <stdint.h>

/* main.c. What runs between begin and end is a region: it is checked. */
void pqv8_ct_begin(const char *name);
void pqv8_ct_end(void);
_Noreturn void pqv8_ct_fail(const char *message);

/* subjects/: one of them is linked. Runs every region once, given how many of the random bytes of
 * keypair and of sign are public. */
void pqv8_ct_run_regions(size_t keypair_public, size_t sign_public);

/* inputs.c. Selects a secret: 0 is all zeros, 1 all ones and 2 mostly zeros; others are random. */
void pqv8_ct_choose_secret(uint64_t number);
/* Makes the next `size` bytes of randombytes public, and the rest secret. */
void pqv8_ct_set_public_randomness(size_t size);
/* Returns the number of secret bytes drawn since the last call. */
size_t pqv8_ct_secret_bytes_drawn(void);
/* Tells Memcheck that this memory is public. */
void pqv8_ct_declassify(const void *memory, size_t size);

/* memcheck.c. Ends the start-up, whose errors do not count. Call it before there is any secret. */
void pqv8_ct_start_memcheck(void);

/* operands.c. Digests two registers whenever the instruction at an address runs. */
void pqv8_ct_trace_operands(uintptr_t address, uint32_t first, uint32_t second, uint32_t bits);
void pqv8_ct_reset_operands(void);
void pqv8_ct_print_operands(void);

#endif
