/* Rounds 3 to 10 of the public AES-128 stream, twelve blocks at a time: eight fixsliced in NEON, as
 * rijndael_fixsliced.h lays them out, and four by table look-ups in the integer registers.
 *
 * A Cortex-A53 issues two instructions a cycle, but only one on 128 bits, so the look-ups run in
 * slots that would stay empty. On a Cortex-A72 they use the idle integer and load pipes. One scalar
 * block is about as long as two NEON rounds. The two programs are written apart, and the assembler
 * interleaves them. Addresses depend on the key, which must be public. */
#include "pqv8_asm.h"
#include "pqv8_interleave.h"

note_branch_protection

#if PQV8_AARCH64 && !PQV8_HAS_AES

/* Offsets in the structures of aes_public_stream.c, which asserts them. */
#define LOW_PLANES_BYTES 4096
#define LOW_COLUMNS_BYTES 1024
#define SLICED_KEYS 240
#define HIGH_COLUMNS 128
#define LAST_ROUND 1024
#define ORDERS 2048

/* The arguments. */
out .req x0
low .req x1
batches .req x2
round_keys .req x3 /* On entry the stream, which holds them. */
high .req x4
full_round .req x5 /* The tables start with this one. */

/* ---- One block by table look-ups ---- */

last_round .req x6
key_pair .req x8 /* Two columns of a round key. */
key_pair_w .req w8
low_column .req x9 /* Points at this block's entry of low_columns. */
scalar_out .req x10

/* Names both widths of a register: `name` has 32 bits, and `name_x` 64. */
.macro word name, number
    \name .req w\number
    \name\()_x .req x\number
.endm

/* The state's columns after an even round, and after an odd one. */
word even0, 11
word even1, 12
word even2, 13
word even3, 14
word odd0, 15
word odd1, 16
word odd2, 17
word odd3, 19
/* A byte of each row, and then its entry in the table. */
word row0, 20
word row1, 21
word row2, 22
word row3, 23
/* The high share's columns. */
word high0, 24
word high1, 25
word high2, 26
word high3, 27

