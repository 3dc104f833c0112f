/* A plugin for qemu-aarch64 that counts as count.c does, and records where:
 *
 *     -plugin file=profile.so,out=FILE,functions=STARTS
 *
 * At each request for the count, FILE gets one line. It has a field ADDRESS:LENGTH:RUNS, in
 * decimal, for each block that ran since the request before. Blocks may overlap. Then come the
 * calls, as calls.h writes them. */
#include <inttypes.h>
#include <stdio.h>

#include "calls.h"
#include "plugin.h"

struct block {
    uint64_t address, length, runs;
    struct place place;
    struct block *next;
};

static struct block *blocks;
static uint64_t executed;
static struct cost main_thread;
static FILE *out;

static void on_execution(unsigned cpu, void *data) {
    struct block *block = data;
    block->runs++;
    if (cpu == 0) {
        calls_step(&block->place, main_thread);
        main_thread.instructions += block->length;
    }
}

static void on_translation(struct qemu_plugin_tb *translated) {
    struct block *block = malloc(sizeof *block);
    if (block == NULL) {
        fail("cannot keep the profile");
    }
    *block = (struct block){.address = qemu_plugin_tb_vaddr(translated),
                            .length = qemu_plugin_tb_n_insns(translated),
                            .place = place_of(translated),
                            .next = blocks};
    blocks = block;
    qemu_plugin_register_vcpu_tb_exec_cb(translated, on_execution, USES_NO_REGISTERS, block);
}

static uint64_t on_request(uint64_t question) {
    (void)question;
    for (struct block *block = blocks; block != NULL; block = block->next) {
        if (block->runs != 0) {
            (void)fprintf(out, "%" PRIu64 ":%" PRIu64 ":%" PRIu64 " ", block->address,
                          block->length, block->runs);
            executed += block->length * block->runs;
            block->runs = 0;
        }
    }
    calls_write(out, main_thread);
    if (fputc('\n', out) == EOF || fflush(out) != 0 || ferror(out)) {
        fail("cannot write the profile");
    }
    return executed;
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
    (void)info;
    const char *file = plugin_option(argc, argv, "out=");
    if (file == NULL) {
        (void)fputs("usage: -plugin file=profile.so,out=FILE,functions=STARTS\n", stderr);
        return 1;
    }
    out = fopen(file, "w");
    if (out == NULL) {
        fail("cannot open the profile");
    }
    calls_start(plugin_option(argc, argv, "functions="));
    register_callbacks(id);
    return 0;
}
