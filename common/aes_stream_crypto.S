/* The AES-128 counter stream with the AES instructions and counter-mode caching (Bernstein and
 * Schwabe, "New AES software speed records", 2008).
 *
 * Let F be the first two rounds. After one round the counter's low byte has reached only column 0,
 * and its next four bytes only the other columns. The second round is an S-box on each byte and
 * then linear, so F(high + low) = F(low) ^ F(high) ^ F(0) for counters below 2^40. F(low) is a
 * table, indexed by a public byte; the rest is constant for 256 blocks and joins round key 2. */
#include "pqv8_asm.h"

note_branch_protection

#if PQV8_HAS_AES

.arch armv8-a+crypto

/* One AES round. Cores fuse this pair only when it is adjacent. */
.macro aes_round block, key
    aese \block\().16b, \key\().16b
    aesmc \block\().16b, \block\().16b
.endm

/* Applies F to each block. Round key i is in v(16 + i). */
.macro first_two_rounds blocks:vararg
    .irp key, v16, v17
        .irp block, \blocks
            aes_round \block, \key
        .endr
    .endr
.endm

/* Runs rounds 3 to 10 on each block. v28 stands in for round key 2. */
.macro other_rounds blocks:vararg
    .irp key, v28, v19, v20, v21, v22, v23, v24
        .irp block, \blocks
            aes_round \block, \key
        .endr
    .endr
    last_round \blocks
.endm

/* Runs round 10 on each block. Apple's cores fuse an AESE with the EOR right after it, where an
 * in-order core would wait. */
.macro last_round blocks:vararg
#if PQV8_IN_ORDER
    .irp block, \blocks
        last_sub_bytes \block
    .endr
    .irp block, \blocks
        add_last_key \block
    .endr
#else
    .irp block, \blocks
        last_sub_bytes \block
        add_last_key \block
    .endr
#endif
.endm

.macro last_sub_bytes block
    aese \block\().16b, v25.16b
.endm

.macro add_last_key block
    eor \block\().16b, \block\().16b, v26.16b
.endm

/* Writes F(0) to F(255) after the round keys of the stream at x0, which must be in place. */
begin_function PQV8_SYMBOL(aes_stream_fill_cache)
    ldp q16, q17, [x0], #(11 * 16)
    mov w1, #1
    movi v18.16b, #0 /* The next counter. */
    movi v19.16b, #0
    mov v19.b[15], w1 /* The counter 1. */
    mov w1, #(256 / 8)
1:  mov v0.16b, v18.16b
    add v1.16b, v0.16b, v19.16b
    add v2.16b, v1.16b, v19.16b
    add v3.16b, v2.16b, v19.16b
    add v4.16b, v3.16b, v19.16b
    add v5.16b, v4.16b, v19.16b
    add v6.16b, v5.16b, v19.16b
    add v7.16b, v6.16b, v19.16b
    add v18.16b, v7.16b, v19.16b
    first_two_rounds v0, v1, v2, v3, v4, v5, v6, v7
    st1 {v0.16b, v1.16b, v2.16b, v3.16b}, [x0], #64
    st1 {v4.16b, v5.16b, v6.16b, v7.16b}, [x0], #64
    subs w1, w1, #1
    b.ne 1b
    ret
end_function PQV8_SYMBOL(aes_stream_fill_cache)

out .req x0
counter .req x1
remaining .req x2
cache .req x3 /* On entry the stream, whose round keys come before the cache. */
low .req x4
high .req x5
entry .req x6
run .req x7

/* Does aes128_stream_blocks, with its arguments. */
begin_function PQV8_SYMBOL(aes_stream_from_cache)
    mov w1, w1 /* The upper half of a 32-bit argument is undefined. */
    ld1 {v16.16b, v17.16b, v18.16b, v19.16b}, [cache], #64
    ld1 {v20.16b, v21.16b, v22.16b, v23.16b}, [cache], #64
    ld1 {v24.16b, v25.16b, v26.16b}, [cache], #48
    ldr q27, [cache]
    eor v27.16b, v27.16b, v18.16b /* F(0) ^ round key 2. */

    /* A run of blocks that differ only in the low byte. */
1:  and low, counter, #255
    sub high, counter, low
    rev high, high
    movi v28.16b, #0
    mov v28.d[1], high
    first_two_rounds v28
    eor v28.16b, v28.16b, v27.16b
    add entry, cache, low, lsl #4
    mov run, #256
    sub run, run, low
    cmp run, remaining
    csel run, run, remaining, lo
    add counter, counter, run
    sub remaining, remaining, run
    subs run, run, #8
    b.lo 3f

2:  ld1 {v0.16b, v1.16b, v2.16b, v3.16b}, [entry], #64
    ld1 {v4.16b, v5.16b, v6.16b, v7.16b}, [entry], #64
    other_rounds v0, v1, v2, v3, v4, v5, v6, v7
    st1 {v0.16b, v1.16b, v2.16b, v3.16b}, [out], #64
    st1 {v4.16b, v5.16b, v6.16b, v7.16b}, [out], #64
    subs run, run, #8
    b.hs 2b

    /* The low three bits of `run` count what is left of it. */
3:  tbz run, #2, 4f
    ld1 {v0.16b, v1.16b, v2.16b, v3.16b}, [entry], #64
    other_rounds v0, v1, v2, v3
    st1 {v0.16b, v1.16b, v2.16b, v3.16b}, [out], #64
4:  tbz run, #1, 5f
    ldp q0, q1, [entry], #32
    other_rounds v0, v1
    stp q0, q1, [out], #32
5:  tbz run, #0, 6f
    ldr q0, [entry]
    other_rounds v0
    str q0, [out], #16
6:  cbnz remaining, 1b
    ret
end_function PQV8_SYMBOL(aes_stream_from_cache)

#endif
