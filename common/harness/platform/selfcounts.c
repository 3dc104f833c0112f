#define _GNU_SOURCE
#define _DARWIN_C_SOURCE
#include "selfcounts.h"

#ifdef __APPLE__
#include <dlfcn.h>
#include <errno.h>
#include <string.h>

int harness_selfcounts(enum selfcounts_kind kind, struct selfcounts *counts, size_t count) {
    static int (*call)(uint32_t kind, void *destination, size_t size);
    if (call == NULL) {
        void *address = dlsym(RTLD_DEFAULT, "thread_selfcounts");
        if (address == NULL) {
            return ENOSYS;
        }
        memcpy((void *)&call, (void *)&address, sizeof address); /* ISO C has no such cast */
    }
    return call((uint32_t)kind, counts, count * sizeof *counts) == 0 ? 0 : errno;
}
#endif
