/* Counter mode with round keys from the context. */
#include "cham_counter_mode.inc"

define_set_nonce crypto_stream_set_nonce
define_xor crypto_stream_xor_context
