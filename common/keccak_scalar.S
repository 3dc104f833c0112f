/* Keccak-f[1600] in general-purpose registers, with no rotation instruction inside the loop.
 *
 * Every value lags behind by a fixed rotation: the true value is the register rotated left by
 * lag_<name>. Rho then only changes a lag, and EOR and BIC line up their second operand for free.
 * The idea is from Becker and Kannwischer, "Hybrid scalar/vector implementations of Keccak and
 * SPHINCS+ on AArch64" (2022). The lags below come back to themselves after a round, which the
 * assembler checks. x18 and x29 belong to the platform and hold no data. */
#include "pqv8_asm.h"

note_branch_protection

#if PQV8_AARCH64 && !PQV8_HAS_FAST_SHA3

.macro value name, register, lag
    \name .req \register
    .set lag_\name, \lag
.endm

/* Lane (x, y) is a<x><y>. */
value a00, x1,  42
value a10, x2,  20
value a20, x3,  63
value a30, x4,  0
value a40, x5,  14
value a01, x6,  7
value a11, x7,  20
value a21, x8,  45
value a31, x9,  21
value a41, x10, 17
value a02, x11, 41
value a12, x12, 26
value a22, x13, 4
value a32, x14, 8
value a42, x15, 60
value a03, x16, 27
value a13, x17, 14
value a23, x19, 50
value a33, x20, 35
value a43, x21, 35
value a04, x22, 18
value a14, x23, 34
value a24, x24, 39
value a34, x25, 19
value a44, x26, 42

/* Column parities. Registers are two short, so lanes a00 and a24 wait on the stack meanwhile. */
value parity0, x1,  lag_a00
value parity1, x27, lag_a10
value parity2, x24, lag_a24
value parity3, x28, lag_a30
value parity4, x30, lag_a44
value reloaded_a24, x10, lag_a24

/* What theta adds to each column. All but theta3 replace a parity that is no longer needed. */
value theta0, x30, 42
value theta1, x1,  40
value theta2, x27, 20
value theta3, x0,  43
value theta4, x28, 0

.macro expect_lag name, lag
    .if (lag_\name - (\lag)) & 63
        .error "a lag does not follow from the ones before it"
    .endif
.endm

/* out = left ^ right, where `out` takes the lag of `left`. */
.macro xor_lagged out, left, right
    expect_lag \out, lag_\left
    eor \out, \left, \right, ror #((lag_\left - lag_\right) & 63)
.endm

.macro parity out, first, second, third, fourth, fifth
    xor_lagged \out, \first, \second
    xor_lagged \out, \out, \third
    xor_lagged \out, \out, \fourth
    xor_lagged \out, \out, \fifth
.endm

/* out = (left <<< left_rotation) ^ (right <<< right_rotation). */
.macro theta out, left, left_rotation, right, right_rotation
    expect_lag \out, (lag_\left + \left_rotation)
    eor \out, \left, \right, ror #((lag_\out - lag_\right - \right_rotation) & 63)
.endm

/* out = (lane ^ column) <<< rho. */
.macro theta_rho_pi out, lane, column, rho
    expect_lag \out, (lag_\column + \rho)
    eor \out, \column, \lane, ror #((lag_\column - lag_\lane) & 63)
.endm

/* term = keep & ~clear, with the lag of `keep`. */
.macro chi_term term, keep, clear
    bic \term, \keep, \clear, ror #((lag_\keep - lag_\clear) & 63)
.endm

.macro chi_add lane, term, keep
    eor \lane, \lane, \term, ror #((lag_\lane - lag_\keep) & 63)
.endm

/* One row in place. A lane changes only after both terms that read it. */
.macro chi lane0, lane1, lane2, lane3, lane4
    chi_term x27, \lane2, \lane1
    chi_term x28, \lane3, \lane2
    chi_term x30, \lane4, \lane3
    chi_term x0, \lane0, \lane4
    chi_add \lane2, x30, \lane4
    chi_term x30, \lane1, \lane0
    chi_add \lane0, x27, \lane2
    chi_add \lane1, x28, \lane3
    chi_add \lane3, x0, \lane0
    chi_add \lane4, x30, \lane1
.endm

.macro rotate_lanes direction, lanes:vararg
    .irp lane, \lanes
        .if lag_\lane
            ror \lane, \lane, #((\direction * lag_\lane) & 63)
        .endif
    .endr
.endm

/* Rotates every lane. Direction 1 gives the lanes their lags, and -1 takes them off. */
.macro rotate_state direction
    rotate_lanes \direction, a00, a10, a20, a30, a40
    rotate_lanes \direction, a01, a11, a21, a31, a41
    rotate_lanes \direction, a02, a12, a22, a32, a42
    rotate_lanes \direction, a03, a13, a23, a33, a43
    rotate_lanes \direction, a04, a14, a24, a34, a44
.endm

