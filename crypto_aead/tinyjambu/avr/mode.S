/* TinyJAMBU's mode, in the stages that the API's functions combine. Only lengths and the verdict on
 * a tag decide branches. Pointers and lengths wait on the stack while the permutation runs. */
#include "registers.inc"

/* Starts the initialisation with the key at KEY, and stops just before the nonce's first word
 * enters. */
function tinyjambu_absorb_key
    load_resident_key
    /* The zero state, in register form. */
    ldi     24, 0xff
    ldi     25, 0xff
    .irp i, 1, 3, 5, 7, 9, 11, 13, 15
        movw    STATE(\i), 24
    .endr
    ldi     24, 0xff ^ (0xff >> 3)
    mov     STATE(0), 24
    permute LONG_PASSES
    permute SHORT_PASSES, FRAME_NONCE
    ret
end_function tinyjambu_absorb_key

/* These three take byte j of a word from SOURCE. The last two write to SINK. The keystream is bytes
 * 8 to 11 of the state, which COM takes out of register form. */
.macro absorb_byte j
    ld      SCRATCH, X+
    eor     STATE(12+\j), SCRATCH
.endm

.macro encrypt_byte j
    absorb_byte \j
    eor     SCRATCH, STATE(8+\j)
    com     SCRATCH
    st      Y+, SCRATCH
.endm

.macro decrypt_byte j
    ld      SCRATCH, X+
    eor     SCRATCH, STATE(8+\j)
    com     SCRATCH
    eor     STATE(12+\j), SCRATCH
    st      Y+, SCRATCH
.endm

.macro whole_word do_byte
    .irp j, 0, 1, 2, 3
        \do_byte \j
    .endr
.endm

/* XORs a word of the nonce into the state, and moves SOURCE past it. */
function tinyjambu_absorb_word
    whole_word absorb_byte
    ret
end_function tinyjambu_absorb_word

/* Absorbs the nonce's first two words, and stops just before the last enters. SOURCE moves on. */
function tinyjambu_absorb_prefix
    rcall   1f                      /* once as a call, and once by falling through */
1:  call    tinyjambu_absorb_word
    push_pairs SOURCE
    permute SHORT_PASSES, FRAME_NONCE
    pop_pairs SOURCE
    ret
end_function tinyjambu_absorb_prefix

/* Applies `do_byte` to LEFT bytes, with a permutation before each word. With `writes`, it keeps
 * SINK as well as SOURCE. */
.macro each_byte do_byte, passes, frame, writes=0
    rjmp    .Ltest\@
.Lnext\@:
    push_pairs SOURCE, LEFT
    .if \writes
        push_pairs SINK
    .endif
    permute \passes, \frame
    .if \writes
        pop_pairs SINK
    .endif
    pop_pairs LEFT, SOURCE
    sbiw    LEFT, 4
    brlo    .Lpartial\@
    whole_word \do_byte
.Ltest\@:
    sbiw    LEFT, 0
    brne    .Lnext\@
    rjmp    .Ldone\@

.Lpartial\@:
    subi    LEFT, -4                /* 1, 2 or 3 bytes, a number that the state absorbs too */
    eor     STATE(4), LEFT
    \do_byte 0
    cpi     LEFT, 1
    breq    .Ldone\@
    \do_byte 1
    cpi     LEFT, 2
    breq    .Ldone\@
    \do_byte 2
.Ldone\@:
.endm

/* Absorbs LEFT bytes of associated data from SOURCE. */
function tinyjambu_absorb_ad
    each_byte absorb_byte, SHORT_PASSES, FRAME_AD
    ret
end_function tinyjambu_absorb_ad

/* Encrypts LEFT bytes from SOURCE to SINK, appends the tag, and sets STATUS to 0. */
function tinyjambu_encrypt
    each_byte encrypt_byte, LONG_PASSES, FRAME_MESSAGE, writes=1
    .irp passes, LONG_PASSES, SHORT_PASSES
        push_pairs SINK
        permute \passes, FRAME_TAG
        pop_pairs SINK
        .irp j, 0, 1, 2, 3
            mov     SCRATCH, STATE(8+\j)
            com     SCRATCH
            st      Y+, SCRATCH
        .endr
    .endr
    set_status 0
    ret
end_function tinyjambu_encrypt

/* Stays 0xff as long as the given tag is the complement of the register form's bytes. */
#define MATCH PASSES

.macro match_byte j
    ld      SCRATCH, X+
    eor     SCRATCH, STATE(8+\j)
    and     MATCH, SCRATCH
.endm

/* Decrypts LEFT bytes from SOURCE to SINK, and checks the tag that follows them. STATUS becomes 0,
 * or -1 for a forgery, whose output is zeroed. */
function tinyjambu_decrypt
    push_pairs SINK, LEFT
    each_byte decrypt_byte, LONG_PASSES, FRAME_MESSAGE, writes=1

    push_pairs SOURCE
    permute LONG_PASSES, FRAME_TAG
    pop_pairs SOURCE
    ldi     MATCH, 0xff
    whole_word match_byte

    push    MATCH
    push_pairs SOURCE
    permute SHORT_PASSES, FRAME_TAG
    pop_pairs SOURCE
    pop     MATCH
    push    THIRTY_TWO              /* overwrites MATCH, the one secret that was on the stack */
    pop     SCRATCH
    whole_word match_byte

    pop_pairs LEFT, SINK
    cpi     MATCH, 0xff
    brne    .Lforged
    set_status 0
    ret

.Lforged:
    clr     SCRATCH
    rjmp    2f
1:  st      Y+, SCRATCH
2:  sbiw    LEFT, 1
    brsh    1b
    ret                             /* LEFT, which is STATUS, has run down to -1 */
end_function tinyjambu_decrypt

/* Returns STATUS to C: the target of a jump from a function that began with `enter`. It zeroes the
 * registers that it does not restore and that held secrets, since later code may push them. */
function tinyjambu_leave
    restore
    clr     0
    clr     1
    .irp pair, 18, 20, 22, 26
        movw    \pair, 0
    .endr
    ret
end_function tinyjambu_leave