.macro look_up row, table
    scalar ldr \row, [\table, \row\()_x, lsl #2]
.endm

/* Adds the entry of row r, rotated into place. A Cortex-A53 shifts for free, and an A72 in a pipe
 * that has nothing else to do here, so one table serves for all rows. */
.macro add_row sum, addend, r
    scalar eor \sum, \addend, row\r, ror #(32 - 8 * \r)
.endm

/* The same for a row left by the column before. Round 2 leaves none. */
.macro add_late_row sum, r, round, c
    .if \round > 3 || \c > 0
        add_row \sum, \sum, \r
    .endif
.endm

/* Makes column c of a round from rows 0 to 3 of in0 to in3. So that nothing waits for a load, it
 * leaves its last two rows to be added by the next column, and adds those of `previous`. */
.macro column new, previous, in0, in1, in2, in3, round, c, table
    scalar and row0, \in0, #255
    .if \c % 2 == 0
        scalar ldr key_pair, [round_keys, #(16 * \round + 4 * \c)]
    .endif
    add_late_row \previous, 2, \round, \c
    scalar ubfx row1, \in1, #8, #8
    look_up row0, \table
    add_late_row \previous, 3, \round, \c
    scalar ubfx row2, \in2, #16, #8
    look_up row1, \table
    scalar lsr row3, \in3, #24
    look_up row2, \table
    .if \c % 2 == 0
        scalar eor \new, row0, key_pair_w
    .else
        scalar eor \new\()_x, row0_x, key_pair, lsr #32
    .endif
    look_up row3, \table
    add_row \new, \new, 1
.endm

.macro table_round round, new, old, table
    column \new\()0, \old\()3, \old\()0, \old\()1, \old\()2, \old\()3, \round, 0, \table
    column \new\()1, \new\()0, \old\()1, \old\()2, \old\()3, \old\()0, \round, 1, \table
    column \new\()2, \new\()1, \old\()2, \old\()3, \old\()0, \old\()1, \round, 2, \table
    column \new\()3, \new\()2, \old\()3, \old\()0, \old\()1, \old\()2, \round, 3, \table
.endm

.macro table_rounds_2_to_6
    /* Round 2: row r of column 0 goes to column -r. */
    scalar ldrb row0, [low_column]
    scalar ldrb row3, [low_column, #3]
    scalar ldrb row2, [low_column, #2]
    scalar ldrb row1, [low_column, #1]
    look_up row0, full_round
    look_up row3, full_round
    look_up row2, full_round
    look_up row1, full_round
    scalar eor even0, high0, row0
    add_row even1, high1, 3
    add_row even2, high2, 2
    add_row even3, high3, 1

    table_round 3, odd, even, full_round
    table_round 4, even, odd, full_round
    table_round 5, odd, even, full_round
    table_round 6, even, odd, full_round
.endm

.macro table_rounds_7_to_10
    table_round 7, odd, even, full_round
    table_round 8, even, odd, full_round
    table_round 9, odd, even, full_round
    table_round 10, even, odd, last_round

    scalar stp even0, even1, [scalar_out], #16
    add_row even3, even3, 2
    add_row even3, even3, 3
    scalar stp even2, even3, [scalar_out, #-8]
.endm

/* ---- Eight blocks in NEON ----
 *
 * Plane i is in v<i> between the steps. A round starts by adding the key of the round before,
 * which that one has loaded into v16 to v23. */

key_planes .req x7
vector_out .req x7 /* In the last round. */
order .req x28 /* Points at this round's TBL indices. */

.macro bytewise operation, result, left, right
    vector \operation \result\().16b, \left\().16b, \right\().16b
.endm

/* Applies a macro to the numbers of each plane's register, of a spare one, and of that for the
 * key's plane. The planes come in the order in which the S-box needs them. */
.macro each_plane step
    \step 4, 12, 20
    \step 2, 10, 18
    \step 7, 15, 23
    \step 1, 9, 17
    \step 6, 14, 22
    \step 5, 13, 21
    \step 0, 8, 16
    \step 3, 11, 19
.endm

.macro add_key_plane bit, spare, key
    bytewise eor, v\bit, v\bit, v\key
.endm

/* Gives a value of the S-box's circuit its name and its register, and computes it. */
.macro gate name, register, operation, left, right
    wire_\name .req \register
    bytewise \operation, wire_\name, wire_\left, wire_\right
.endm

wire_x0 .req v7
wire_x1 .req v6
wire_x2 .req v5
wire_x3 .req v4
wire_x4 .req v3
wire_x5 .req v2
wire_x6 .req v1
wire_x7 .req v0

/* SubBytes without its constant: Boyar and Peralta's circuit, with the names of
 * rijndael_sliced.h. Gates that depend on each other stand apart where they can. */
.macro sub_bytes
    /* Into a tower of fields. */
    gate y14, v8,  eor, x3, x5
    gate y13, v9,  eor, x0, x6
    gate t0,  v10, eor, x1, x2
    gate y9,  v11, eor, x0, x3
    gate y12, v12, eor, y13, y14
    gate y1,  v13, eor, t0, x7
    gate y8,  v14, eor, x0, x5
    gate t1,  v15, eor, x4, y12
    gate y5,  v16, eor, y1, x6
    gate y4,  v17, eor, y1, x3
    gate y15, v18, eor, t1, x5
    gate y20, v15, eor, t1, x1
    gate y3,  v19, eor, y5, y8
    gate y10, v20, eor, y15, t0
    gate y11, v21, eor, y20, y9
    gate y6,  v22, eor, y15, x7
    gate y2,  v23, eor, y1, x0
    gate y17, v24, eor, y10, y11
    gate y16, v10, eor, t0, y11
    gate y7,  v25, eor, x7, y11
    gate y19, v26, eor, y10, y8
    gate y21, v27, eor, y13, y16
    gate y18, v28, eor, x0, y16

    /* The norm, in GF(16). */
    gate t2,  v29, and, y12, y15
    gate t3,  v30, and, y3, y6
    gate t7,  v31, and, y13, y16
    gate t8,  v1,  and, y5, y1
    gate t12, v2,  and, y9, y11
    gate t13, v3,  and, y14, y17
    gate t4,  v30, eor, t3, t2
    gate t5,  v4,  and, y4, x7
    gate t9,  v1,  eor, t8, t7
    gate t10, v5,  and, y2, y7
    gate t14, v3,  eor, t13, t12
    gate t15, v6,  and, y8, y10
    gate t6,  v29, eor, t5, t2
    gate t11, v31, eor, t10, t7
    gate t16, v2,  eor, t15, t12
    gate t17, v30, eor, t4, t14
    gate t19, v1,  eor, t9, t14
    gate t18, v29, eor, t6, t16
    gate t20, v31, eor, t11, t16
    gate t21, v15, eor, t17, y20
    gate t23, v27, eor, t19, y21
    gate t22, v26, eor, t18, y19
    gate t24, v28, eor, t20, y18

    /* Its inverse. */
    gate t26, v29, and, t21, t23
    gate t25, v15, eor, t21, t22
    gate t30, v30, eor, t23, t24
    gate t31, v31, eor, t22, t26
    gate t27, v29, eor, t24, t26
    gate t32, v30, and, t31, t30
    gate t28, v31, and, t25, t27
    gate t33, v30, eor, t32, t24
    gate t29, v26, eor, t28, t22
    gate t35, v31, eor, t27, t33
    gate t34, v27, eor, t23, t33
    gate t36, v28, and, t24, t35
    gate t38, v29, eor, t27, t36
    gate t37, v27, eor, t36, t34
    gate t39, v28, and, t29, t38
    gate t40, v15, eor, t25, t39

    /* The products that give the inverse in GF(256). */
    gate t42, v28, eor, t29, t33
    gate t44, v29, eor, t33, t37
    gate t41, v31, eor, t40, t37
    gate t43, v1,  eor, t29, t40
    gate z0,  v18, and, t44, y15
    gate t45, v2,  eor, t42, t41
    gate z2,  v0,  and, t33, x7
    gate z3,  v10, and, t43, y16
    gate z12, v9,  and, t43, y13
    gate z15, v11, and, t42, y9
    gate z16, v8,  and, t45, y14
    gate z4,  v13, and, t40, y1
    gate z6,  v21, and, t42, y11
    gate z7,  v24, and, t45, y17
    gate z8,  v20, and, t41, y10
    gate z9,  v12, and, t44, y12
    gate z10, v19, and, t37, y3
    gate z14, v23, and, t29, y2
    gate z1,  v22, and, t37, y6
    gate z5,  v25, and, t29, y7
    gate z13, v15, and, t40, y5
    gate z11, v16, and, t33, y4
    gate z17, v14, and, t41, y8

    /* Out of the tower, and the affine map. */
    gate t46, v11, eor, z15, z16
    gate t50, v17, eor, z2, z12
    gate t53, v18, eor, z0, z3
    gate t49, v12, eor, z9, z10
    gate t52, v20, eor, z7, z8
    gate t54, v21, eor, z6, z7
    gate t57, v17, eor, t50, t53
    gate t58, v24, eor, z4, t46
    gate t59, v10, eor, z3, t54
    gate t61, v21, eor, z14, t57
    gate t62, v20, eor, t52, t58
    gate t63, v12, eor, t49, t58
    gate t48, v15, eor, z5, z13
    gate t64, v13, eor, z4, t59
    gate t65, v21, eor, t61, t62
    gate t66, v22, eor, z1, t63
    gate t47, v16, eor, z10, z11
    gate t51, v19, eor, z2, z5
    gate t55, v8,  eor, z16, z17
    gate t56, v9,  eor, z12, t48
    gate t60, v11, eor, t46, t57
    gate t67, v14, eor, t64, t65
    gate s3,  v4,  eor, t53, t66
    gate s0,  v7,  eor, t59, t63
    gate s2,  v5,  eor, t55, t67
    gate s1,  v6,  eor, t64, s3
    gate s4,  v3,  eor, t51, t66
    gate s5,  v2,  eor, t47, t65
    gate s6,  v1,  eor, t56, t62
    gate s7,  v0,  eor, t48, t60
.endm

/* The steps of MixColumns for one plane: `next` is a[r+1], and the plane becomes a[r] + a[r+1]. */
.macro fetch_next_row bit, next, key
    vector tbl v\next\().16b, {v\bit\().16b}, v31.16b
.endm

.macro add_next_row bit, next, key
    bytewise eor, v\bit, v\bit, v\next
.endm

/* Adds `next` to a plane, and loads that plane of the round key. The key's loads are spread out
 * so, since each holds an A53's load pipe for two cycles. */
.macro finish_plane bit, next, key
    vector ldr q\key, [key_planes, #(16 * \bit)]
    add_next_row \bit, \next
.endm

.macro rows_up_2_odd bit, next, key
    vector rev32 v\bit\().8h, v\bit\().8h
.endm

.macro rows_up_2_even bit, next, key
    vector ext v\bit\().16b, v\bit\().16b, v\bit\().16b, #8
.endm

/* MixColumns. Row r becomes a[r+1] + 2 (a[r] + a[r+1]) + (a[r+2] + a[r+3]). Doubling moves each
 * plane up one, and adds the top plane to those of x^4 + x^3 + x + 1. */
.macro mix_columns parity
    each_plane fetch_next_row
    each_plane add_next_row
    bytewise eor, v13, v13, v4
    bytewise eor, v11, v11, v2
    bytewise eor, v9, v9, v7
    bytewise eor, v12, v12, v7
    bytewise eor, v8, v8, v7
    bytewise eor, v11, v11, v7
    bytewise eor, v10, v10, v1
    bytewise eor, v15, v15, v6
    bytewise eor, v14, v14, v5
    bytewise eor, v9, v9, v0
    bytewise eor, v12, v12, v3
    each_plane rows_up_2_\parity
    each_plane finish_plane
.endm

.macro sliced_round parity
    each_plane add_key_plane
    sub_bytes
    vector ldr q31, [order], #16
    mix_columns \parity
.endm

/* Swaps the bits of `upper` under the mask in v31 with those of `lower` that stand `distance`
 * above, in two pairs of planes. */
.macro swap_bits distance, lower0, upper0, lower1, upper1
    vector ushr v16.16b, \lower0\().16b, #\distance
    vector shl v17.16b, \upper0\().16b, #\distance
    vector ushr v18.16b, \lower1\().16b, #\distance
    vector shl v19.16b, \upper1\().16b, #\distance
    bytewise bit, \upper0, v16, v31
    bytewise bif, \lower0, v17, v31
    bytewise bit, \upper1, v18, v31
    bytewise bif, \lower1, v19, v31
.endm

.macro transpose
    vector movi v31.16b, #0x55
    swap_bits 1, v0, v1, v2, v3
    swap_bits 1, v4, v5, v6, v7
    vector movi v31.16b, #0x33
    swap_bits 2, v0, v2, v1, v3
    swap_bits 2, v4, v6, v5, v7
    vector movi v31.16b, #0x0f
    swap_bits 4, v0, v4, v1, v5
    swap_bits 4, v2, v6, v3, v7
.endm

.macro order_block block, spare, key
    vector tbl v\block\().16b, {v\block\().16b}, v30.16b
.endm

.macro add_last_key block, spare, key
    bytewise eor, v\block, v\block, v29
.endm

.macro store_block block, spare, key
    vector str q\block, [vector_out, #(16 * \block)]
.endm

.macro last_sliced_round
    each_plane add_key_plane
    sub_bytes
    vector ldr q30, [order]
    vector ldr q29, [round_keys, #(16 * 10)]
    vector movi v28.16b, #0x63 /* The S-box's constant. */
    transpose
    bytewise eor, v29, v29, v28
    vector and vector_out, low, #4 /* The count of scalar blocks that come first. */
    each_plane order_block
    vector add vector_out, out, vector_out, lsl #4
    each_plane add_last_key
    each_plane store_block
.endm

/* ---- The batches ---- */

/* Between two batches. */
rounded .req x11
offset .req x12
low_planes .req x13

#define FRAME_BYTES 144

.macro save_pair first, second, offset
    stp \first, \second, [sp, #\offset]
    .cfi_offset \first, \offset - FRAME_BYTES
    .cfi_offset \second, \offset + 8 - FRAME_BYTES
.endm

.macro restore_pair first, second, offset
    ldp \first, \second, [sp, #\offset]
    .cfi_restore \first
    .cfi_restore \second
.endm

.macro each_saved_pair step
    \step x19, x20, 0
    \step x21, x22, 16
    \step x23, x24, 32
    \step x25, x26, 48
    \step x27, x28, 64
    \step d8, d9, 80
    \step d10, d11, 96
    \step d12, d13, 112
    \step d14, d15, 128
.endm

/* Encrypts whole batches. aes_public_stream.c has the contract. */
begin_function PQV8_SYMBOL(aes_public_stream_hybrid)
    sub sp, sp, #FRAME_BYTES
    .cfi_def_cfa_offset FRAME_BYTES
    each_saved_pair save_pair
    add last_round, full_round, #LAST_ROUND
    add round_keys, round_keys, #LOW_PLANES_BYTES
    add round_keys, round_keys, #LOW_COLUMNS_BYTES
    ldp high0, high1, [high, #HIGH_COLUMNS]
    ldp high2, high3, [high, #(HIGH_COLUMNS + 8)]

    /* The NEON blocks start at `low` rounded up to a multiple of 8. The scalar ones start 8 blocks
     * on if `low` is such a multiple, and else at `low`. */
1:  add rounded, low, #4
    sub low_column, round_keys, #LOW_COLUMNS_BYTES
    and offset, rounded, #(256 - 8)
    sub low_planes, low_column, #LOW_PLANES_BYTES
    and rounded, rounded, #4 /* Half the count of blocks before the scalar ones. */
    add low_planes, low_planes, offset, lsl #4
    add offset, low, rounded, lsl #1
    add scalar_out, out, rounded, lsl #5
    and offset, offset, #255
    ld1 {v0.16b, v1.16b, v2.16b, v3.16b}, [low_planes], #64
    add low_column, low_column, offset, lsl #2
    add key_planes, high, #64 /* The high share stands in for round key 2. */
    ld1 {v4.16b, v5.16b, v6.16b, v7.16b}, [low_planes]
    ld1 {v16.16b, v17.16b, v18.16b, v19.16b}, [high]
    ld1 {v20.16b, v21.16b, v22.16b, v23.16b}, [key_planes]
    add key_planes, round_keys, #(SLICED_KEYS + 2 * 128) /* Round key 3. */
    add order, full_round, #ORDERS

    /* A pass is one scalar block, and an odd and an even round in NEON. */
2:  table_rounds_2_to_6
    sliced_round odd
    emit_queues
    add low_column, low_column, #4
    add key_planes, key_planes, #128
    tst low_column, #15 /* Its entries come in aligned fours. */
    b.eq 3f
    table_rounds_7_to_10
    sliced_round even
    emit_queues
    add key_planes, key_planes, #128
    b 2b

3:  table_rounds_7_to_10
    last_sliced_round
    emit_queues
    add out, out, #(12 * 16)
    add low, low, #12
    subs batches, batches, #1
    b.ne 1b

    each_saved_pair restore_pair
    add sp, sp, #FRAME_BYTES
    .cfi_def_cfa_offset 0
    ret
end_function PQV8_SYMBOL(aes_public_stream_hybrid)

#endif
