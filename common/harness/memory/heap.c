/* Counts the heap that a scheme holds. The linker's --wrap sends each allocation through here.
 * Only the program that measures memory has this file, so no speed includes it. */
#ifndef __APPLE__ /* whose linker cannot wrap */
#define _GNU_SOURCE
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "../core/measure.h"
#include "../core/protocol.h"

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*): the linker chooses these names */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__real_memalign(size_t alignment, size_t size);
int __real_posix_memalign(void **memory, size_t alignment, size_t size);
void __real_free(void *memory);
void *__real_mmap(void *place, size_t size, int access, int flags, int file, off_t offset);
int __real_munmap(void *memory, size_t size);

struct block {
    const void *start;
    size_t size;
};

/* The blocks that operations have allocated and not yet released, the oldest first. */
static struct block *blocks;
static size_t count, capacity, held, peak;
static int counting;
static atomic_flag busy = ATOMIC_FLAG_INIT; /* a scheme may have threads */

static void lock(void) {
    while (atomic_flag_test_and_set(&busy)) {
    }
}

static void *remember(void *start, size_t size) {
    if (!counting || start == NULL) {
        return start;
    }
    lock();
    if (count == capacity) {
        capacity = 2 * capacity + 64;
        blocks = __real_realloc(blocks, capacity * sizeof *blocks);
        if (blocks == NULL) {
            harness_fail_machine(NULL, "no memory for the list of heap blocks");
        }
    }
    blocks[count++] = (struct block){start, size};
    held += size;
    peak = held > peak ? held : peak;
    atomic_flag_clear(&busy);
    return start;
}

static void forget(const void *start) {
    lock();
    for (size_t i = count; i-- > 0;) {
        if (blocks[i].start == start) {
            held -= blocks[i].size;
            blocks[i] = blocks[--count];
            break;
        }
    }
    atomic_flag_clear(&busy);
}

void *__wrap_malloc(size_t size) {
    return remember(__real_malloc(size), size);
}

void *__wrap_calloc(size_t items, size_t size) {
    return remember(__real_calloc(items, size), items * size);
}

void *__wrap_realloc(void *old, size_t size) {
    forget(old);
    return remember(__real_realloc(old, size), size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return remember(__real_aligned_alloc(alignment, size), size);
}

void *__wrap_memalign(size_t alignment, size_t size) {
    return remember(__real_memalign(alignment, size), size);
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size) {
    const int error = __real_posix_memalign(memory, alignment, size);
    (void)remember(error == 0 ? *memory : NULL, size);
    return error;
}

void __wrap_free(void *memory) {
    forget(memory);
    __real_free(memory);
}

void *__wrap_mmap(void *place, size_t size, int access, int flags, int file, off_t offset) {
    void *memory = __real_mmap(place, size, access, flags, file, offset);
    return memory == MAP_FAILED ? memory : remember(memory, size);
}

/* Wraps mmap under its name where _FILE_OFFSET_BITS is 64. The harness needs a 64-bit CPU, so the
 * two are one. */
void *__wrap_mmap64(void *place, size_t size, int access, int flags, int file, off_t offset) {
    return __wrap_mmap(place, size, access, flags, file, offset);
}

int __wrap_munmap(void *memory, size_t size) {
    forget(memory);
    return __real_munmap(memory, size);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

static void start(void) {
    peak = held;
    counting = 1;
}

static size_t stop(void) {
    counting = 0;
    return peak;
}

__attribute__((constructor)) static void install(void) {
    static const struct heap_meter meter = {start, stop};
    harness_heap_meter = &meter;
}
#else
typedef int not_empty;
#endif
