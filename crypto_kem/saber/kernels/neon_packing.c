/* Polynomials as bytes. Packing takes any coefficients and keeps their low bits; unpacking gives
 * reduced ones. */
#include "clean_names.h"
#include "neon_fields.h"
#include "pack_unpack.h"

static inline vector unchanged(vector fields) {
    return fields;
}

PQV8_FORCE_INLINE void pack(uint8_t *bytes, const poly *data, size_t count, unsigned width) {
    for (const poly *end = data + count; data < end; data++, bytes += GROUPS * width) {
        write_fields(bytes, data->coeffs, width);
    }
}

PQV8_FORCE_INLINE void unpack(poly *data, const uint8_t *bytes, size_t count, unsigned width) {
    for (const poly *end = data + count; data < end; data++, bytes += GROUPS * width) {
        read_fields(data->coeffs, bytes, width, unchanged);
    }
}

void CLEAN(POLVECq2BS)(uint8_t bytes[SABER_POLYVECBYTES], const poly data[SABER_L]) {
    pack(bytes, data, SABER_L, SABER_EQ);
}

void CLEAN(BS2POLVECq)(poly data[SABER_L], const uint8_t bytes[SABER_POLYVECBYTES]) {
    unpack(data, bytes, SABER_L, SABER_EQ);
}

void CLEAN(POLVECp2BS)(uint8_t bytes[SABER_POLYVECCOMPRESSEDBYTES], const poly data[SABER_L]) {
    pack(bytes, data, SABER_L, SABER_EP);
}

void CLEAN(BS2POLVECp)(poly data[SABER_L], const uint8_t bytes[SABER_POLYVECCOMPRESSEDBYTES]) {
    unpack(data, bytes, SABER_L, SABER_EP);
}

void CLEAN(POLT2BS)(uint8_t bytes[SABER_SCALEBYTES_KEM], const poly *data) {
    pack(bytes, data, 1, SABER_ET);
}

void CLEAN(BS2POLT)(poly *data, const uint8_t bytes[SABER_SCALEBYTES_KEM]) {
    unpack(data, bytes, 1, SABER_ET);
}

void CLEAN(POLmsg2BS)(uint8_t bytes[SABER_KEYBYTES], const poly *data) {
    pack(bytes, data, 1, 1);
}

void CLEAN(BS2POLmsg)(poly *data, const uint8_t bytes[SABER_KEYBYTES]) {
    unpack(data, bytes, 1, 1);
}
