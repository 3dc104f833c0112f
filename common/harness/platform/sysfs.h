/* Linux's one-line files under /sys and /proc. */
#ifndef HARNESS_SYSFS_H
#define HARNESS_SYSFS_H

#include "../core/protocol.h"

struct sysfs_line {
    char text[512];
};

/* The first line of the file with this path. It is empty if there is no such file. */
struct sysfs_line harness_sysfs(const char *format, ...) LIKE_PRINTF;

#endif
