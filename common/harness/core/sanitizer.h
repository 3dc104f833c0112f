/* What `pqv8 test --sanitize` adds to the harness. In other builds these do nothing. */
#ifndef HARNESS_SANITIZER_H
#define HARNESS_SANITIZER_H

#include <stddef.h>

#ifdef PQV8_SANITIZE
#include <sanitizer/asan_interface.h>

#define HARNESS_SANITIZED 1
#define UNSANITIZED __attribute__((no_sanitize("address", "undefined")))
#define FORBID_ACCESS(start, size) __asan_poison_memory_region(start, size)
#define ALLOW_ACCESS(start, size) __asan_unpoison_memory_region(start, size)
#else
#define HARNESS_SANITIZED 0
#define UNSANITIZED
#define FORBID_ACCESS(start, size) ((void)(start), (void)(size))
#define ALLOW_ACCESS(start, size) ((void)(start), (void)(size))
#endif

/* Calls `run` on a large stack that AddressSanitizer knows about. Only in a sanitized build. */
int harness_call_sanitized(int (*run)(void));

#endif
