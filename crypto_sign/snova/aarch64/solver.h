/* Solves the signer's secret linear system in constant time. */
#ifndef SNOVA_SOLVER_H
#define SNOVA_SOLVER_H

#include "layout.h"

#define SYSTEM_WIDTH ROUND_UP(UNKNOWNS + 1, 16)
#define SYSTEM_PAIRS EVEN(BYTES(UNKNOWNS))
#define SYSTEM_FIRST_COLUMN (SYSTEM_WIDTH - 1 - UNKNOWNS)

/* pairs[p] holds equation 2p in its low nibbles and 2p + 1 in its high ones. Those beyond the
 * last are zero, or copies of others. A row is zeros, a column for each unknown, and the right-hand
 * side. The spare row is slack. */
typedef struct {
    ALIGNED uint8_t pairs[SYSTEM_PAIRS + 1][SYSTEM_WIDTH];
} snova_system;

/* The variables of snova_solve fit in so many bytes of stack, which the signer clears. A
 * replacement that needs more wipes its own. */
#define SOLVER_STACK_BYTES ((UNKNOWNS + 2) * SYSTEM_WIDTH + 17 * (SYSTEM_PAIRS + 32))

/* Solves the system, which it destroys, and writes each unknown to a byte. Returns false exactly if
 * the matrix is singular; that bit is all that it reveals. */
#define snova_solve SNOVA_NAMESPACE(solve)
bool snova_solve(uint8_t solution[UNKNOWNS], snova_system *system);

#endif
