/* The keyed permutations, on a state in the caller's memory. Saving registers, and moving the state
 * into register form and back, take some 200 cycles that the mode does not pay. */
#include "registers.inc"

/* Adds the register form's extra term to byte 0, or takes it away. */
.macro toggle_extra_term
    mul     STATE(11), THIRTY_TWO
    eor     STATE(0), PRODUCT_HIGH
.endm

/* Defines a function. r24 is the state, and r22 a cache, which starts with the key. */
.macro permute_function name, passes
function \name
    enter
    movw    SOURCE, 24
    movw    KEY, 22
    load_resident_key
    load_constants
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        ld      STATE(\i), X+
        com     STATE(\i)
    .endr
    toggle_extra_term

    push_pairs SOURCE
    ldi     PASSES, \passes
    call    tinyjambu_permute
    pop_pairs SOURCE

    toggle_extra_term
    .irp i, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
        com     STATE(\i)
        st      -X, STATE(\i)
    .endr
    restore
    set_status 0
    .irp pair, 0, 18, 20, 22        /* these held secrets, and C needs r1 = 0 */
        movw    \pair, STATUS
    .endr
    ret
end_function \name
.endm

permute_function crypto_aead_permute_short, SHORT_PASSES
permute_function crypto_aead_permute_long, LONG_PASSES
