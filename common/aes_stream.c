#include "aes_stream.h"

#include <string.h>

#include "hashing_hooks.h"
#include "pqv8_isa.h"
#include "rijndael.h"

#if PQV8_HAS_AES

/* In aes_stream_crypto.S, which counts on this layout. */
void PQV8_COMMON(aes_stream_fill_cache)(aes128_stream *stream);
void PQV8_COMMON(aes_stream_from_cache)(uint8_t *out, uint32_t first, size_t count,
                                        const aes128_stream *stream);
_Static_assert(offsetof(aes128_stream, cached.after_two_rounds) == 176, "the cache's offset");

void aes128_stream_init(aes128_stream *stream, const uint8_t key[16]) {
    PQV8_HASHING_ENTER();
    PQV8_COMMON(rijndael_schedule)((uint8_t *)stream->cached.round_keys, key, 16);
    PQV8_COMMON(aes_stream_fill_cache)(stream);
    PQV8_HASHING_LEAVE();
}

void aes128_stream_blocks(uint8_t *out, uint32_t first, size_t count, const aes128_stream *stream) {
    PQV8_HASHING_ENTER();
    PQV8_COMMON(aes_stream_from_cache)(out, first, count, stream);
    PQV8_HASHING_LEAVE();
}

#else

void aes128_stream_init(aes128_stream *stream, const uint8_t key[16]) {
    PQV8_HASHING_ENTER();
    PQV8_COMMON(rijndael_expand)(&stream->key, key, 16);
    PQV8_HASHING_LEAVE();
}

void aes128_stream_blocks(uint8_t *out, uint32_t first, size_t count, const aes128_stream *stream) {
    PQV8_HASHING_ENTER();
    for (size_t i = 0; i < count; i++) {
        uint64_t counter[2] = {0, __builtin_bswap64((uint64_t)first + i)};
        memcpy(out + i * sizeof counter, counter, sizeof counter);
    }
    PQV8_COMMON(rijndael_encrypt)(out, out, count, &stream->key);
    PQV8_HASHING_LEAVE();
}

#endif
