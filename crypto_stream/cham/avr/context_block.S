/* One block of keystream, with round keys from the context. Each key that is held in registers
 * repays their saving even within one block. */
#include "cham_counter_mode.inc"

define_block crypto_stream_block, HOLDABLE
