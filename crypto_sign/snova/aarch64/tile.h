/* The inner loop of matmul, as assembly that the assembler unrolls for each shape. Given
 * intrinsics, compilers spill or copy some of the sums, which costs a tenth of all SNOVA.
 *
 * A tile multiplies `full` consecutive vectors of every row and a tail of 0, 8 or 16 bytes. Their
 * nibbles are unpacked into `width` registers: the low nibbles of the full vectors, the high ones,
 * and then the tail's. Each pair of scalars has as many registers of sums, in that order:
 *
 *     sums: pairs * width | nibbles: width | tables: held | ... | v29, v30: products | v31: 0x0f
 *
 * A row that has one element to a byte fills the registers in its own order instead, and is sorted
 * into even and odd elements only once, in the sums. Where EOR3 is fast, the tile takes two rows
 * `at_once`, and so holds twice the nibbles and tables. */
#ifndef SNOVA_TILE_H
#define SNOVA_TILE_H

#ifdef __clang__
#pragma clang diagnostic ignored "-Woverlength-strings"
#endif

#define TILE_REGISTERS 29

/* clang-format off */

/* Instructions that take their registers as numbers, which %(...) computes. */
#define TILE_INSTRUCTIONS \
    ".macro tile_op name_, to_, from_, with_\n" \
    "    \\name_ v\\to_\\().16b, v\\from_\\().16b, v\\with_\\().16b\n" \
    ".endm\n" \
    ".macro tile_shift name_, to_, from_, by_\n" \
    "    \\name_ v\\to_\\().16b, v\\from_\\().16b, #\\by_\n" \
    ".endm\n" \
    ".macro tile_lookup to_, table_, index_\n" \
    "    tbl v\\to_\\().16b, {v\\table_\\().16b}, v\\index_\\().16b\n" \
    ".endm\n" \
    ".macro tile_add_both to_\n" \
    "    eor3 v\\to_\\().16b, v\\to_\\().16b, v29.16b, v30.16b\n" \
    ".endm\n" \
    ".macro tile_span name_, first_, last_, base_, step_\n" \
    "  .if \\first_ == \\last_\n" \
    "    \\name_ {v\\first_\\().16b}, [\\base_], \\step_\n" \
    "  .else\n" \
    "    \\name_ {v\\first_\\().16b - v\\last_\\().16b}, [\\base_], \\step_\n" \
    "  .endif\n" \
    ".endm\n" \
    ".macro tile_load to_, offset_\n" \
    "    ldur q\\to_, [%[in], #\\offset_]\n" \
    ".endm\n" \
    ".macro tile_tail name_, register_, base_\n" \
    "  .if %c[tail] == 8\n" \
    "    \\name_ d\\register_, [\\base_, #%c[tail_at]]\n" \
    "  .elseif %c[tail] == 16\n" \
    "    \\name_ q\\register_, [\\base_, #%c[tail_at]]\n" \
    "  .endif\n" \
    ".endm\n" \
    /* The full vectors of a row, and the step to the next row. */ \
    ".macro tile_full name_, first_, base_, step_\n" \
    "  .if %c[full]\n" \
    "    tile_span \\name_, \\first_, %%(\\first_+%c[full]-1), \\base_, \\step_\n" \
    "  .else\n" \
    "    add \\base_, \\base_, \\step_\n" \
    "  .endif\n" \
    ".endm\n" \
    ".macro tile_fetch to_, base_, offset_\n" \
    "    ldrb w16, [\\base_, #\\offset_]\n" \
    "    ldr q\\to_, [%[all_tables], x16, lsl #4]\n" \
    ".endm\n" \
    /* Eight bytes fill one register: their low nibbles, then their high ones. */ \
    ".macro tile_unpack_half register_\n" \
    "    ushr v29.16b, v\\register_\\().16b, #4\n" \
    "    mov v\\register_\\().d[1], v29.d[0]\n" \
    "    tile_op and, \\register_, \\register_, 31\n" \
    ".endm\n" \
    ".macro tile_upper_half to_, from_\n" \
    "    ext v\\to_\\().16b, v\\from_\\().16b, v\\from_\\().16b, #8\n" \
    ".endm\n" \
    ".macro tile_unpack low_, high_\n" \
    "    tile_shift ushr, \\high_, \\low_, 4\n" \
    "    tile_op and, \\low_, \\low_, 31\n" \
    ".endm\n" \
    /* Leaves the first scalar's product in to_, and the second's in odd_. */ \
    ".macro tile_repack to_, even_, odd_\n" \
    "    tile_op orr, \\to_, \\even_, \\even_\n" \
    "    tile_shift sli, \\to_, \\odd_, 4\n" \
    "    tile_shift sri, \\odd_, \\even_, 4\n" \
    ".endm\n"

