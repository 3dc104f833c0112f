/* A plugin that makes an older QEMU look like 11.1 to another plugin, named by $API_7_PLUGIN.
 *
 * It refuses any version but 7, and calls back as that version does. The other plugin's imports
 * of the two functions that changed must have been renamed to end in _c7. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef uint64_t u64;
typedef int installer(u64 id, const void *info, int argc, char **argv);
typedef void translation_7(void *block, void *data);
typedef void syscall_7(unsigned, int64_t, u64, u64, u64, u64, u64, u64, u64, u64, void *data);
struct entry {
    u64 *score;
    size_t offset;
};

int qemu_plugin_version;
static translation_7 *translated;
static syscall_7 *called;
static void *translated_data, *called_data;

static void on_translation(u64 id, void *block) {
    (void)id;
    translated(block, translated_data);
}

static void on_syscall(u64 id, unsigned cpu, int64_t number, u64 a1, u64 a2, u64 a3, u64 a4, u64 a5,
                       u64 a6, u64 a7, u64 a8) {
    (void)id;
    called(cpu, number, a1, a2, a3, a4, a5, a6, a7, a8, called_data);
}

void qemu_plugin_register_vcpu_tb_trans_cb(u64, __typeof__(on_translation) *);
void qemu_plugin_register_vcpu_syscall_cb(u64, __typeof__(on_syscall) *);

void qemu_plugin_register_vcpu_tb_trans_c7(u64 id, translation_7 *callback, void *data) {
    translated = callback, translated_data = data;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
}

void qemu_plugin_register_vcpu_syscall_c7(u64 id, syscall_7 *callback, void *data) {
    called = callback, called_data = data;
    qemu_plugin_register_vcpu_syscall_cb(id, on_syscall);
}

/* Version 1 has this in place of scoreboards. Later ones override the three that stand in. */
__attribute__((weak)) void qemu_plugin_register_vcpu_tb_exec_inline(void *, int, void *, u64);

__attribute__((constructor)) static void choose_version(void) {
    qemu_plugin_version = qemu_plugin_register_vcpu_tb_exec_inline == NULL ? 2 : 1;
}

void *qemu_plugin_scoreboard_new(size_t bytes) {
    return calloc(1, bytes);
}

u64 qemu_plugin_u64_sum(struct entry entry) {
    return *entry.score;
}

void qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(void *block, int operation,
                                                       struct entry entry, u64 amount) {
    qemu_plugin_register_vcpu_tb_exec_inline(block, operation, entry.score, amount);
}

int qemu_plugin_install(u64 id, const void *info, int argc, char **argv) {
    Dl_info self;
    dladdr((void *)&translated, &self);
    dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): loading it is the job */
    void *plugin = dlopen(getenv("API_7_PLUGIN"), RTLD_NOW | RTLD_DEEPBIND);
    if (plugin == NULL || *(int *)dlsym(plugin, "qemu_plugin_version") != 7) {
        (void)fputs("this QEMU supports only a minimum version of 7\n", stderr);
        return 1;
    }
    return ((installer *)dlsym(plugin, "qemu_plugin_install"))(id, info, argc, argv);
}
