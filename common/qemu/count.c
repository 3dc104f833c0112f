/* A plugin for qemu-aarch64 that counts the instructions of a single-threaded program.
 *
 * Each translated block adds its length to the count, inline, when it starts. A system call ends
 * its block, so the count is exact whenever the program asks for it. */
#include "plugin.h"

static uint64_t plain_count;           /* in version 1 */
static struct scoreboard_entry scores; /* in version 2 */

static void on_translation(plugin_id id, struct qemu_plugin_tb *block) {
    (void)id;
    size_t length = qemu_plugin_tb_n_insns(block);
    if (qemu_plugin_version == 1) {
        qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD_U64, &plain_count, length);
    } else {
        qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(block, INLINE_ADD_U64, scores, length);
    }
}

static uint64_t on_request(void) {
    return qemu_plugin_version == 1 ? plain_count : qemu_plugin_u64_sum(scores);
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