#define TILE_EACH_PAIR ".irp pair_, 0,1,2,3,4,5,6,7,8,9,10,11\n .if %c[pairs] > \\pair_\n"
#define TILE_EACH_FULL ".irp x_, 0,1,2,3\n .if %c[full] > \\x_\n"
#define TILE_END ".endif\n .endr\n"
#define TILE_NIBBLES_AND_TABLES "%%(%c[pairs]*%c[width]), %%((%c[pairs]+%c[at_once])*%c[width])\n"

#define TILE_STEPS \
    ".macro tile_load_row nibbles_, last_\n" \
    "    tile_tail ldur, \\last_, %[in]\n" \
    "    tile_full ld1, \\nibbles_, %[in], %[in_stride]\n" \
       TILE_EACH_FULL \
    "    tile_unpack %%(\\nibbles_+\\x_), %%(\\nibbles_+%c[full]+\\x_)\n" \
       TILE_END \
    "  .if %c[tail] == 8\n" \
    "    tile_unpack_half \\last_\n" \
    "  .elseif %c[tail] == 16\n" \
    "    tile_unpack \\last_, %%(\\last_+1)\n" \
    "  .endif\n" \
    ".endm\n" \
    ".macro tile_load_halves nibbles_\n" \
    "  .irp x_, 0,1\n .if %c[tail] > 8*\\x_\n" \
    "    tile_load %%(\\nibbles_+2*%c[full]+\\x_), %%(2*%c[tail_at]+16*\\x_)\n" \
       TILE_END \
    "  .if %c[full] > 2\n" \
    "    tile_span ld1, \\nibbles_, %%(\\nibbles_+3), %[in], 64\n" \
    "    tile_span ld1, %%(\\nibbles_+4), %%(\\nibbles_+2*%c[full]-1), %[in], %[in_stride]\n" \
    "  .elseif %c[full]\n" \
    "    tile_span ld1, \\nibbles_, %%(\\nibbles_+2*%c[full]-1), %[in], %[in_stride]\n" \
    "  .else\n" \
    "    add %[in], %[in], %[in_stride]\n" \
    "  .endif\n" \
    "  .irp x_, 0,1,2,3,4,5,6,7,8\n .if %c[width] > \\x_\n" \
    "   .if %c[is_high]\n" \
    "    tile_shift ushr, %%(\\nibbles_+\\x_), %%(\\nibbles_+\\x_), 4\n" \
    "   .else\n" \
    "    tile_op and, %%(\\nibbles_+\\x_), %%(\\nibbles_+\\x_), 31\n" \
    "   .endif\n" \
       TILE_END \
    ".endm\n" \
    ".macro tile_sort_sums sums_, last_, spare_\n" \
       TILE_EACH_FULL \
    "    tile_op uzp1, %%(\\spare_+\\x_), %%(\\sums_+2*\\x_), %%(\\sums_+2*\\x_+1)\n" \
    "    tile_op uzp2, %%(\\spare_+%c[full]+\\x_), %%(\\sums_+2*\\x_), %%(\\sums_+2*\\x_+1)\n" \
       TILE_END \
    "  .if %c[tail]\n" \
    "    tile_op uzp1, %%(\\spare_+2*%c[full]), \\last_, %%(\\last_+%c[tail]/16)\n" \
    "    tile_op uzp2, %%(\\spare_+2*%c[full]+1), \\last_, %%(\\last_+%c[tail]/16)\n" \
    "  .endif\n" \
    ".endm\n" \
    /* The next `held` tables from pair start_ on, or as many as are left. */ \
    ".macro tile_load_tables tables_, start_, left_, base_\n" \
    "  .if %c[is_public]\n" \
    "   .irp x_, 0,1,2,3\n .if (%c[held] > \\x_) && (\\left_ > \\x_)\n" \
    "    tile_fetch %%(\\tables_+\\x_), \\base_, %%((\\start_+\\x_)*%c[pair_stride])\n" \
        TILE_END \
    "  .elseif \\left_ > %c[held]\n" \
    "    tile_span ld1, \\tables_, %%(\\tables_+%c[held]-1), \\base_, %%(16*%c[held])\n" \
    "  .else\n" \
    "    tile_span ld1, \\tables_, %%(\\tables_+\\left_-1), \\base_, %[scalars_step]\n" \
    "  .endif\n" \
    ".endm\n" \
    /* Two look-ups before their additions, so that an in-order core need not wait. */ \
    ".macro tile_multiply is_first_, sums_, table_, nibbles_\n" \
    "  .irp x_, 0,2,4,6,8\n" \
    "   .if (%c[width] > \\x_) && \\is_first_\n" \
    "    tile_lookup %%(\\sums_+\\x_), \\table_, %%(\\nibbles_+\\x_)\n" \
    "    .if %c[width] > \\x_+1\n" \
    "     tile_lookup %%(\\sums_+\\x_+1), \\table_, %%(\\nibbles_+\\x_+1)\n" \
    "    .endif\n" \
    "   .elseif %c[width] > \\x_+1\n" \
    "    tile_lookup 29, \\table_, %%(\\nibbles_+\\x_)\n" \
    "    tile_lookup 30, \\table_, %%(\\nibbles_+\\x_+1)\n" \
    "    tile_op eor, %%(\\sums_+\\x_), %%(\\sums_+\\x_), 29\n" \
    "    tile_op eor, %%(\\sums_+\\x_+1), %%(\\sums_+\\x_+1), 30\n" \
    "   .elseif %c[width] > \\x_\n" \
    "    tile_lookup 29, \\table_, %%(\\nibbles_+\\x_)\n" \
    "    tile_op eor, %%(\\sums_+\\x_), %%(\\sums_+\\x_), 29\n" \
    "   .endif\n" \
    "  .endr\n" \
    ".endm\n" \
    ".macro tile_load_nibbles nibbles_\n" \
    "  .if %c[is_packed]\n" \
    "    tile_load_row \\nibbles_, %%(\\nibbles_+2*%c[full])\n" \
    "  .else\n" \
    "    tile_load_halves \\nibbles_\n" \
    "  .endif\n" \
    ".endm\n" \
    ".macro tile_row is_first_, nibbles_, tables_\n" \
    "    tile_load_nibbles \\nibbles_\n" \
       TILE_EACH_PAIR \
    "   .if \\pair_ == \\pair_/%c[held]*%c[held]\n" \
    "    tile_load_tables \\tables_, \\pair_, %%(%c[pairs]-\\pair_), %[scalars]\n" \
    "   .endif\n" \
    "    tile_multiply \\is_first_, %%(\\pair_*%c[width]), " \
                      "%%(\\tables_+\\pair_-\\pair_/%c[held]*%c[held]), \\nibbles_\n" \
       TILE_END \
    "  .if %c[is_public]\n" \
    "    add %[scalars], %[scalars], %[scalars_step]\n" \
    "  .endif\n" \
    ".endm\n" \
    ".macro tile_multiply_two sums_, table_, nibbles_\n" \
    "  .irp x_, 0,1,2,3,4,5,6,7,8\n .if %c[width] > \\x_\n" \
    "    tile_lookup 29, \\table_, %%(\\nibbles_+\\x_)\n" \
    "    tile_lookup 30, %%(\\table_+%c[held]), %%(\\nibbles_+%c[width]+\\x_)\n" \
    "    tile_add_both %%(\\sums_+\\x_)\n" \
       TILE_END \
    ".endm\n" \
    /* x15 walks the second row's scalars. */ \
    ".macro tile_two_rows nibbles_, tables_\n" \
    "    add x15, %[scalars], #%c[scalars_stride]\n" \
    "    tile_load_nibbles \\nibbles_\n" \
    "    tile_load_nibbles %%(\\nibbles_+%c[width])\n" \
       TILE_EACH_PAIR \
    "   .if \\pair_ == \\pair_/%c[held]*%c[held]\n" \
    "    tile_load_tables \\tables_, \\pair_, %%(%c[pairs]-\\pair_), %[scalars]\n" \
    "    tile_load_tables %%(\\tables_+%c[held]), \\pair_, %%(%c[pairs]-\\pair_), x15\n" \
    "   .endif\n" \
    "    tile_multiply_two %%(\\pair_*%c[width]), " \
                          "%%(\\tables_+\\pair_-\\pair_/%c[held]*%c[held]), \\nibbles_\n" \
       TILE_END \
    "    add %[scalars], x15, #%c[is_public]*%c[scalars_stride]\n" \
    ".endm\n" \
    ".macro tile_rows count_\n" \
    "  .rept (%c[at_once]-1)*(\\count_/2)\n" \
    "    tile_two_rows " TILE_NIBBLES_AND_TABLES \
    "  .endr\n" \
    "  .rept \\count_-(%c[at_once]-1)*(\\count_/2*2)\n" \
    "    tile_row 0, " TILE_NIBBLES_AND_TABLES \
    "  .endr\n" \
    ".endm\n" \
    /* The sums are in the order of a packed row's nibbles, with a register for each of the tail's. */ \
    ".macro tile_store_sums sums_, tail_even_, tail_odd_, spare_, has_second_\n" \
       TILE_EACH_FULL \
    "    tile_repack %%(\\spare_+\\x_), %%(\\sums_+\\x_), %%(\\sums_+%c[full]+\\x_)\n" \
       TILE_END \
    "  .if %c[tail]\n" \
    "    tile_repack 29, \\tail_even_, \\tail_odd_\n" \
    "  .endif\n" \
    "    tile_tail stur, 29, %[out]\n" \
    "    tile_full st1, \\spare_, %[out], %[out_stride]\n" \
    "  .if \\has_second_\n" \
    "    tile_tail stur, \\tail_odd_, %[out]\n" \
    "    tile_full st1, %%(\\sums_+%c[full]), %[out], %[out_stride]\n" \
    "  .endif\n" \
    ".endm\n" \
    ".macro tile_store_pair sums_, last_, spare_, has_second_\n" \
    "  .if %c[is_packed] == 0\n" \
    "    tile_sort_sums \\sums_, \\last_, \\spare_\n" \
    "    tile_store_sums \\spare_, %%(\\spare_+2*%c[full]), %%(\\spare_+2*%c[full]+1), " \
                        "\\sums_, \\has_second_\n" \
    "  .elseif %c[tail] == 8\n" \
    "    tile_upper_half 30, \\last_\n" \
    "    tile_store_sums \\sums_, \\last_, 30, \\spare_, \\has_second_\n" \
    "  .else\n" \
    "    tile_store_sums \\sums_, \\last_, %%(\\last_+1), \\spare_, \\has_second_\n" \
    "  .endif\n" \
    ".endm\n"

