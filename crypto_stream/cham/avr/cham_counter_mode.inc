/* The functions on a context, as macros: a variable key and a fixed one each have their copy.
 * cham.h gives their contracts. The stack only ever holds the caller's registers, pointers and
 * lengths, so there is nothing to wipe. */
#include "cham_rounds.inc"

.equ BLOCK, CHAM_BLOCK_BYTES

/* Defines int name(uint8_t *ctx, const uint8_t *n), which starts a keystream. */
.macro define_set_nonce name
begin_function \name
    save_registers 0
    movw    r30, r24
    movw    r26, r22
    name_state
    each_byte read_byte, x0, x1, x2, x3

    /* The blocks left are 256^COUNTER less the counter. LDI keeps the borrow. */
    clc
    .irp byte, 0, 1, 2, 3
    .if \byte < COUNTER
    ldi     t_0, 0
    sbc     t_0, position_\byte
    std     Z + BLOCKS_LEFT + \byte, t_0
    .endif
    .endr
    ldi     t_0, 1
    sbci    t_0, 0
    std     Z + BLOCKS_LEFT + COUNTER, t_0

    precompute
    restore_registers
    return_zero
end_function \name
.endm

/* Defines int name(uint8_t *out, const uint8_t *ctx), which writes one block of keystream. It holds
 * `keys` round keys in registers. */
.macro define_block name, keys
begin_function \name
    save_registers \keys
    push    r24
    push    r25
    movw    r30, r22
    hold_keys
    load    position, POSITION, COUNTER
    encrypt_position
    pop     r27
    pop     r26
    each_byte write_byte, x0, x1, x2, x3
    restore_registers
    return_zero
end_function \name
.endm

/* Takes the blocks of a message of r21:r20 bytes from those that are left, or returns -1 from the
 * function. It overwrites r0, r18 and X. */
.macro reserve_blocks
    movw    r26, r20
    adiw    r26, BLOCK - 1 /* 17 bits, with the carry */
    ror     r27
    ror     r26
    .rept 2 + WORD / 4 /* the rest of the division by 8 or 16 */
    lsr     r27
    ror     r26
    .endr

    clr     r18
    subtract_blocks gather_byte
    brcs    .Lrefuse\@
    tst     r18
    brne    .Lenough\@
.Lrefuse\@:
    ldi     r24, lo8(-1)
    ldi     r25, hi8(-1)
    ret
.Lenough\@:
    subtract_blocks update_byte
.endm

/* Subtracts X from the blocks left, with the macro `step` for each byte. */
.macro subtract_blocks step
    \step   sub, 0, r26
    \step   sbc, 1, r27
    .irp byte, 2, 3, 4
    .if \byte <= COUNTER
    \step   sbc, \byte, r1
    .endif
    .endr
.endm

/* Only finds the borrow, and in r18 whether any block is left. */
.macro gather_byte subtract, byte, register
    ldd     r0, Z + BLOCKS_LEFT + \byte
    or      r18, r0
    \subtract r0, \register
.endm

.macro update_byte subtract, byte, register
    ldd     r0, Z + BLOCKS_LEFT + \byte
    \subtract r0, \register
    std     Z + BLOCKS_LEFT + \byte, r0
.endm

/* Between blocks, X is c and these pairs are m and the bytes to go. During the rounds all three are
 * on the stack, since a register saves more by holding a key. */
.equ message, 24
.equ length, 22
.equ data, 24 /* one byte of m, while X points there */

.macro push_pair low
    push    \low
    push    \low + 1
.endm

.macro pop_pair low
    pop     \low + 1
    pop     \low
.endm

.macro xor_byte register
    ld      data, X+
    eor     \register, data
.endm

/* Moves a byte of the state down to the register before it. */
.macro move_down register
    .if .Lbefore != \register
    mov     .Lbefore, \register
    .endif
    .set .Lbefore, \register
.endm

/* Defines int name(uint8_t *c, const uint8_t *m, size_t mlen, uint8_t *ctx), which writes m XOR the
 * keystream.
 *
 * The flag T is set for a last block that is partial. Branches depend on the length alone. */
.macro define_xor name
begin_function \name
    movw    r30, r18
    reserve_blocks
    save_registers HOLDABLE
    movw    r18, r24
    hold_keys
    movw    r26, r18
    movw    message, r22
    movw    length, r20
    load    position, POSITION, COUNTER
    clt
    rjmp    .Lnext_block\@

.Lblock\@:
    push_pair length
    push_pair 26
    push_pair message
    encrypt_position
    pop_pair 26
    brtc    .Lwhole\@

    /* Registers have no index, so the keystream moves down through x0_0. No key is needed again,
     * which frees Y for c and r2 for the count. */
    pop_pair 28
    pop     data
    pop     r2
.Lbyte\@:
    xor_byte x0_0
    st      Y+, x0_0
    .set .Lbefore, x0_0
    each_byte move_down, x0, x1, x2, x3
    dec     r2
    brne    .Lbyte\@
    clr     length
    clr     length + 1
    rjmp    .Ladvance\@

.Lwhole\@:
    each_byte xor_byte, x0, x1, x2, x3
    movw    message, r26
    pop_pair 26
    each_byte write_byte, x0, x1, x2, x3
    pop_pair length

.Ladvance\@:
    load    position, POSITION, COUNTER
    subi    position_0, -1
    sbci    position_1, -1
    .if COUNTER == 4
    sbci    position_2, -1
    sbci    position_3, -1
    .endif
    store   position, POSITION, COUNTER

.Lnext_block\@:
    subi    length, BLOCK
    sbci    length + 1, 0
    brcs    .Lless_than_a_block\@
    rjmp    .Lblock\@
.Lless_than_a_block\@:
    andi    length, BLOCK - 1
    breq    .Ldone\@
    set
    rjmp    .Lblock\@
.Ldone\@:
    restore_registers
    return_zero
end_function \name
.endm
