/* An in-order pipeline, as the Cortex-A53 and A55 have. An instruction issues once its sources and
 * all its ports are ready, and nothing overtakes it. */
#include "pipeline.h"

static cycle now;         /* of the latest issue */
static int slots_used;    /* in that cycle */
static struct bound held; /* nothing issues before this */
static struct bound free_at[MAX_PORTS];
static struct value registers[REGISTER_COUNT];

/* Holds the issue back until the sources are ready. The stages are skewed: some sources are read a
 * cycle before the others, and some a cycle after. */
static void wait_for_sources(struct bound *issue, const struct instruction *instruction) {
    for (int i = 0; i < instruction->source_count; i++) {
        const struct source source = instruction->sources[i];
        const struct value *value = &registers[source.reg];
        const bool is_early =
            source.moment == EARLY || (source.moment == ACCUMULATOR && source.reg < V0);
        const int skew = core.early_read * (is_early - (source.moment == LATE));
        wait_for(issue, ready_as(value, source.moment) + skew, value->cause);
    }
}

/* Returns the port that is free first. Of equals it takes the last, since classes that can use only
 * one port have the first. */
static int first_free(port_set ports, cycle from) {
    int best = __builtin_ctz(ports);
    for (port_set rest = ports & (ports - 1); rest != 0; rest &= rest - 1) {
        const int port = __builtin_ctz(rest);
        best = free_at[port].at <= later(free_at[best].at, from) ? port : best;
    }
    return best;
}

/* Waits for a port for each micro-op, and takes them all in one cycle. Returns the longest hold. */
static int take_ports(struct bound *issue, const struct site *site, int extra_turns) {
    const struct timing *timing = site->timing;
    int ports[MAX_MICRO_OPS], longest = 1;
    port_set chosen = 0;
    for (int i = 0; i < timing->micro_op_count; i++) {
        const port_set all = timing->micro_ops[i].ports;
        ports[i] = first_free(all & ~chosen ? all & ~chosen : all, issue->at);
        chosen |= 1U << ports[i];
        wait_for(issue, free_at[ports[i]].at, free_at[ports[i]].cause);
    }
    const enum cause cause = touches_memory(&site->instruction) ? BUSY_MEMORY_PORT : BUSY_PORT;
    for (int i = 0; i < timing->micro_op_count; i++) {
        const int cycles = timing->micro_ops[i].cycles * site->instruction.repeats + extra_turns;
        free_at[ports[i]] = (struct bound){later(free_at[ports[i]].at, issue->at) + cycles, cause};
        longest = cycles > longest ? cycles : longest;
    }
    return longest;
}

/* Runs an instruction whose sources are ready, and notes when its results will be. */
static void execute(struct bound *issue, const struct site *site) {
    const struct instruction *instruction = &site->instruction;
    const struct timing *timing = site->timing;
    const bool is_access = touches_memory(instruction);
    const int extra_turns = is_access ? misaligned_turns(site) : 0;
    if (instruction->loads) {
        wait_for_stores(issue, site);
    }
    const int longest = take_ports(issue, site, extra_turns);
    if (timing->is_blocking || (is_access && instruction->repeats + extra_turns > 1)) {
        held = (struct bound){issue->at + longest - 1, is_access ? BUSY_MEMORY_PORT : BUSY_PORT};
    }
    /* The registers of a repeated load arrive one after the other. */
    const int interval = instruction->repeats > 1 ? timing->micro_ops[0].cycles : 0;
    cycle last_turn = issue->at + (interval != 0 ? longest - interval : extra_turns);
    if (is_access) {
        const cycle arrival = access_memory(site, issue->at, last_turn);
        if (arrival > issue->at) {
            wait_for(&held, arrival, CACHE_MISS);
        }
        last_turn = later(last_turn, arrival);
    }
    if (instruction->writes_back) {
        const cycle ready = issue->at + 1 - core.early_read;
        registers[instruction->base] = (struct value){ready, ready, INTEGER_RESULT};
    }
    for (int i = 0; i < instruction->result_count; i++) {
        const int ahead = (instruction->result_count - 1 - i) * interval;
        registers[instruction->results[i]] = result_of(site, last_turn + timing->latency - ahead);
    }
}

struct progress in_order_step(const struct site *site, const struct site *previous, uint64_t next) {
    const bool is_fused = fuses_with_aes(site, previous);
    const bool needs_new_cycle = slots_used >= core.dispatch_width ||
                                 (slots_used != 0 && site->timing->is_first && !is_fused);
    struct bound issue = {now + needs_new_cycle, BUSY_PORT};
    const struct bound fetched = front_end_fetch(site->address);
    wait_for(&issue, fetched.at, fetched.cause);
    wait_for(&issue, held.at, held.cause);
    const cycle missed_until = later(end_of_miss(fetched), end_of_miss(held));
    if (!is_fused) {
        wait_for_sources(&issue, &site->instruction);
        execute(&issue, site);
    }
    slots_used = issue.at > now ? 1 : slots_used + 1;
    now = issue.at;
    front_end_dispatched(now);
    if (site->instruction.class == BRANCH && front_end_branch(site, next, now)) {
        slots_used++; /* its target does not issue beside it */
    }
    return (struct progress){issue, missed_until};
}
