/* The parts of the program that `pqv8 test --ct` runs. Their external names start with pqv8_ct_,
 * so that they meet none of a scheme's. */
#ifndef PQV8_CT_DRIVER_H
#define PQV8_CT_DRIVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Secrets below this number are extreme, and the others random. */
#define PQV8_CT_FIRST_RANDOM_SECRET 3

/* What the scheme is declared to reveal. */
struct pqv8_ct_reveals {
    size_t keypair_public; /* how many of the first random bytes of keypair */
    size_t other_public;   /* the same for signing or encapsulation */
    size_t seed_bytes;     /* of the seed that keypair derives and publishes */
    bool public_key_in_secret_key;
};

/* main.c. What runs between begin and end is a region: it is checked. `input` tells the calls of
 * one operation apart, and is empty for the first. */
extern struct pqv8_ct_reveals pqv8_ct_reveals;
void pqv8_ct_begin(const char *operation, const char *input);
void pqv8_ct_end(void);
/* Ends the program: the code is at fault, or else it cannot be judged. */
_Noreturn void pqv8_ct_fail(const char *message);
_Noreturn void pqv8_ct_give_up(const char *reason);
/* Returns zeroed memory. */
uint8_t *pqv8_ct_allocate(size_t size);
/* Fails unless the operation returned 0. */
void pqv8_ct_expect_success(const char *operation, int status);

/* subjects/: one of them is linked. Runs every region once, with the secret of that number. */
void pqv8_ct_run_regions(uint64_t secret);

/* keys.c */
struct pqv8_ct_keys {
    int (*keypair)(uint8_t *pk, uint8_t *sk);
    size_t pk_bytes, sk_bytes;
    uint8_t *pk, *sk;
};
/* Makes a key pair, and declassifies what it reveals. It is a region unless `input` is NULL. */
void pqv8_ct_make_keys(const struct pqv8_ct_keys *keys, const char *input);
/* Compares memory without declassifying it. Only the verdict is public. */
bool pqv8_ct_equal(const uint8_t *first, const uint8_t *second, size_t size);

/* inputs.c. Selects a secret: 0 is all zeros, 1 all ones and 2 mostly zeros; others are random. */
void pqv8_ct_choose_secret(uint64_t number);
/* Makes secret bytes the same whichever secret was chosen, for as long as it is on. */
void pqv8_ct_share_secrets(bool on);
/* Starts the public bytes from their beginning. */
void pqv8_ct_rewind_public(void);
/* Notes where the public bytes and the chosen secret's stand. */
void pqv8_ct_mark_inputs(void);
/* Takes both back there, so that a call can be given the inputs of an earlier one. */
void pqv8_ct_return_to_mark(void);
/* Makes the next `size` bytes of randombytes public, and the rest secret. */
void pqv8_ct_set_public_randomness(size_t size);
/* Returns the number of secret bytes drawn since the last call. */
size_t pqv8_ct_secret_bytes_drawn(void);
/* Tells Memcheck that this memory is public. */
void pqv8_ct_declassify(const void *memory, size_t size);

/* memcheck.c. Ends the start-up, whose errors do not count. Call it before there is any secret. */
void pqv8_ct_start_memcheck(void);
/* Notes a region's start in Memcheck's report. */
void pqv8_ct_tell_memcheck(const char *operation, const char *input);

/* operands.c. Digests two registers whenever the instruction at an address runs. */
void pqv8_ct_trace_operands(uintptr_t address, uint32_t first, uint32_t second, uint32_t bits);
void pqv8_ct_reset_operands(void);
void pqv8_ct_print_operands(void);

#endif
