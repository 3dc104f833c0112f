/* SNOVA's solver on secret systems. Those of all zeros, of all ones and of mostly zeros are
 * singular or have many zero pivots. */
#include "../../common/harness/constant_time/pqv8_probe.h"

#if __has_include("solver.h")

#include "solver.h"

static void solve(void) {
    snova_system system;
    uint8_t solution[UNKNOWNS];

    pqv8_probe_secret(&system, sizeof system);
    (void)snova_solve(solution, &system);
    pqv8_probe_keep(solution);
}

#else

#include "solve.h"

#define SIZE ((size_t)SNOVA_O * SNOVA_L * SNOVA_R)

static void solve(void) {
    gf16 system[SIZE * (SIZE + 1)];
    gf16 solution[SIZE];

    pqv8_probe_secret(system, sizeof system);
    for (size_t i = 0; i < sizeof system; i++) {
        system[i] &= 15;
    }
    (void)snova_solve(solution, system, SIZE);
    pqv8_probe_keep(solution);
}

#endif

PQV8_PROBES(PQV8_PROBE(solve));
