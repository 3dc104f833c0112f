/* The key schedule. Word i of the m in the key, K, gives two round keys:
 *
 *     key[i]           = K ^ rol(K, 1) ^ rol(K, 8)
 *     key[(i + m) ^ 1] = K ^ rol(K, 1) ^ rol(K, 11)
 *
 * Those of even rounds are stored as ror(key, 1) ^ 1, for the reason in cham_rounds.inc. */
#include "cham_rounds.inc"

name_word key, 18, 19, 20, 21
name_word common, 22, 23, 24, 25 /* K ^ rol(K, 1) */
.equ one, 0
.equ zero, 1
.equ part, 16 /* one byte of a round key */
.equ pairs, 17

.macro rotate_left w
    shift_left \w
    adc     \w\()_0, zero
.endm

.macro make_part byte
    mov     part, common_\byte
    eor     part, turned_\byte
.endm

/* Stores common ^ rol(key, 8), as the round key so many words after Z. It goes from the top byte
 * down, so that the carry can rotate an even round's key on the way. */
.macro store_round_key index
    name_rotated turned, key
    .set .Lis_even, (\index) % 2 == 0
    .if .Lis_even
    make_part 0
    lsr     part
    .endif
    .irp byte, 3, 2, 1, 0
    .if \byte < WORD
    make_part \byte
    .if .Lis_even
    ror     part
    .if \byte == 0
    eor     part, one
    .endif
    .endif
    std     Z + (\index) * WORD + \byte, part
    .endif
    .endr
.endm

/* Reads word i of a pair, and stores both its round keys. */
.macro expand_word i
    each_byte read_byte, key
    copy    common, key
    rotate_left common
    bytewise eor, eor, common, key
    store_round_key \i
    .rept 3
    rotate_left key
    .endr
    store_round_key ((\i+CHAM_KEY_WORDS)^1)
.endm

/* int crypto_stream_set_key(uint8_t *ctx, const uint8_t *k) */
begin_function crypto_stream_set_key
    push    part
    push    pairs
    movw    r30, r24
    movw    r26, r22

    /* Leave no blocks, and nothing that an earlier key has made. Z ends at the round keys. */
    .rept ROUND_KEYS - BLOCKS_LEFT
    st      Z+, zero
    .endr

    ldi     part, 1
    mov     one, part
    ldi     pairs, CHAM_KEY_WORDS / 2
.Lpair:
    expand_word 0
    expand_word 1
    adiw    r30, 2 * WORD
    dec     pairs
    breq    .Ldone
    rjmp    .Lpair
.Ldone:
    pop     pairs
    pop     part
    return_zero
end_function crypto_stream_set_key
