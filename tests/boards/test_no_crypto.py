"""A Raspberry Pi 3 or 4 lacks the crypto extension. QEMU has it, so a run there proves nothing."""

import re

import pytest

from mupq import tools
from mupq.build import build
from mupq.discover import find
from tests.support.boards import configuration_for
from tests.support.cores import AES, CORE_BUILDS, each_core_build
from tests.support.toys import read_scheme, write_scheme

pytestmark = [pytest.mark.system, pytest.mark.parametrize("cc", ["gcc", "clang"])]

# PMULL on bytes, which gives .8h, is plain NEON.
KINDS = {
    "AES": r"aes(e|d|mc|imc)\s",
    "PMULL64": r"pmull2?\s+v\d+\.1q",
    "SHA-2": r"sha(1|256)\w+\s",
    "SHA-3": r"(sha512\w+|eor3|rax1|xar|bcax)\s",
}
POLYNOMIAL = ".text\n.globl product\nproduct:\npmull2 v0.1q, v1.2d, v2.2d\nret\n"


def disassembly(board, cc, implementation):
    """Of its whole program, the C library included, and of all of common/, linked or not."""
    configuration = configuration_for(board, cc=cc)
    [built] = build(configuration, [implementation])
    files = [built.program, configuration.directory / "common/tuned-plain.a"]
    # GNU's, whatever the compiler: LLVM's does not decode an extension unless it is told of it.
    objdump = configuration_for(board, cc="gcc").toolchain.binutil("objdump")
    return tools.run([objdump, "-d", *map(str, files)])


def crypto_instructions(listing):
    return {kind for kind, pattern in KINDS.items() if re.search(rf"\t{pattern}", listing)}


@each_core_build([("rpi4", AES)], [each for each in CORE_BUILDS if each[0] in ("rpi3", "rpi4")])
def test_each_core_of_a_pi_gets_no_crypto_instruction(board, scheme, cc):
    listing = disassembly(board, cc, *find((), [scheme], (), ["aarch64"]).implementations)
    assert re.search(r"\ttbl\s", listing), "the listing lacks SNOVA's NEON code"
    assert crypto_instructions(listing) == set()


def test_the_same_search_finds_each_kind_where_it_is(cc, toy_tree):
    toy = read_scheme(write_scheme(toy_tree, "toy", {"ref": {"product.S": POLYNOMIAL}}))
    assert crypto_instructions(disassembly("armv8.2-a+sha3", cc, *toy.implementations)) == set(
        KINDS
    )
