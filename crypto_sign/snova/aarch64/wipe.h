/* How this implementation clears its secrets: by one burn of the stack after each operation. */
#ifndef SNOVA_WIPE_H
#define SNOVA_WIPE_H

#include "burn.h"
#include "params.h"
#include "vector.h"

/* More than any chain of frames below a noted one, spills included. Without optimisation, every
 * variable of every inlined kernel has a slot of its own. */
#ifdef __OPTIMIZE__
#define BURN_MARGIN ((size_t)3 << 10)
#else
#define BURN_MARGIN ((size_t)32 << 10)
#endif

/* For a workspace that the burn may not reach, such as a replaced kernel's. The C library's loop
 * takes three times the instructions. */
#define snova_wipe SNOVA_NAMESPACE(wipe)
void snova_wipe(void *memory, size_t size);

#endif
