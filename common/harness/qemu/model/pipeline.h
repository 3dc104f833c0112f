/* The pipelines. Each instruction is visited once, in the order of the program, and is given the
 * cycles in which it is fetched, issued and done. So older instructions get the ports first, and
 * nothing loops over the cycles. */
#ifndef PQV8_MODEL_PIPELINE_H
#define PQV8_MODEL_PIPELINE_H

#include "core.h"

/* Where a cycle went. mupq/profile names them, in this order. */
enum cause {
    WORK, /* an instruction issued, or out of order retired */
    FETCH,
    MISPREDICTION,
    INTEGER_RESULT,
    VECTOR_RESULT,
    LOADED_VALUE,
    BUSY_PORT,
    BUSY_MEMORY_PORT,
    CACHE_MISS,
    CAUSE_COUNT
};

/* A cycle, and what kept it from being earlier. */
struct bound {
    cycle at;
    enum cause cause;
};

static inline void wait_for(struct bound *bound, cycle at, enum cause cause) {
    if (at > bound->at) {
        *bound = (struct bound){at, cause};
    }
}

/* An instruction at its place in the program. */
struct site {
    struct instruction instruction;
    const struct timing *timing;
    uint64_t address;
    uint64_t access; /* the lowest address that it loads or stores this time */
};

/* How far the program has come. That never goes back. */
struct progress {
    struct bound reached;
    cycle missed_until; /* the wait up to here was for a cache, whatever came after it */
};

static inline cycle end_of_miss(struct bound bound) {
    return bound.cause == CACHE_MISS ? bound.at : 0;
}

/* in_order.c and out_of_order.c. Each takes the next instruction and the address of the one after
 * it. */
struct progress in_order_step(const struct site *site, const struct site *previous, uint64_t next);
struct progress out_of_order_step(const struct site *site, const struct site *previous,
                                  uint64_t next);

/* front_end.c. For each instruction: the first, the second, and for a branch the third. */

/* Returns when the instruction can be dispatched. */
struct bound front_end_fetch(uint64_t address);
void front_end_dispatched(cycle at);
/* Steers fetching to `next`. Returns whether the branch was taken as predicted. */
bool front_end_branch(const struct site *site, uint64_t next, cycle issued);

/* load_store.c */

/* Returns the turns that an access takes beyond the usual, for its alignment. */
int misaligned_turns(const struct site *site);
/* Holds a load back until the stores that it reads from can give it their data. */
void wait_for_stores(struct bound *issue, const struct site *site);
/* Runs an access that starts in one cycle and has issued in full in another. Returns when the
 * caches have the data of a load, or room for that of a store. */
cycle access_memory(const struct site *site, cycle starts, cycle issued);

/* What both pipelines know of a register. */
struct value {
    cycle ready;
    cycle ready_to_accumulate;
    enum cause cause; /* of a wait for it */
};

static inline bool touches_memory(const struct instruction *instruction) {
    return instruction->loads || instruction->stores;
}

static inline bool has_vector_result(const struct instruction *instruction) {
    return instruction->result_count != 0 && instruction->results[0] >= V0 &&
           instruction->results[0] < FLAGS;
}

static inline struct value result_of(const struct site *site, cycle done) {
    const struct instruction *instruction = &site->instruction;
    const enum cause computed = has_vector_result(instruction) ? VECTOR_RESULT : INTEGER_RESULT;
    return (struct value){done, done - site->timing->latency + site->timing->accumulate,
                          instruction->loads ? LOADED_VALUE : computed};
}

static inline cycle ready_as(const struct value *value, enum moment moment) {
    return moment == ACCUMULATOR ? value->ready_to_accumulate : value->ready;
}

/* Returns whether this is an AESMC that runs as part of the AESE before it. */
static inline bool fuses_with_aes(const struct site *site, const struct site *previous) {
    const struct instruction *second = &site->instruction, *first = &previous->instruction;
    return second->class == AESMC && first->class == AES &&
           second->sources[0].reg == first->results[0] && second->results[0] == first->results[0];
}

#endif
