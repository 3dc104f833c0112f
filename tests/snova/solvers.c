/* Gives the implementation's solver seeded systems whose rank and solution are known from how they
 * were made. Prints, for each kind, how many there were and how many it got wrong. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "random_input.h"
#include "snova.h"

#define SIZE ((size_t)SNOVA_O * SNOVA_L * SNOVA_R)
#define TRIALS 4

typedef uint8_t equation[SIZE + 1];
static equation equations[SIZE];
static uint8_t products[16][16];

#if __has_include("solver.h")
#include "solver.h"

static bool solve(uint8_t x[SIZE]) {
    static snova_system packed;

    memset(&packed, 0, sizeof packed);
    for (size_t i = 0; i < SIZE; i++) {
        for (size_t k = 0; k <= SIZE; k++) {
            packed.pairs[i / 2][SYSTEM_FIRST_COLUMN + k] |= equations[i][k] << 4 * (i % 2);
        }
    }
    return snova_solve(x, &packed);
}
#else
#include "solve.h"

static bool solve(uint8_t x[SIZE]) {
    return snova_solve(x, (gf16 *)equations, SIZE) == 0;
}
#endif

static void add_multiple(size_t to, size_t from, size_t factor) {
    for (size_t k = 0; k < SIZE; k++) {
        equations[to][k] ^= products[factor][equations[from][k]];
    }
}

static void swap(size_t i, size_t j) {
    equation kept;

    memcpy(kept, equations[i], sizeof kept);
    memmove(equations[i], equations[j], sizeof kept);
    memcpy(equations[j], kept, sizeof kept);
}

/* Makes a regular upper triangular system. Every other kind starts from this. */
static void triangular(void) {
    for (size_t i = 0; i < SIZE; i++) {
        for (size_t k = 0; k < SIZE; k++) {
            equations[i][k] = (uint8_t)(k < i    ? 0
                                        : k == i ? 1 + random_below(15)
                                                 : random_below(16));
        }
    }
}

static void dense(void) {
    for (size_t step = 0; step < 8 * SIZE; step++) {
        const size_t to = step % SIZE;
        add_multiple(to, (to + 1 + random_below(SIZE - 1)) % SIZE, random_below(16));
    }
}

static void reversed(void) {
    for (size_t i = 0; i < SIZE / 2; i++) {
        swap(i, SIZE - 1 - i);
    }
}

/* At every step, only the last row has the pivot. */
static void pivot_in_last_row(void) {
    for (size_t i = 0; i + 1 < SIZE; i++) {
        swap(i, i + 1);
    }
}

static void shuffled(void) {
    for (size_t i = 1; i < SIZE; i++) {
        swap(i, random_below(i + 1));
    }
}

static void without_pivot(size_t k) {
    equations[k][k] = 0;
    dense();
}

static void no_first_pivot(void) {
    without_pivot(0);
}

static void no_middle_pivot(void) {
    without_pivot(1 + random_below(SIZE - 2));
}

static void no_last_pivot(void) {
    without_pivot(SIZE - 1);
}

static void repeated_row(void) {
    dense();
    memcpy(equations[SIZE - 1], equations[random_below(SIZE - 1)], sizeof(equation));
}

static void all_zero(void) {
    memset(equations, 0, sizeof equations);
}

static void try_kind(const char *name, void (*make)(void), bool is_regular, uint8_t planted) {
    unsigned wrong = 0;

    for (size_t trial = 0; trial < TRIALS; trial++) {
        uint8_t x[SIZE], found[SIZE];

        triangular();
        make();
        for (size_t k = 0; k < SIZE; k++) {
            x[k] = (uint8_t)random_below(16);
        }
        for (size_t i = 0; i < SIZE; i++) {
            /* Half of the singular systems have solutions, and must fail all the same. */
            equations[i][SIZE] = is_regular || trial % 2 == 0 ? 0 : (uint8_t)random_below(16);
            for (size_t k = 0; k < SIZE; k++) {
                equations[i][SIZE] ^= products[equations[i][k]][x[k]];
            }
        }
        equations[SIZE - 1][SIZE] ^= planted;
        wrong += solve(found) != is_regular || (is_regular && memcmp(found, x, SIZE) != 0);
    }
    printf("%s %d %u\n", name, TRIALS, wrong);
}

int main(void) {
    for (unsigned i = 0; i < 256; i++) {
        products[i / 16][i % 16] = plain_product(i / 16, i % 16);
    }
    try_kind("dense", dense, true, 0);
    try_kind("reversed", reversed, true, 0);
    try_kind("pivot-in-last-row", pivot_in_last_row, true, 0);
    try_kind("shuffled", shuffled, true, 0);
    try_kind("no-first-pivot", no_first_pivot, false, 0);
    try_kind("no-middle-pivot", no_middle_pivot, false, 0);
    try_kind("no-last-pivot", no_last_pivot, false, 0);
    try_kind("repeated-row", repeated_row, false, 0);
    try_kind("all-zero", all_zero, false, 0);
    try_kind("planted", dense, true, 1);
    return 0;
}
