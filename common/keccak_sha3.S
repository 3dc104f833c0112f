/* Keccak-f[1600] with the SHA3 instructions: one state in each half of the vector registers. */
#include "pqv8_asm.h"

note_branch_protection

#if PQV8_HAS_SHA3

.arch armv8.2-a+sha3

/* Lane (x, y) is a<x><y>. */
a00 .req v0
a10 .req v1
a20 .req v2
a30 .req v3
a40 .req v4
a01 .req v5
a11 .req v6
a21 .req v7
a31 .req v8
a41 .req v9
a02 .req v10
a12 .req v11
a22 .req v12
a32 .req v13
a42 .req v14
a03 .req v15
a13 .req v16
a23 .req v17
a33 .req v18
a43 .req v19
a04 .req v20
a14 .req v21
a24 .req v22
a34 .req v23
a44 .req v24

/* Column parities, then what theta adds to each column, in the registers that fall free. */
parity0 .req v25
parity1 .req v26
parity2 .req v27
parity3 .req v28
parity4 .req v29
theta0 .req v29
theta1 .req v30
theta2 .req v26
theta3 .req v27
theta4 .req v28
spare0 .req v25
spare1 .req v31
constant .req v30

.macro parity out, x
    eor3 \out\().16b, a\x\()0.16b, a\x\()1.16b, a\x\()2.16b
    eor3 \out\().16b, \out\().16b, a\x\()3.16b, a\x\()4.16b
.endm

/* out = (lane ^ column) <<< rho. */
.macro theta_rho_pi out, lane, column, rho
    .if \rho
        xar \out\().2d, \lane\().2d, \column\().2d, #(64 - \rho)
    .else
        eor \out\().16b, \lane\().16b, \column\().16b
    .endif
.endm

/* Row y. Its first two inputs are needed to the end, so they come in other registers. */
.macro chi y, in0, in1
    bcax a0\y\().16b, \in0\().16b, a2\y\().16b, \in1\().16b
    bcax a1\y\().16b, \in1\().16b, a3\y\().16b, a2\y\().16b
    bcax a2\y\().16b, a2\y\().16b, a4\y\().16b, a3\y\().16b
    bcax a3\y\().16b, a3\y\().16b, \in0\().16b, a4\y\().16b
    bcax a4\y\().16b, a4\y\().16b, \in1\().16b, \in0\().16b
.endm

/* All 24 rounds on v0 to v24. Changes x1 and x2. */
.macro rounds
    load_address x1, PQV8_SYMBOL(keccak_round_constants)
    mov w2, #24
1:
    parity parity0, 0
    parity parity1, 1
    parity parity2, 2
    parity parity3, 3
    parity parity4, 4
    rax1 theta1.2d, parity0.2d, parity2.2d
    rax1 theta3.2d, parity2.2d, parity4.2d
    rax1 theta0.2d, parity4.2d, parity1.2d
    rax1 theta2.2d, parity1.2d, parity3.2d
    rax1 theta4.2d, parity3.2d, parity0.2d

    /* Two chains, in which each step frees the next one's register. */
    theta_rho_pi spare0, a20, theta2, 62
    theta_rho_pi a20, a22, theta2, 43
    theta_rho_pi a22, a32, theta3, 25
    theta_rho_pi a32, a43, theta4, 8
    theta_rho_pi a43, a34, theta3, 56
    theta_rho_pi a34, a03, theta0, 41
    theta_rho_pi a03, a30, theta3, 28
    theta_rho_pi a30, a33, theta3, 21
    theta_rho_pi a33, a23, theta2, 15
    theta_rho_pi a23, a12, theta1, 10
    theta_rho_pi a12, a11, theta1, 44
    theta_rho_pi a11, a21, theta2, 6
    theta_rho_pi a21, a02, theta0, 3
    theta_rho_pi a02, a00, theta0, 0

    theta_rho_pi spare1, a31, theta3, 55
    theta_rho_pi a31, a13, theta1, 45
    theta_rho_pi a13, a41, theta4, 20
    theta_rho_pi a41, a24, theta2, 61
    theta_rho_pi a24, a42, theta4, 39
    theta_rho_pi a42, a04, theta0, 18
    theta_rho_pi a04, a40, theta4, 27
    theta_rho_pi a40, a44, theta4, 14
    theta_rho_pi a44, a14, theta1, 2
    theta_rho_pi a14, a01, theta0, 36
    theta_rho_pi a01, a10, theta1, 1

    ld1r {constant.2d}, [x1], #8
    chi 0, a02, a12
    chi 2, a01, a11
    chi 1, a03, a13
    chi 3, a04, a14
    chi 4, spare0, spare1
    eor a00.16b, a00.16b, constant.16b
    subs w2, w2, #1
    b.ne 1b
.endm

.macro save_registers
    stp d8, d9, [sp, #-64]!
    .cfi_def_cfa_offset 64
    stp d10, d11, [sp, #16]
    stp d12, d13, [sp, #32]
    stp d14, d15, [sp, #48]
.endm

.macro restore_registers
    ldp d10, d11, [sp, #16]
    ldp d12, d13, [sp, #32]
    ldp d14, d15, [sp, #48]
    ldp d8, d9, [sp], #64
    .cfi_def_cfa_offset 0
.endm

/* Loads or stores the lanes at x0, each of the given arrangement and size in bytes. */
.macro move_lanes operation, shape, size
    mov x1, x0
    \operation {v0.\shape, v1.\shape, v2.\shape, v3.\shape}, [x1], #(4 * \size)
    \operation {v4.\shape, v5.\shape, v6.\shape, v7.\shape}, [x1], #(4 * \size)
    \operation {v8.\shape, v9.\shape, v10.\shape, v11.\shape}, [x1], #(4 * \size)
    \operation {v12.\shape, v13.\shape, v14.\shape, v15.\shape}, [x1], #(4 * \size)
    \operation {v16.\shape, v17.\shape, v18.\shape, v19.\shape}, [x1], #(4 * \size)
    \operation {v20.\shape, v21.\shape, v22.\shape, v23.\shape}, [x1], #(4 * \size)
    \operation {v24.\shape}, [x1]
.endm

.macro permutation name, shape, size
begin_function \name
    save_registers
    move_lanes ld1, \shape, \size
    rounds
    move_lanes st1, \shape, \size
    restore_registers
    ret
end_function \name
.endm

permutation PQV8_SYMBOL(keccak_permute_pair), 2d, 16

#if PQV8_HAS_FAST_SHA3
permutation PQV8_SYMBOL(keccak_permute), 1d, 8
#endif

#endif
