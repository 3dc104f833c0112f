"""A toy scheme whose key generation runs loops of known lengths, and a reader of the tables."""

import re

import pytest

from tests.support import needs
from tests.support.toys import SIGN, write_scheme

# As PQClean's assembly is written: no sizes, a second name for Darwin, and labels for loops.
ASSEMBLY = """\
    .text
    .global _spin, spin
_spin:
spin:
    mov x10, x30
    mov x11, #10
rows:
    mov x9, #100
columns:
    ldr q0, [sp]
    eor v1.16b, v1.16b, v0.16b
    tbl v2.16b, {v1.16b}, v0.16b
    subs x9, x9, #1
    b.ne columns
    bl chain
    subs x11, x11, #1
    b.ne rows
    ret x10
chain:
    mov x9, #50
1:  .rept 8
    mul x12, x12, x12
    .endr
    subs x9, x9, #1
    b.ne 1b
    ret
    .section .note.GNU-stack, "", %progbits
"""
KERNELS = r"""
#include <arm_neon.h>
void spin(void);
static inline __attribute__((always_inline)) void inner(void) {
    __asm__ volatile(".rept 300\neor v0.16b, v0.16b, v0.16b\n.endr" ::: "v0");
}
static inline __attribute__((always_inline)) void outer(void) {
    __asm__ volatile(".rept 200\nnop\n.endr");
    inner();
}
__attribute__((noinline)) void kernels(uint8_t *key) {
    outer();
    inner();
    vst1q_u8(key, vrev64q_u8(vld1q_u8(key)));
}
"""


@pytest.fixture(autouse=True)
def _needs_plugins():
    needs.qemu_plugins()


@pytest.fixture
def toy(toy_tree):
    anchor = "    memcpy(pk, sk, 16);\n"
    source = SIGN.replace(anchor, "    spin();\n    kernels(sk);\n" + anchor)
    source = source.replace("static void tag", KERNELS + "static void tag")
    write_scheme(toy_tree, "toy", {"ref": {"sign.c": source, "spin.S": ASSEMBLY}})
    return ("--schemes-from", toy_tree, "-p", "armv8-a+crypto")


@pytest.fixture
def profile(cli):
    """The rows of each table, by what follows the implementation in its title."""

    def run(*argv):
        outcome = cli("profile", *argv)
        assert outcome.status == 0, outcome.stderr
        tables = {}
        for section in outcome.stdout.split("## ")[1:]:
            title, *lines = filter(None, section.splitlines())
            rows = [tuple(map(_cell, line.split("|")[1:-1])) for line in lines[2:]]
            tables[title.rpartition(": ")[2]] = rows if lines[0][0] == "|" else " ".join(lines)
        return tables

    return run


def _cell(text):
    text = text.strip().replace("\\", "")
    return float(text.replace(",", "")) if re.fullmatch(r"-?[\d,.]+", text) else text
