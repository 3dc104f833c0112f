/* How this implementation clears its secrets: by one burn of the stack after each operation. */
#ifndef SNOVA_WIPE_H
#define SNOVA_WIPE_H

#include "burn.h"

/* How far the burn goes past the noted depth: more than any chain of frames below a noted one,
 * spills included. Without optimisation, every inlined variable has a slot of its own. */
#ifdef __OPTIMIZE__
#define BURN_MARGIN ((size_t)3 << 10)
#else
#define BURN_MARGIN ((size_t)64 << 10)
#endif

#endif
