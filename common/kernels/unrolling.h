/* A small array of vectors stays in registers only if every index into it is a constant. Inlining
 * makes the sizes constants, and unrolling the indices. */
#ifndef PQV8_KERNELS_UNROLLING_H
#define PQV8_KERNELS_UNROLLING_H

#define INLINE static inline __attribute__((always_inline, unused))

/* For a loop whose number of turns is a constant after inlining. */
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

#endif
