/* Private: the helper macros of all NEON code. A variant gets them with its base's headers, so each
 * has a prefix: a plain MIN would collide with the variant's own, or with that of <sys/param.h>.
 *
 * A small array of vectors stays in registers only if every index into it is a constant. Inlining
 * makes the shapes constants, and unrolling the indices. */
#ifndef PQV8_NEON_H
#define PQV8_NEON_H

#define PQV8_MIN(x, y) ((x) < (y) ? (x) : (y))
#define PQV8_MAX(x, y) ((x) > (y) ? (x) : (y))

#define PQV8_FORCE_INLINE static inline __attribute__((always_inline, unused))

/* An optimisation barrier: hides where an integer or a pointer came from. The compiler then
 * addresses from such a pointer, and not from a far base that needs more additions. */
#define PQV8_OPT_BARRIER(variable) __asm__("" : "+r"(variable))

/* Defined in a build with AddressSanitizer. */
#ifdef __SANITIZE_ADDRESS__
#define PQV8_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define PQV8_ASAN
#endif
#endif

/* Each goes before a loop. PQV8_UNROLL unrolls it fully, so its iteration count must be a constant
 * after inlining. PQV8_UNROLL_16 is the same, except that gcc copies the body at most 16 times. */
#ifdef PQV8_ASAN /* Unrolling its checks would only slow the build. */
#define PQV8_UNROLL
#define PQV8_UNROLL_16
#elif defined(__clang__)
#define PQV8_UNROLL _Pragma("clang loop unroll(full)")
#define PQV8_UNROLL_16 PQV8_UNROLL
#else
#define PQV8_UNROLL _Pragma("GCC unroll 64")
#define PQV8_UNROLL_16 _Pragma("GCC unroll 16")
#endif

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* Debug builds unroll nothing. */
#define PQV8_NO_UNROLL _Pragma("clang loop unroll(disable)")
#else
#define PQV8_NO_UNROLL _Pragma("GCC unroll 1")
#endif

#endif
