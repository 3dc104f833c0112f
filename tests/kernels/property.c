/* Runs a family's properties, and prints the name of each that holds. */
#define _DEFAULT_SOURCE
#include "property.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_BUFFERS 256

typedef enum { UNIFORM, HIGH, LOW, ENDS, PATTERNS } pattern;

static const char *current_name;
static unsigned current_iteration;
static uint64_t state;

static struct {
    void *start;
    size_t size;
} mappings[MAX_BUFFERS];
static size_t mapping_count;

/* SplitMix64. */
static uint64_t next(void) {
    uint64_t z = state += 0x9e3779b97f4a7c15;

    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

uint32_t property_below(uint32_t bound) {
    return (uint32_t)((next() >> 32) * bound >> 32);
}

unsigned property_iteration(void) {
    return current_iteration;
}

static pattern choose_pattern(void) {
    if (current_iteration < PATTERNS) {
        return (pattern)current_iteration;
    }
    return property_below(3) ? (pattern)property_below(PATTERNS) : UNIFORM;
}

static int32_t draw(pattern chosen, int32_t low, int32_t high) {
    if (chosen == UNIFORM) {
        return low + (int32_t)property_below((uint32_t)(high - low) + 1);
    }
    return chosen == HIGH || (chosen == ENDS && property_below(2)) ? high : low;
}

void property_fill_u8(uint8_t *out, size_t count, int32_t low, int32_t high) {
    const pattern chosen = choose_pattern();

    for (size_t i = 0; i < count; i++) {
        out[i] = (uint8_t)draw(chosen, low, high);
    }
}

void property_fill_u16(uint16_t *out, size_t count, int32_t low, int32_t high) {
    const pattern chosen = choose_pattern();

    for (size_t i = 0; i < count; i++) {
        out[i] = (uint16_t)draw(chosen, low, high);
    }
}

void property_fill_i16(int16_t *out, size_t count, int32_t low, int32_t high) {
    property_fill_u16((uint16_t *)out, count, low, high);
}

/* The scheme is linked whole, and asks for its RNG by either name. */
int randombytes(uint8_t *out, size_t size) {
    for (size_t i = 0; i < size; i++) {
        out[i] = (uint8_t)next();
    }
    return 0;
}

int PQCLEAN_randombytes(uint8_t *out, size_t size) {
    return randombytes(out, size);
}

void *property_buffer(size_t size) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t usable = (size + page - 1) / page * page;
    uint8_t *mapping = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);

    EXPECT(mapping != MAP_FAILED && mapping_count < MAX_BUFFERS);
    EXPECT(mprotect(mapping + page, usable, PROT_READ | PROT_WRITE) == 0);
    mappings[mapping_count].start = mapping;
    mappings[mapping_count++].size = usable + 2 * page;

    uint8_t *buffer = mapping + page + (current_iteration % 2 ? 0 : usable - size);
    randombytes(buffer, size);
    return buffer;
}

static void release_buffers(void) {
    for (; mapping_count > 0; mapping_count--) {
        munmap(mappings[mapping_count - 1].start, mappings[mapping_count - 1].size);
    }
}

_Noreturn void property_fail(int line, const char *condition) {
    fprintf(stderr, "%s fails in iteration %u, line %d: %s\n", current_name, current_iteration,
            line, condition);
    exit(1);
}

static void report_stray_access(int number) {
    (void)number;
    fprintf(stderr, "%s strays from a buffer in iteration %u\n", current_name, current_iteration);
    _exit(1);
}

int main(void) {
    const struct sigaction action = {.sa_handler = report_stray_access};

    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    for (const property *each = properties; each->name; each++) {
        current_name = each->name;
        EXPECT(each->iterations >= PATTERNS);
        for (current_iteration = 0; current_iteration < each->iterations; current_iteration++) {
            state = current_iteration;
            each->check();
            release_buffers();
        }
        puts(each->name);
    }
    return 0;
}
