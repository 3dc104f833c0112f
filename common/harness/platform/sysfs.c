#define _POSIX_C_SOURCE 200809L
#include "sysfs.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct sysfs_line harness_sysfs(const char *format, ...) {
    char path[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);

    struct sysfs_line line = {{0}};
    int file = open(path, O_RDONLY);
    if (file >= 0) {
        if (read(file, line.text, sizeof line.text - 1) > 0) {
            line.text[strcspn(line.text, "\n")] = '\0';
        }
        (void)close(file);
    }
    return line;
}
