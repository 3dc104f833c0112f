/* The range of the counter. */
#ifndef CHAM_COUNTER_H
#define CHAM_COUNTER_H

#include <stdbool.h>

#include "api.h"

/* Returns whether the counter at the start of `block` lasts for so many bytes. Both are public. */
static inline bool cham_counter_lasts(const uint8_t *block, size_t bytes) {
    uint32_t later_blocks = 0; /* the counter's last value less this one: its complement */

    for (size_t i = CRYPTO_COUNTERBYTES; i-- > 0;) {
        later_blocks = later_blocks << 8 | (uint8_t)~block[i];
    }
    return bytes == 0 || (bytes - 1) / CHAM_BLOCK_BYTES <= later_blocks;
}

#endif
