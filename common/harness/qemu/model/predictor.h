/* The branch predictor. Each function learns the outcome, and returns whether it had predicted it.
 * Direct jumps and returns are always predicted, and never come here. */
#ifndef PQV8_MODEL_PREDICTOR_H
#define PQV8_MODEL_PREDICTOR_H

#include <stdbool.h>
#include <stdint.h>

bool predicts_condition(uint64_t address, bool taken);
bool predicts_target(uint64_t address, uint64_t target);

#endif
