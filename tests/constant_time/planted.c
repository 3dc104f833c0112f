/* Probes with one fault each, and valid ones that resemble them. */
#include <stdint.h>

#include "../../common/harness/constant_time/pqv8_probe.h"

#define NOINLINE __attribute__((noinline))

static volatile uint32_t sink;
static uint8_t table[8192] __attribute__((aligned(4096)));

static uint8_t secret_byte(void) {
    uint8_t byte = 0;

    pqv8_probe_secret(&byte, 1);
    return byte;
}

static NOINLINE void branch(void) {
    if (secret_byte() & 1) {
        sink = 1;
    }
}

static NOINLINE void table_index(void) {
    pqv8_probe_keep(table);
    sink = table[secret_byte()];
}

static NOINLINE void loop_bound(void) {
    for (unsigned left = secret_byte(); left > 0; left--) {
        sink = 1;
    }
}

/* Its fault lies many windows into the trace. */
static NOINLINE void late_store(void) {
    for (unsigned i = 0; i < 100000; i++) {
        sink = i;
    }
    table[secret_byte()] = 1;
    pqv8_probe_keep(table);
}

static NOINLINE void valid(void) {
    sink = secret_byte() * 3U;
}

#ifdef __aarch64__

/* NOLINTBEGIN(bugprone-macro-parentheses): asm takes a bare string */
#define WITH_SECRET_ADDRESS(name, text)                                                            \
    static NOINLINE void name(void) {                                                              \
        const uint8_t *address = table + (size_t)16 * secret_byte();                               \
        __asm__ volatile(text : : "r"(address), "r"(table) : "v0", "v1", "v2", "v3", "memory");    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

WITH_SECRET_ADDRESS(ld1, "ld1 {v0.16b, v1.16b}, [%0]")
WITH_SECRET_ADDRESS(ld1_lane, "ld1 {v0.b}[3], [%0]")
WITH_SECRET_ADDRESS(ld1r, "ld1r {v0.16b}, [%0]")
WITH_SECRET_ADDRESS(ld4, "ld4 {v0.16b, v1.16b, v2.16b, v3.16b}, [%0]")
WITH_SECRET_ADDRESS(ldp, "ldp q0, q1, [%0]")
WITH_SECRET_ADDRESS(st1, "st1 {v0.16b}, [%0]")
WITH_SECRET_ADDRESS(st4, "st4 {v0.16b, v1.16b, v2.16b, v3.16b}, [%0]")
WITH_SECRET_ADDRESS(dc, "dc zva, %0")
WITH_SECRET_ADDRESS(prfm, "prfm pldl1keep, [%0]")
WITH_SECRET_ADDRESS(prfm_index, "prfm pldl1keep, [%1, %0]")

static NOINLINE void secret_dividend(void) {
    sink = 3329;
    sink = secret_byte() / sink;
}

static NOINLINE void secret_divisor(void) {
    sink = (uint32_t)(INT64_C(-1000000000000) / (secret_byte() + 1));
}

/* The secret is in the half of the register that the division does not read. */
static NOINLINE void public_division(void) {
    uint64_t x = (uint64_t)secret_byte() << 32 | 100;

    __asm__ volatile("udiv %w0, %w0, %w1" : "+r"(x) : "r"(7));
    if (x != 14) {
        __builtin_trap();
    }
}

#define ARM_PROBES                                                                                 \
    PQV8_PROBE(ld1), PQV8_PROBE(ld1_lane), PQV8_PROBE(ld1r), PQV8_PROBE(ld4), PQV8_PROBE(ldp),     \
        PQV8_PROBE(st1), PQV8_PROBE(st4), PQV8_PROBE(dc), PQV8_PROBE(prfm),                        \
        PQV8_PROBE(prfm_index), PQV8_PROBE(secret_dividend), PQV8_PROBE(secret_divisor),           \
        PQV8_PROBE(public_division),
#else
#define ARM_PROBES
#endif

PQV8_PROBES(PQV8_PROBE(branch), PQV8_PROBE(table_index), PQV8_PROBE(loop_bound),
            PQV8_PROBE(late_store), ARM_PROBES PQV8_PROBE(valid));
