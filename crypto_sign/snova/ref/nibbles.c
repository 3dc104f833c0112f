#include "nibbles.h"

#include "gf16.h"

void snova_unpack(void *elements, const uint8_t *packed, size_t first, size_t count) {
    gf16 *out = elements;

    for (size_t k = 0; k < count; k++) {
        const size_t position = first + k;

        out[k] = (packed[position / 2] >> (4 * (position % 2))) & 15;
    }
}

void snova_pack(uint8_t *packed, const void *elements, size_t count) {
    const gf16 *in = elements;

    for (size_t k = 0; k < count / 2; k++) {
        packed[k] = (uint8_t)(in[2 * k] | in[2 * k + 1] << 4);
    }
    if (count % 2 == 1) {
        packed[count / 2] = in[count - 1];
    }
}

void snova_pack_halves(uint8_t *packed, const void *elements, size_t count) {
    const gf16 *in = elements;

    for (size_t k = 0; k < count / 2; k++) {
        packed[k] = (uint8_t)(in[k] | in[k + count / 2] << 4);
    }
}

void snova_unpack_halves(void *elements, const uint8_t *packed, size_t count) {
    gf16 *out = elements;

    for (size_t k = 0; k < count / 2; k++) {
        out[k] = packed[k] & 15;
        out[k + count / 2] = packed[k] >> 4;
    }
}
