/* CHAM's rounds, and the precomputation of those that do not depend on the counter.
 *
 * Round i replaces one word of the state, x[i mod 4], with the help of the next:
 *
 *     x = rol((x ^ i) + (rol(next, 1) ^ key), 8)    for even i
 *     x = rol((x ^ i) + (rol(next, 8) ^ key), 1)    for odd i
 *
 * x ^ i is the "left operand" below, and the other is the "addend". Three things make it cheap:
 *
 * - Words never move, and a rotation by 8 only renames registers.
 * - x1 and x3, which odd rounds make and replace, are kept with bit 0 flipped. XOR with i - 1 then
 *   gives their left operand, so one round number serves two rounds.
 * - An even round's key is kept as ror(key, 1) ^ 1. The round XORs `next` into a copy of that,
 *   which cancels the flip, and rotates afterwards, so it need not copy `next` as well.
 *
 * Precomputation and renaming are from H. Kwon, "Structural Optimization of Cryptographic
 * Algorithms Based on Embedded Processor Characteristics", Hansung University, 2025.
 *
 * No branch or address here depends on the key or the state. */
#include "cham_words.inc"

/* The context */

.equ COUNTER, CRYPTO_COUNTERBYTES
.equ COUNTER_WORDS, COUNTER / WORD

.equ BLOCKS_LEFT, 0 /* 0 to 256^COUNTER, and 0 without a nonce; the only public part */
.equ POSITION, BLOCKS_LEFT + COUNTER + 1 /* goes up by 1 for each block */
.equ LEFT_3, POSITION + COUNTER /* the left operands of rounds 3 and 6 */
.equ LEFT_6, LEFT_3 + WORD
.if COUNTER_WORDS == 1
.equ ADDEND_4, LEFT_6 + WORD
.equ RESULT_5, ADDEND_4 + WORD
.else
.equ ADDEND_1, LEFT_6 + WORD
.equ ADDEND_5, ADDEND_1 + WORD
.endif
.equ ROUND_KEYS, LEFT_6 + 3 * WORD /* a fixed key's context ends here */
.equ CONTEXT_END, ROUND_KEYS + CHAM_ROUND_KEYS * WORD

.if ROUND_KEYS != CRYPTO_FIXEDCONTEXTBYTES || CONTEXT_END != CRYPTO_CONTEXTBYTES
.error "api.h has another size of context"
.endif

/* Registers
 *
 * Z points at the context. t is the addend. `number` is the round number less its bit 0, and
 * `last_number` is its value in the last round. The registers that are left over can hold round
 * keys: HOLDABLE of them, from FIRST_HELD on, which includes those that rounds 6 and 7 use.
 *
 * The state takes r1, which is safe since an interrupt handler clears r1 for itself. t and the low
 * bytes of x1 and x3 take immediates, so they are above r15. */

.if WORD == 2
name_word t, 26, 27
.equ number, 24
.equ last_number, 25
.equ HOLDABLE, 9
.equ FIRST_HELD, 0
.else
name_word t, 24, 25, 26, 27
.equ number, 16
.equ last_number, 17
.equ HOLDABLE, 2
.equ FIRST_HELD, 6
.endif

name_word position, 18, 19, 20, 21 /* the state's first bytes, before round 0 */

/* Gives the state the names that it has before round 0. */
.macro name_state
    .if WORD == 2
    name_word x0, 18, 19
    name_word x1, 20, 21
    name_word x2, 0, 1
    name_word x3, 22, 23
    .else
    name_word x0, 18, 19, 20, 21
    name_word x1, 22, 8, 9, 10
    name_word x2, 0, 1, 11, 12
    name_word x3, 23, 13, 14, 15
    .endif
.endm

/* Names the registers of a round key `held`. They are Y, and then the pairs from r2 up. */
.macro name_held index
    .set .Llow, (\index - FIRST_HELD) * WORD
    name_word held, .Llow, .Llow+1, .Llow+2, .Llow+3
    .if .Llow == 0
    name_word held, 28, 29, 2, 3
    .endif
.endm

/* Saves what the state and so many held keys overwrite. */
.macro save_registers keys
    .set HELD_KEYS, \keys
    .irp register, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29
    if_used push, \register
    .endr
.endm

.macro restore_registers
    .irp register, 29, 28, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2
    if_used pop, \register
    .endr
.endm

/* Pushes or pops a register if the function uses it. A function holds all the keys that it can, or
 * none. */
.macro if_used instruction, register
    .if HELD_KEYS != 0 || (WORD == 4 && \register >= 8 && \register <= 17)
    \instruction \register
    .endif
.endm

/* Round keys */

.set KEYS_FROM_Z, ROUND_KEYS

#ifdef CRYPTO_FIXEDKEY /* fixed_key.S has its own fetch_key */
.equ KEYS_ARE_FAR, 0
#else
.equ KEYS_ARE_FAR, CONTEXT_END > 64 /* beyond the reach of LDD */

.macro fetch_key to, index
    load    \to, (KEYS_FROM_Z+(\index)*WORD)
.endm
#endif

/* Fills the registers of the held keys. It may overwrite t. */
.macro hold_keys
    .set .Lheld, FIRST_HELD
    .rept HELD_KEYS
    name_held .Lheld
    fetch_key held, .Lheld
    .set .Lheld, .Lheld + 1
    .endr
.endm