/* The first row, `straight` more, and then `iterations` of a loop over `unrolled` rows. The first
 * iteration skips `skipped` of them. */
#define TILE_ASSEMBLY \
    TILE_INSTRUCTIONS \
    TILE_STEPS \
    ".altmacro\n" \
    "    movi v31.16b, #15\n" \
    "    tile_row 1, " TILE_NIBBLES_AND_TABLES \
    "    tile_rows %c[straight]\n" \
    ".if %c[iterations]\n" \
    "    mov x17, #%c[iterations]\n" \
    "  .if %c[skipped]\n" \
    "    b 2f\n" \
    "  .endif\n" \
    "1:  tile_rows %c[skipped]\n" \
    "2:  tile_rows %%(%c[unrolled]-%c[skipped])\n" \
    "    subs x17, x17, #1\n" \
    "    b.ne 1b\n" \
    ".endif\n" \
    TILE_EACH_PAIR \
    "    tile_store_pair %%(\\pair_*%c[width]), %%(\\pair_*%c[width]+2*%c[full]), " \
                        "%%(%c[pairs]*%c[width]), %%(%c[outputs]-2*\\pair_-1)\n" \
    TILE_END \
    ".noaltmacro\n" \
    ".irp name_, op, shift, lookup, add_both, span, load, tail, full, fetch, unpack_half, " \
                "upper_half, unpack, repack, load_row, load_halves, sort_sums, load_tables, " \
                "multiply, load_nibbles, row, multiply_two, two_rows, rows, store_sums, " \
                "store_pair\n" \
    "  .purgem tile_\\name_\n" \
    ".endr\n"

#define TILE_CLOBBERS \
    "cc", "memory", "x15", "x16", "x17", \
    "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", \
    "v10", "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", \
    "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31"

/* clang-format on */

#endif
