/* Multiplication tables for TBL. The table of a byte that packs the scalars a and b holds, at
 * index x, the byte that packs x*a and x*b. */
#ifndef SNOVA_TABLES_H
#define SNOVA_TABLES_H

#include "params.h"
#include "vector.h"

#define snova_all_tables SNOVA_NAMESPACE(all_tables)
extern const uint64_t snova_all_tables[256][2];

/* Loads the table of a pair of scalars. The pair indexes memory, so it must be public. */
PQV8_FORCE_INLINE vector public_table(uint8_t pair) {
    return vreinterpretq_u8_u64(vld1q_u64(snova_all_tables[pair]));
}

#define TABLES_BYTES(count) (16 * ROUND_UP(count, 16))

/* Computes the tables of `count` > 0 pairs of scalars, which may be secret. It may read and write
 * as if `count` were rounded up to a multiple of 16. */
#define snova_make_tables SNOVA_NAMESPACE(make_tables)
void snova_make_tables(uint8_t *tables, const uint8_t *pairs, size_t count);

#endif
