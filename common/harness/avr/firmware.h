/* What a firmware tells the simulator once it has started: these words, at the address in Z. */
#ifndef HARNESS_FIRMWARE_H
#define HARNESS_FIRMWARE_H

enum firmware_word {
    FIRMWARE_SCHEME,     /* the address of the adapter's harness_scheme */
    FIRMWARE_AEAD_KIND,  /* its `kind`, unless it is a stream cipher */
    FIRMWARE_HEAP_START, /* the first address after the static data */
    FIRMWARE_HEAP_END,   /* the address of malloc's __brkval, or 0 if nothing calls malloc */
    FIRMWARE_LOOP,       /* a function that takes four cycles for each of so many iterations */
    FIRMWARE_WORDS
};

#endif