/* Loads or stores the state at x0. */
.macro move_lanes pair, single
    \pair a00, a10, [x0, #0]
    \pair a20, a30, [x0, #16]
    \pair a40, a01, [x0, #32]
    \pair a11, a21, [x0, #48]
    \pair a31, a41, [x0, #64]
    \pair a02, a12, [x0, #80]
    \pair a22, a32, [x0, #96]
    \pair a42, a03, [x0, #112]
    \pair a13, a23, [x0, #128]
    \pair a33, a43, [x0, #144]
    \pair a04, a14, [x0, #160]
    \pair a24, a34, [x0, #176]
    \single a44, [x0, #192]
.endm

#define SPILLED_LANES 96
#define CONSTANT_RANGE 112 /* The next round constant, and the end of their table. */
#define STATE_POINTER 128
#define FRAME_BYTES 144

.macro save_pair first, second, offset
    stp \first, \second, [sp, #\offset]
    .cfi_offset \first, \offset - FRAME_BYTES
    .cfi_offset \second, \offset + 8 - FRAME_BYTES
.endm

begin_function PQV8_SYMBOL(keccak_permute)
    sign_return_address
    stp x29, x30, [sp, #-FRAME_BYTES]!
    .cfi_def_cfa_offset FRAME_BYTES
    .cfi_offset x29, -FRAME_BYTES
    .cfi_offset x30, 8 - FRAME_BYTES
    mov x29, sp
    save_pair x19, x20, 16
    save_pair x21, x22, 32
    save_pair x23, x24, 48
    save_pair x25, x26, 64
    save_pair x27, x28, 80
    load_address x27, PQV8_SYMBOL(keccak_round_constants)
    add x28, x27, #(24 * 8)
    stp x27, x28, [sp, #CONSTANT_RANGE]
    str x0, [sp, #STATE_POINTER]
    move_lanes ldp, ldr
    rotate_state 1

1:  stp a00, a24, [sp, #SPILLED_LANES]
    parity parity2, a24, a22, a23, a20, a21
    parity parity4, a44, a42, a43, a40, a41
    parity parity0, a00, a01, a02, a03, a04
    parity parity1, a10, a11, a12, a13, a14
    parity parity3, a30, a31, a32, a33, a34
    theta theta3, parity4, 1, parity2, 0
    theta theta0, parity4, 0, parity1, 1
    theta theta2, parity1, 0, parity3, 1
    theta theta4, parity3, 0, parity0, 1
    theta theta1, parity2, 1, parity0, 0

    /* Pi is one cycle of 24 lanes. Walking it backwards, each step frees the next one's register. */
    theta_rho_pi a24, a42, theta4, 39
    theta_rho_pi a42, a04, theta0, 18
    theta_rho_pi a04, a20, theta2, 62
    theta_rho_pi a20, a22, theta2, 43
    theta_rho_pi a22, a32, theta3, 25
    theta_rho_pi a32, a43, theta4, 8
    theta_rho_pi a43, a34, theta3, 56
    theta_rho_pi a34, a03, theta0, 41
    theta_rho_pi a03, a40, theta4, 27
    theta_rho_pi a40, a44, theta4, 14
    theta_rho_pi a44, a14, theta1, 2
    theta_rho_pi a14, a31, theta3, 55
    theta_rho_pi a31, a13, theta1, 45
    theta_rho_pi a13, a01, theta0, 36
    theta_rho_pi a01, a30, theta3, 28
    theta_rho_pi a30, a33, theta3, 21
    theta_rho_pi a33, a23, theta2, 15
    theta_rho_pi a23, a12, theta1, 10
    theta_rho_pi a12, a21, theta2, 6
    theta_rho_pi a21, a02, theta0, 3
    theta_rho_pi a02, a10, theta1, 1
    theta_rho_pi a10, a11, theta1, 44
    theta_rho_pi a11, a41, theta4, 20
    ldp a00, a41, [sp, #SPILLED_LANES]
    theta_rho_pi a41, reloaded_a24, theta2, 61
    theta_rho_pi a00, a00, theta0, 0

    chi a00, a10, a20, a30, a40
    chi a01, a11, a21, a31, a41
    chi a02, a12, a22, a32, a42
    chi a03, a13, a23, a33, a43
    chi a04, a14, a24, a34, a44

    ldp x27, x28, [sp, #CONSTANT_RANGE]
    ldr x30, [x27], #8
    str x27, [sp, #CONSTANT_RANGE]
    eor a00, a00, x30, ror #lag_a00
    cmp x27, x28
    b.ne 1b

    rotate_state -1
    ldr x0, [sp, #STATE_POINTER]
    move_lanes stp, str
    stp xzr, xzr, [sp, #SPILLED_LANES]
    ldp x19, x20, [sp, #16]
    ldp x21, x22, [sp, #32]
    ldp x23, x24, [sp, #48]
    ldp x25, x26, [sp, #64]
    ldp x27, x28, [sp, #80]
    ldp x29, x30, [sp], #FRAME_BYTES
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    authenticate_return_address
    ret
end_function PQV8_SYMBOL(keccak_permute)

#endif
