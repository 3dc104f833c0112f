/* The parts of a cipher's known-answer test (KAT). Never link one into a product. */
#ifndef CIPHER_KAT_H
#define CIPHER_KAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks a format for kat_say. On an AVR it then stays in flash, and takes no RAM. */
#ifdef __AVR__
#include <avr/pgmspace.h>
#define TEXT(format) PSTR(format)
#else
#define TEXT(format) format
#endif

/* expected.c */
struct kat_answer {
    unsigned records;
    bool is_file;    /* whether they are all of NIST's file, and not a choice from it */
    char digest[65]; /* the SHA-256 of their text; empty if none is known */
};
extern const struct kat_answer kat_answer;

/* machine.c. kat_say and kat_fail print one line. */
void kat_start(void);
void kat_say(const char *format, ...);
/* Fails if the stack has reached the static data, on a machine where nothing else would tell. */
void kat_check_stack(void);
_Noreturn void kat_exit(int status);

#define KAT_FAIL(...) (kat_say(__VA_ARGS__), kat_exit(1))
#define KAT_EXPECT(condition, failure)                                                             \
    ((condition) ? (void)0 : KAT_FAIL(TEXT("FAILED: " failure ". Do not use this build")))

/* main.c. Every input of a record is a start of these bytes: 00 01 02 ... */
#define KAT_MAX_BYTES 166
extern uint8_t kat_input[KAT_MAX_BYTES];
/* Adds the lines that open a record. `index` counts from 0. */
void kat_write_head(unsigned index, size_t key_bytes, size_t nonce_bytes, size_t message_bytes);

/* aead.c or stream.c. Takes the place of the harness's own, with only what a KAT needs. */
struct kind {
    /* Adds a record to the transcript, and fails unless all forms of the cipher agree on it. */
    void (*write_record)(unsigned count);
    /* Fails on what no digest covers. */
    void (*check)(void);
};

#endif
