/* Decodes loads and stores. Bit 22 tells them apart, and bit 26 marks the vector registers. */
#include "decoder.h"

static void add_base(struct instruction *out, uint32_t encoding, bool writes_back) {
    out->base = (uint8_t)field(encoding, 9, 5);
    out->writes_back = writes_back;
    add_source(out, out->base, EARLY);
}

/* Adds a register that is loaded or stored. */
static void add_data(struct instruction *out, unsigned number, bool is_vector) {
    if (!is_vector && number == SP) { /* the zero register */
        return;
    }
    const unsigned reg = is_vector ? V0 + number % 32 : number;
    if (out->loads) {
        add_result(out, reg);
    } else {
        add_source(out, reg, LATE);
    }
}

static void set_access(struct instruction *out, bool loads, unsigned bytes) {
    out->loads = loads;
    out->stores = !loads;
    out->bytes = (uint8_t)bytes;
}

/* Adds the operands of LD1 to LD4 or ST1 to ST4, which may step by a register. */
static void add_structure_operands(struct instruction *out, uint32_t encoding, unsigned count) {
    add_base(out, encoding, bit(encoding, 23));
    if (out->writes_back) {
        add_source_or_zero(out, field(encoding, 20, 16), EARLY);
    }
    for (unsigned i = 0; i < count; i++) {
        add_data(out, field(encoding, 4, 0) + i, true);
    }
}

static void decode_whole_registers(struct instruction *out, uint32_t encoding) {
    static const uint8_t counts[16] = {[0] = 4, [2] = 4, [4] = 3, [6] = 3,
                                       [7] = 1, [8] = 2, [10] = 2};
    const unsigned count = counts[field(encoding, 15, 12)];
    if (count == 0) {
        return;
    }
    const bool interleaves = !bit(encoding, 13);
    out->is_q = bit(encoding, 30);
    set_access(out, bit(encoding, 22), count * (out->is_q ? 16 : 8));
    /* The classes of two, three and four interleaved registers follow the plain one. */
    out->class = (out->loads ? VECTOR_LOAD : VECTOR_STORE) + (interleaves ? count - 1 : 0);
    out->repeats = (uint8_t)(interleaves ? 1 : count);
    add_structure_operands(out, encoding, count);
}

static void decode_lanes(struct instruction *out, uint32_t encoding) {
    const unsigned count = 1 + 2 * bit(encoding, 13) + bit(encoding, 21);
    const bool replicates = field(encoding, 15, 14) == 3;
    unsigned log_bytes = field(encoding, 15, 14);
    if (replicates) {
        log_bytes = field(encoding, 11, 10);
    } else if (log_bytes == 2) {
        log_bytes += bit(encoding, 10);
    }
    set_access(out, bit(encoding, 22), count << log_bytes);
    out->class = out->loads ? LOAD_LANE : STORE_LANE;
    out->repeats = (uint8_t)count;
    add_structure_operands(out, encoding, count);
    for (unsigned i = 0; out->loads && !replicates && i < count; i++) {
        add_source(out, out->results[i], LATE); /* for the other lanes */
    }
}

static void decode_pair(struct instruction *out, uint32_t encoding) {
    const bool is_vector = bit(encoding, 26), loads = bit(encoding, 22);
    const unsigned size = field(encoding, 31, 30);
    if (size == 3 || (size == 1 && !is_vector && !loads)) {
        return;
    }
    set_access(out, loads, 8U << (is_vector ? size : size / 2));
    if (is_vector) {
        out->class = loads ? VECTOR_LOAD : VECTOR_STORE;
        out->is_q = out->bytes >= 16;
        out->repeats = out->bytes == 32 ? 2 : 1;
    } else {
        out->class = loads ? LOAD_PAIR : STORE_PAIR;
    }
    add_base(out, encoding, bit(encoding, 23));
    add_data(out, field(encoding, 4, 0), is_vector);
    add_data(out, field(encoding, 14, 10), is_vector);
}

static void decode_literal(struct instruction *out, uint32_t encoding) {
    const bool is_vector = bit(encoding, 26);
    const unsigned size = field(encoding, 31, 30);
    out->class = is_vector ? VECTOR_LOAD : LOAD;
    if (size != 3) { /* which is a prefetch */
        out->is_q = is_vector && size == 2;
        set_access(out, true, 4U << (is_vector ? size : size % 2));
        add_data(out, field(encoding, 4, 0), is_vector);
    }
}

static void decode_single(struct instruction *out, uint32_t encoding) {
    const bool is_vector = bit(encoding, 26), is_scaled = bit(encoding, 24);
    const bool is_indexed = !is_scaled && bit(encoding, 21);
    const unsigned size = field(encoding, 31, 30), operation = field(encoding, 23, 22);
    if (is_indexed && field(encoding, 11, 10) != 2) { /* atomic, or with a signed pointer */
        return;
    }
    add_base(out, encoding, !is_scaled && !is_indexed && bit(encoding, 10));
    if (is_indexed) {
        add_source_or_zero(out, field(encoding, 20, 16), EARLY);
    }
    if (is_vector) {
        out->is_q = operation >= 2;
        set_access(out, operation % 2, out->is_q ? 16 : 1U << size);
        out->class = out->loads ? VECTOR_LOAD : VECTOR_STORE;
    } else if (size == 3 && operation == 2) { /* a prefetch takes the port, and brings nothing */
        out->class = LOAD;
        return;
    } else {
        set_access(out, operation != 0, 1U << size);
        out->class = out->loads ? LOAD : STORE;
    }
    add_data(out, field(encoding, 4, 0), is_vector);
}

/* Decodes a load or a store, and leaves `out` as it is for any other instruction. */
void decode_memory(struct instruction *out, uint32_t encoding) {
    if ((encoding & 0xBF200000) == 0x0C000000) {
        decode_whole_registers(out, encoding);
    } else if ((encoding & 0xBF000000) == 0x0D000000) {
        decode_lanes(out, encoding);
    } else if ((encoding & 0x3A000000) == 0x28000000) {
        decode_pair(out, encoding);
    } else if ((encoding & 0x3B000000) == 0x18000000) {
        decode_literal(out, encoding);
    } else if ((encoding & 0x3A000000) == 0x38000000) {
        decode_single(out, encoding);
    } else if ((encoding & 0xFFFFFFE0) == 0xD50B7420) { /* DC ZVA, whose address QEMU hides */
        out->class = VECTOR_STORE;
        out->is_q = true;
        out->repeats = 2;
        add_source_or_zero(out, field(encoding, 4, 0), EARLY);
    }
}
