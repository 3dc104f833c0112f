/* A plugin for qemu-aarch64 that counts the instructions of a single-threaded program.
 *
 * Each translated block adds its length to the count, inline, when it starts. A system call ends
 * its block, so the count is exact whenever the program asks for it. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "request.h"

/* Version 1 of QEMU's plugin interface. Distributions do not install its header. */
struct qemu_plugin_tb;
typedef uint64_t plugin_id;
typedef void translation_callback(plugin_id id, struct qemu_plugin_tb *block);
typedef void syscall_callback(plugin_id id, unsigned cpu, int64_t number, uint64_t a1, uint64_t a2,
                              uint64_t a3, uint64_t a4, uint64_t a5, uint64_t a6, uint64_t a7,
                              uint64_t a8);
enum inline_operation { INLINE_ADD_U64 };

size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *block);
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id id, translation_callback *callback);
void qemu_plugin_register_vcpu_syscall_cb(plugin_id id, syscall_callback *callback);
void qemu_plugin_register_vcpu_tb_exec_inline(struct qemu_plugin_tb *block,
                                              enum inline_operation operation, void *target,
                                              uint64_t amount);
int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv);

int qemu_plugin_version = 1;

static uint64_t executed;

static void on_translation(plugin_id id, struct qemu_plugin_tb *block) {
    (void)id;
    qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD_U64, &executed,
                                             qemu_plugin_tb_n_insns(block));
}

static void on_syscall(plugin_id id, unsigned cpu, int64_t number, uint64_t a1, uint64_t a2,
                       uint64_t a3, uint64_t request, uint64_t descriptor, uint64_t a6, uint64_t a7,
                       uint64_t a8) {
    (void)id, (void)cpu, (void)a1, (void)a2, (void)a3, (void)a6, (void)a7, (void)a8;
    if (number == COUNT_SYSCALL && request == COUNT_REQUEST &&
        write((int)descriptor, &executed, sizeof executed) != (ssize_t)sizeof executed) {
        abort();
    }
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
    (void)info, (void)argc, (void)argv;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_vcpu_syscall_cb(id, on_syscall);
    return 0;
}
