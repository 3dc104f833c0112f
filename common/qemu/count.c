/* A plugin for qemu-aarch64 that counts the instructions of a single-threaded program.
 *
 * Each translated block adds its length to the count, inline, when it starts. A system call ends
 * its block, so the count is exact whenever the program asks for it. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "request.h"

/* QEMU's plugin interface, whose header distributions do not install. Version 2 came with QEMU 9,
 * and moved inline counts into a "scoreboard". What only one version has is weak here. */
struct qemu_plugin_tb;
struct qemu_plugin_scoreboard;
struct scoreboard_entry {
    struct qemu_plugin_scoreboard *scoreboard;
    size_t offset;
};
typedef uint64_t plugin_id;
typedef void translation_callback(plugin_id id, struct qemu_plugin_tb *block);
typedef void syscall_callback(plugin_id id, unsigned cpu, int64_t number, uint64_t a1, uint64_t a2,
                              uint64_t a3, uint64_t a4, uint64_t a5, uint64_t a6, uint64_t a7,
                              uint64_t a8);
enum inline_operation { INLINE_ADD_U64 };

size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *block);
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id id, translation_callback *callback);
void qemu_plugin_register_vcpu_syscall_cb(plugin_id id, syscall_callback *callback);
int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv);

__attribute__((weak)) void qemu_plugin_register_vcpu_tb_exec_inline(struct qemu_plugin_tb *block,
                                                                    enum inline_operation operation,
                                                                    void *target, uint64_t amount);
__attribute__((weak)) void
qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(struct qemu_plugin_tb *block,
                                                  enum inline_operation operation,
                                                  struct scoreboard_entry target, uint64_t amount);
__attribute__((weak)) struct qemu_plugin_scoreboard *qemu_plugin_scoreboard_new(size_t entry_bytes);
__attribute__((weak)) uint64_t qemu_plugin_u64_sum(struct scoreboard_entry entry);

int qemu_plugin_version;

static uint64_t plain_count;           /* in version 1 */
static struct scoreboard_entry scores; /* in version 2 */

/* QEMU reads the version once it has loaded the plugin, and so after this has run. */
__attribute__((constructor)) static void choose_version(void) {
    qemu_plugin_version = qemu_plugin_scoreboard_new == NULL ? 1 : 2;
}

static void on_translation(plugin_id id, struct qemu_plugin_tb *block) {
    (void)id;
    size_t length = qemu_plugin_tb_n_insns(block);
    if (qemu_plugin_version == 1) {
        qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD_U64, &plain_count, length);
    } else {
        qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(block, INLINE_ADD_U64, scores, length);
    }
}

static void on_syscall(plugin_id id, unsigned cpu, int64_t number, uint64_t a1, uint64_t a2,
                       uint64_t a3, uint64_t request, uint64_t descriptor, uint64_t a6, uint64_t a7,
                       uint64_t a8) {
    (void)id, (void)cpu, (void)a1, (void)a2, (void)a3, (void)a6, (void)a7, (void)a8;
    if (number != COUNT_SYSCALL || request != COUNT_REQUEST) {
        return;
    }
    uint64_t executed = qemu_plugin_version == 1 ? plain_count : qemu_plugin_u64_sum(scores);
    if (write((int)descriptor, &executed, sizeof executed) != (ssize_t)sizeof executed) {
        abort();
    }
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
    (void)info, (void)argc, (void)argv;
    if (qemu_plugin_version != 1) {
        scores.scoreboard = qemu_plugin_scoreboard_new(sizeof(uint64_t));
    }
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_vcpu_syscall_cb(id, on_syscall);
    return 0;
}
