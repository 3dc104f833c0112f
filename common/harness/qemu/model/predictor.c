/* A small TAGE (Seznec and Michaud, JILP 8, 2006): tables of two-bit counters, indexed by the
 * address and ever more of the history. The longest history that has an entry decides. No vendor
 * publishes its predictor, so the cores differ only in the length of the history. */
#include "predictor.h"

#include <stddef.h>

#include "core.h"

#define TABLES 4
#define INDEX_BITS 11
#define TARGETS 1024

static struct entry {
    uint16_t tag;
    int8_t counter; /* from -2 to 1; taken unless negative */
} tables[TABLES][1 << INDEX_BITS];

static uint64_t history; /* a bit for each conditional branch, the latest lowest */

static uint64_t hash(uint64_t address, int history_bits) {
    const uint64_t recent = history & (((uint64_t)1 << history_bits) - 1);
    const uint64_t mixed = recent * 0x9E3779B97F4A7C15 + address;
    return (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
}

bool predicts_condition(uint64_t address, bool taken) {
    const int all = core.branch_history, lengths[TABLES] = {0, all / 8, all / 3, all};
    struct entry *deciding = NULL, *longer = NULL;
    uint16_t longer_tag = 0;
    for (int table = TABLES - 1; deciding == NULL; table--) {
        const uint64_t key = hash(address, lengths[table]);
        const uint16_t tag = (uint16_t)(key >> 32);
        struct entry *entry = &tables[table][key >> (64 - INDEX_BITS)];
        if (entry->tag == tag || table == 0) {
            deciding = entry;
        } else {
            longer = entry;
            longer_tag = tag;
        }
    }
    const bool predicted = (deciding->counter >= 0) == taken;
    if (taken ? deciding->counter < 1 : deciding->counter > -2) {
        deciding->counter = (int8_t)(deciding->counter + (taken ? 1 : -1));
    }
    if (!predicted && longer != NULL) {
        *longer = (struct entry){longer_tag, (int8_t)(taken ? 0 : -1)};
    }
    history = history << 1 | taken;
    return predicted;
}

bool predicts_target(uint64_t address, uint64_t target) {
    static uint64_t targets[TARGETS];
    uint64_t *last = &targets[(hash(address, 4) >> 32) % TARGETS];
    const bool predicted = *last == target;
    *last = target;
    return predicted;
}
