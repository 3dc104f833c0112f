/* A cipher's known-answer test: makes the records, and compares their SHA-256 with the one in
 * expected.c. The last line that it prints starts with "passed", "FAILED" or "NOT CHECKED". */
#include <stdio.h>
#include <string.h>

#include "harness/core/protocol.h"
#include "harness/core/scheme.h"
#include "harness/core/transcript.h"
#include "kat.h"

enum { EXIT_NO_KNOWN_ANSWER = 2, RECORDS_BETWEEN_SIGNS_OF_LIFE = 10 };

uint8_t kat_input[KAT_MAX_BYTES];

/* Does nothing. transcript.c needs it for a function that nothing here calls. */
void harness_say(const char *format, ...) {
    (void)format;
}

void kat_write_head(unsigned index, size_t key_bytes, size_t nonce_bytes, size_t message_bytes) {
    char count[24];

    KAT_EXPECT(key_bytes <= KAT_MAX_BYTES && nonce_bytes <= KAT_MAX_BYTES,
               "the key or the nonce is too long for this test");
    (void)snprintf(count, sizeof count, "Count = %u\n", index + 1); /* avr-libc has no %zu */
    harness_transcript_text(count);
    harness_transcript_hex("Key = ", kat_input, key_bytes, UPPER_HEX);
    harness_transcript_hex("Nonce = ", kat_input, nonce_bytes, UPPER_HEX);
    harness_transcript_hex("PT = ", kat_input, message_bytes, UPPER_HEX);
}

int main(void) {
    static char digest[DIGEST_CHARACTERS];

    kat_start();
    kat_say(TEXT("started"));
    for (size_t i = 0; i < sizeof kat_input; i++) {
        kat_input[i] = (uint8_t)i;
    }
    harness_transcript_start();
    for (unsigned count = 0; count < kat_answer.records; count++) {
        if (count % RECORDS_BETWEEN_SIGNS_OF_LIFE == 0) {
            kat_say(TEXT("at %u"), count);
        }
        harness_scheme.kind->write_record(count);
        /* An empty line parts the records, and ends a file. */
        if (kat_answer.is_file || count + 1 < kat_answer.records) {
            harness_transcript_text("\n");
        }
        kat_check_stack();
    }
    harness_transcript_digest(digest);
    kat_say(TEXT("digest %s"), digest);
    const bool is_known = kat_answer.digest[0] != '\0';
    KAT_EXPECT(!is_known || strcmp(digest, kat_answer.digest) == 0, "wrong answer");
    harness_scheme.kind->check();
    kat_check_stack();

    if (!is_known) {
        kat_say(TEXT("NOT CHECKED: it works, but there is no known answer to compare with"));
        kat_exit(EXIT_NO_KNOWN_ANSWER);
    }
    kat_say(TEXT("passed: %u records have the digest in expected.c"), kat_answer.records);
    kat_exit(0);
}
