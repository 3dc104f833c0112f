/* Zeroes a workspace. The C library's loop takes three times the instructions. */
#ifndef SNOVA_WIPE_H
#define SNOVA_WIPE_H

#include "params.h"
#include "vector.h"

#define snova_wipe SNOVA_NAMESPACE(wipe)
void snova_wipe(void *memory, size_t size);

#endif