/* Sets t to the key of round i. */
.macro take_key i
    .set .Lindex, (\i) % CHAM_ROUND_KEYS
    .if .Lindex >= FIRST_HELD && .Lindex < FIRST_HELD + HELD_KEYS
    name_held .Lindex
    copy    t, held
    .else
    fetch_key t, .Lindex
    .endif
.endm

/* Rounds */

/* Leaves an even round's addend in t, but for its bit 0, which is in the carry. */
.macro even_addend i, next
    take_key \i
    bytewise eor, eor, t, \next
    shift_left t
.endm

/* Adds that to the left operand in x. Adding the carry too completes the addend's rotation. */
.macro finish_even x
    bytewise adc, adc, \x, t
    rotate_by_renaming \x
.endm

/* Leaves an odd round's addend in t. */
.macro odd_addend i, next
    take_key \i
    name_rotated turned, \next
    bytewise eor, eor, t, turned
.endm

/* Adds t to the left operand in x, and rotates. SBCI adds 1 - carry: the wrapped bit, flipped. */
.macro finish_odd x
    bytewise add, adc, \x, t
    shift_left \x
    sbci    \x\()_0, -1
.endm

.macro even_round i, x, next
    eor     \x\()_0, number
    even_addend \i, \next
    finish_even \x
.endm

.macro odd_round i, x, next
    eor     \x\()_0, number
    odd_addend \i, \next
    finish_odd \x
.endm

.macro four_rounds i
    subi    number, -2
    even_round \i, x0, x1
    odd_round \i+1, x1, x2
    subi    number, -2
    even_round \i+2, x2, x3
    odd_round \i+3, x3, x0
.endm

/* Enters or leaves the form in which x1 and x3 are kept. */
.macro flip_odd_words
    ldi     number, 1
    eor     x1_0, number
    eor     x3_0, number
.endm

/* Rounds 0 to 7
 *
 * The counter spreads slowly, so `precompute` does once for a nonce all that it does not reach,
 * from the first block in the state. `first_rounds` does the rest, from the position. */

.if COUNTER_WORDS == 1

/* Rounds 1, 2 and 5 vanish, as in Kwon. So does round 0 here: its addend is constant, so its sum
 * counts up as the counter does, and serves as the position. That makes the position secret. */
.macro precompute
    flip_odd_words
    even_addend 0, x1
    bytewise adc, adc, x0, t
    store   x0, POSITION
    odd_addend 1, x2
    finish_odd x1
    ldi     number, 2
    even_round 2, x2, x3
    eor     x3_0, number
    store   x3, LEFT_3
    even_addend 4, x1
    ldi     number, 0
    adc     t_0, number
    store   t, ADDEND_4
    ldi     number, 4
    odd_round 5, x1, x2
    store   x1, RESULT_5
    ldi     number, 6
    eor     x2_0, number
    store   x2, LEFT_6
.endm

.macro rounds_0_to_5
    rotate_by_renaming x0
    load    x3, LEFT_3
    odd_addend 3, x0
    finish_odd x3
    ldi     number, 4
    eor     x0_0, number
    load    t, ADDEND_4
    bytewise add, adc, x0, t
    rotate_by_renaming x0
    load    x1, RESULT_5
.endm

.else

/* The counter is x0 and x1, and is itself the position. Only round 2 vanishes. */
.macro precompute
    store   position, POSITION, COUNTER
    flip_odd_words
    odd_addend 1, x2
    store   t, ADDEND_1
    ldi     number, 2
    even_round 2, x2, x3
    eor     x3_0, number
    store   x3, LEFT_3
    odd_addend 5, x2
    store   t, ADDEND_5
    ldi     number, 6
    eor     x2_0, number
    store   x2, LEFT_6
.endm

.macro rounds_0_to_5
    ldi     number, 1
    eor     x1_0, number
    even_addend 0, x1
    finish_even x0
    load    t, ADDEND_1
    finish_odd x1
    load    x3, LEFT_3
    odd_addend 3, x0
    finish_odd x3
    ldi     number, 4
    even_round 4, x0, x1
    eor     x1_0, number
    load    t, ADDEND_5
    finish_odd x1
.endm

.endif

.macro first_rounds
    rounds_0_to_5
    load    x2, LEFT_6
    even_addend 6, x3
    finish_even x2
    ldi     number, 6
    odd_round 7, x3, x0
.endm

/* Turns the position into its block of keystream, in the state. The loop has 16 rounds, after
 * which both the round keys and the registers' names repeat. */
.macro encrypt_position
    name_state
    first_rounds
    ldi     last_number, CHAM_ROUNDS - 2
    .if KEYS_ARE_FAR
    adiw    r30, ROUND_KEYS
    .set KEYS_FROM_Z, 0
    .endif
    .if (CHAM_ROUNDS - 8) % 16 != 0
    /* Enter halfway. Eight rounds before that, and after it, x0 and x2 are half a turn away. */
    rjmp    .Lhalfway\@
    .irp w, x0, x0, x2, x2
    rotate_by_renaming \w
    .endr
    .endif
.Lsixteen_rounds\@:
    four_rounds CHAM_ROUNDS-16
    four_rounds CHAM_ROUNDS-12
.Lhalfway\@:
    four_rounds CHAM_ROUNDS-8
    four_rounds CHAM_ROUNDS-4
    cpse    number, last_number
    rjmp    .Lsixteen_rounds\@
    .if KEYS_ARE_FAR
    sbiw    r30, ROUND_KEYS
    .set KEYS_FROM_Z, ROUND_KEYS
    .endif
    flip_odd_words
.endm
