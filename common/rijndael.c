/* The AES key schedule. Words are little-endian, so RotWord rotates right. */
#include "rijndael.h"

#include <string.h>

#include "pqv8_isa.h"

void PQV8_COMMON(rijndael_schedule)(uint8_t *round_keys, const uint8_t *key, size_t key_bytes) {
    const size_t total_bytes = 16 * (key_bytes / 4 + 7);
    uint32_t round_constant = 1;
    uint32_t word;
    memcpy(round_keys, key, key_bytes);
    memcpy(&word, key + key_bytes - 4, 4);

    /* Each pass derives the next `key_bytes` bytes from the last; the final pass may be shorter. */
    for (size_t start = key_bytes; start < total_bytes; start += key_bytes) {
        size_t end = start + key_bytes < total_bytes ? start + key_bytes : total_bytes;
        word = PQV8_COMMON(rijndael_sub_word)((word >> 8) | (word << 24)) ^ round_constant;
        round_constant = (round_constant << 1) ^ ((round_constant >> 7) * 0x11b);
        for (size_t at = start; at < end; at += 4) {
            if (key_bytes == 32 && at == start + 16) {
                word = PQV8_COMMON(rijndael_sub_word)(word);
            }
            uint32_t earlier;
            memcpy(&earlier, round_keys + at - key_bytes, 4);
            word ^= earlier;
            memcpy(round_keys + at, &word, 4);
        }
    }
}

void PQV8_COMMON(rijndael_expand)(pqv8_rijndael_key *expanded, const uint8_t *key,
                                  size_t key_bytes) {
    expanded->rounds = key_bytes / 4 + 6;
    PQV8_COMMON(rijndael_schedule)((uint8_t *)expanded->round_keys, key, key_bytes);
#if !PQV8_HAS_AES
    PQV8_COMMON(rijndael_slice_keys)(expanded);
#endif
}
