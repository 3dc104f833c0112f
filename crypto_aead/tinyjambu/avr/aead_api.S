/* NIST's lightweight API. */
#include "registers.inc"

#define tinyjambu_leave_with_length TINYJAMBU_NAMESPACE(leave_with_length)

#define SP_LOW 0x3d
#define SP_HIGH 0x3e

#ifdef __AVR_3_BYTE_PC__
#define RETURN_BYTES 3
#else
#define RETURN_BYTES 2
#endif

/* avr-gcc passes adlen and all later arguments on the stack. This is its offset after `enter`. */
#define ADLEN (1+SAVED_BYTES+RETURN_BYTES)

/* The first two arguments are the same in both directions. */
#define OUT 24
#define OUT_LENGTH 22               /* the address of an unsigned long long */

/* Pairs that no argument takes. */
#define AD_BYTES 2
#define NONCE 4
#define OUT_BYTES 26
#define FRAME 28                    /* Y */

/* The body of both functions. `in`, `in_length` and `ad` are the arguments' lowest registers, and
 * `npub` is that argument's offset from adlen. The key's address follows it. */
.macro nist_call encrypts, in, in_length, ad, npub
    enter
    in      FRAME, SP_LOW
    in      FRAME+1, SP_HIGH

    /* r1, which is 0, collects the reasons to refuse: the output's length is not a size_t, or an
     * input's is not. */
    movw    OUT_BYTES, \in_length
    .if \encrypts
        adiw    OUT_BYTES, CRYPTO_ABYTES
    .else
        sbiw    OUT_BYTES, CRYPTO_ABYTES
    .endif
    rol     1
    .irp i, 2, 3, 4, 5, 6, 7
        or      1, \in_length+\i
        ldd     SCRATCH, Y+ADLEN+\i
        or      1, SCRATCH
    .endr
    push_pairs OUT_LENGTH, OUT_BYTES
    breq    1f
    set_status -1
    rjmp    2f

1:  ldd     AD_BYTES, Y+ADLEN
    ldd     AD_BYTES+1, Y+ADLEN+1
    ldd     NONCE, Y+ADLEN+\npub
    ldd     NONCE+1, Y+ADLEN+\npub+1
    ldd     KEY, Y+ADLEN+\npub+2
    ldd     KEY+1, Y+ADLEN+\npub+3
    .if \encrypts
        push_message OUT, \in, \in_length, \ad, AD_BYTES
    .else
        push_message OUT, \in, OUT_BYTES, \ad, AD_BYTES
    .endif
    push_pairs NONCE
    call    tinyjambu_absorb_key
    pop_pairs SOURCE
    call    tinyjambu_absorb_prefix
    .if \encrypts
        finish_message tinyjambu_encrypt
    .else
        finish_message tinyjambu_decrypt
    .endif
2:  jmp     tinyjambu_leave_with_length
.endm

/* Pops the output's length and where it goes, stores it or 0 after a failure, and returns to C. */
function tinyjambu_leave_with_length
    pop_pairs OUT_BYTES, SINK
    clr     SCRATCH
    sbrc    STATUS, 0
    clr     OUT_BYTES
    sbrc    STATUS, 0
    clr     OUT_BYTES+1
    st      Y+, OUT_BYTES
    st      Y+, OUT_BYTES+1
    .rept 6
        st      Y+, SCRATCH
    .endr
    jmp     tinyjambu_leave
end_function tinyjambu_leave_with_length

function crypto_aead_encrypt
    nist_call encrypts=1, in=20, in_length=12, ad=10, npub=10
end_function crypto_aead_encrypt

function crypto_aead_decrypt
    nist_call encrypts=0, in=18, in_length=10, ad=8, npub=8
end_function crypto_aead_decrypt
