/* All that core/ and kinds/ need of a system, beyond an ISO C library without streams or clocks.
 * A platform defines the harness_hal_ functions, and calls harness_main. */
#ifndef HARNESS_HAL_H
#define HARNESS_HAL_H

#include <stddef.h>
#include <stdint.h>

/* Runs one command and returns the exit status. A null pointer follows the last argument. */
int harness_main(int count, char **arguments);
/* Prints where a fault happened. The platform calls it before the program dies of that. `caller` is
 * the link register, and `address` the one that was accessed. Each is 0 if unknown. */
void harness_report_crash(uintptr_t instruction, uintptr_t caller, uintptr_t address);

/* Writes text to the host, unbuffered. What the scheme prints must go elsewhere. */
void harness_hal_write(const char *text);
/* Ends the program without exit handlers, since the scheme may have damaged the heap. */
_Noreturn void harness_hal_exit(int status);

/* Returns the granularity of harness_hal_map. */
size_t harness_hal_page_bytes(void);
/* Maps `size` bytes with `guard` inaccessible bytes before them and an inaccessible page after.
 * Both are whole pages. Returns NULL and sets errno on failure. */
void *harness_hal_map(size_t size, size_t guard);
/* Releases what harness_hal_map returned for the same sizes. */
void harness_hal_unmap(void *memory, size_t size, size_t guard);

enum pages { READ_ONLY, WRITABLE, SHARED_WITH_CHILDREN };

/* Changes pages from harness_hal_map. Sharing them loses their contents, and lasts. */
void harness_hal_set_pages(void *memory, size_t size, enum pages pages);
/* Calls `run` in a copy of this process, and waits. If that fails, this one ends the same way. */
void harness_hal_in_child(void (*run)(void));

struct helpers {
    uint64_t processes, threads;
};

/* Returns figures that change once the program has started another process, or a first thread. */
struct helpers harness_hal_helpers(void);

#ifndef __aarch64__
/* Calls `function` on the given stack. On AArch64 the core switches stacks itself. */
void harness_hal_call_on_stack(void (*function)(void), void *stack, size_t size);
#endif

/* Returns the CPU time that the program has used. */
double harness_hal_cpu_seconds(void);
/* Returns the time of a monotonic clock. */
uint64_t harness_hal_nanoseconds(void);

/* Returns the name of an extension that the program was compiled for and the CPU lacks, or NULL. */
const char *harness_hal_missing_feature(void);

#define NO_CORE (-1)

struct placement {
    int core;              /* that the thread is pinned to, or NO_CORE */
    int frequency_scaling; /* whether the system sets that core's frequency by its load */
};

/* Moves to that core, or for NO_CORE to one of the fastest type, and prints what is known of it. */
struct placement harness_hal_take_core(int wanted);
/* Returns a figure that grows whenever the thread runs on a slower type of core. Where threads can
 * be pinned it stays 0, and a thread that has lost its core fails. */
uint64_t harness_hal_slow_core_cycles(void);

/* For `pqv8 test --sanitize`. The platform then calls harness_main on a large stack that
 * AddressSanitizer knows about. */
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

#endif
