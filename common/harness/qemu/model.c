/* A plugin for qemu-aarch64 that estimates cycles, with the timing model in model/:
 *
 *     -plugin file=model.so,core=TABLE[,out=FILE,functions=STARTS]
 *
 * It answers the questions of request.h, and models only the main thread between ASK_BEGIN and
 * ASK_END. Caches and the predictor keep their contents in between. At each ASK_END, FILE gets one
 * line, with a field ADDRESS:RUNS:CYCLES... for each instruction that ran: its cycles by cause, in
 * decimal. An address may come more than once. Then come the calls, as calls.h writes them. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "calls.h"
#include "model/caches.h"
#include "model/pipeline.h"
#include "plugin.h"

#define NO_ACCESS UINT64_MAX

struct tally {
    uint64_t runs, cycles[CAUSE_COUNT];
};

struct block {
    struct block *older;
    size_t length;
    uint32_t unknown;      /* the encoding of an instruction that has no timing, or 0 */
    struct tally *tallies; /* one for each site, if there is a profile */
    struct place place;    /* likewise */
    struct site sites[];
};

static struct block *blocks;
static struct block *running; /* it is modelled when it has ended: its addresses are then known */
static bool is_on;
static cycle now;
static uint64_t instructions, cache_stalls;
static uint32_t unknown;
static FILE *out;

static void *allocated(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (memory == NULL) {
        fail("the timing model");
    }
    return memory;
}

/* Models the block that has just ended, and was followed by the instruction at `next`. Of the
 * cycles by which an instruction advances the time, one is work, and it waited in the others. */
static void finish(struct block *block, uint64_t next) {
    static const struct site nothing, *previous = &nothing;
    for (size_t i = 0; i < block->length; i++) {
        struct site *site = &block->sites[i];
        const uint64_t after = i + 1 < block->length ? site->address + 4 : next;
        const struct progress step = core.in_order ? in_order_step(site, previous, after)
                                                   : out_of_order_step(site, previous, after);
        const struct bound reached = step.reached;
        const uint64_t works = reached.at > now, waits = (uint64_t)(reached.at - now) - works;
        const uint64_t missed =
            reached.cause == CACHE_MISS ? waits : (uint64_t)later(step.missed_until - now - 1, 0);
        cache_stalls += missed;
        if (block->tallies != NULL) {
            block->tallies[i].runs++;
            block->tallies[i].cycles[WORK] += works;
            block->tallies[i].cycles[CACHE_MISS] += missed;
            block->tallies[i].cycles[reached.cause] += waits - missed;
        }
        now = reached.at;
        site->access = NO_ACCESS;
        previous = site;
    }
    instructions += block->length;
    unknown = unknown != 0 ? unknown : block->unknown;
}

static void on_block(unsigned cpu, void *data) {
    struct block *block = data;
    if (cpu != 0 || !is_on) {
        return;
    }
    if (running != NULL) {
        finish(running, block->sites[0].address);
    }
    if (out != NULL) {
        calls_step(&block->place, (struct cost){instructions, (uint64_t)now});
    }
    running = block;
}

static void on_access(unsigned cpu, uint32_t kind, uint64_t address, void *data) {
    (void)kind;
    struct site *site = data;
    if (cpu == 0 && is_on && address < site->access) {
        site->access = address;
    }
}

static void on_translation(struct qemu_plugin_tb *translated) {
    const size_t length = qemu_plugin_tb_n_insns(translated);
    /* Never freed: QEMU may run the block until the program ends. */
    struct block *block = allocated(sizeof *block + length * sizeof *block->sites);
    block->older = blocks;
    block->length = length;
    if (out != NULL) {
        block->tallies = allocated(length * sizeof *block->tallies);
        block->place = place_of(translated);
    }
    for (size_t i = 0; i < length; i++) {
        struct qemu_plugin_insn *handle = qemu_plugin_tb_get_insn(translated, i);
        struct site *site = &block->sites[i];
        uint32_t encoding = 0;
        memcpy(&encoding, qemu_plugin_insn_haddr(handle), sizeof encoding);
        site->instruction = decode(encoding);
        site->timing = &core.timings[site->instruction.class][site->instruction.is_q];
        site->address = qemu_plugin_tb_vaddr(translated) + 4 * i;
        site->access = NO_ACCESS;
        if (!site->timing->is_given && block->unknown == 0) {
            block->unknown = encoding;
        }
        if (touches_memory(&site->instruction)) {
            qemu_plugin_register_vcpu_mem_cb(handle, on_access, USES_NO_REGISTERS, READS_AND_WRITES,
                                             site);
        }
    }
    blocks = block;
    qemu_plugin_register_vcpu_tb_exec_cb(translated, on_block, USES_NO_REGISTERS, block);
}

static void write_profile(void) {
    for (struct block *block = blocks; block != NULL; block = block->older) {
        for (size_t i = 0; i < block->length && block->tallies[i].runs != 0; i++) {
            struct tally *tally = &block->tallies[i];
            (void)fprintf(out, " %" PRIu64 ":%" PRIu64, block->sites[i].address, tally->runs);
            for (int cause = 0; cause < CAUSE_COUNT; cause++) {
                (void)fprintf(out, ":%" PRIu64, tally->cycles[cause]);
            }
            *tally = (struct tally){0};
        }
    }
    calls_write(out, (struct cost){instructions, (uint64_t)now});
    if (fputc('\n', out) == EOF || fflush(out) != 0 || ferror(out)) {
        fail("cannot write the profile");
    }
}

static uint64_t on_request(uint64_t question) {
    if (running != NULL) { /* the system call has ended it */
        finish(running, running->sites[running->length - 1].address + 4);
        running = NULL;
    }
    switch (question) {
    case ASK_BEGIN:
        is_on = true;
        cache_stalls = unknown = 0;
        return 0;
    case ASK_END:
        is_on = false;
        if (out != NULL) {
            write_profile();
        }
        return cache_stalls;
    case ASK_UNKNOWN:
        return unknown;
    case ASK_INSTRUCTIONS:
        return instructions;
    default:
        return (uint64_t)now;
    }
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
    (void)info;
    const char *table = plugin_option(argc, argv, "core="),
               *file = plugin_option(argc, argv, "out=");
    if (table == NULL || !core_read(table)) {
        (void)fputs("usage: -plugin file=model.so,core=TABLE[,out=FILE,functions=STARTS]\n",
                    stderr);
        return 1;
    }
    if (!caches_start()) {
        fail("the timing model's caches");
    }
    if (file != NULL) {
        out = fopen(file, "w");
        if (out == NULL) {
            fail("cannot open the profile");
        }
        calls_start(plugin_option(argc, argv, "functions="));
    }
    register_callbacks(id);
    return 0;
}
