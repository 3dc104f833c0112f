"""What SNOVA's objects may contain. The harness checks the callee-saved registers in every test."""

import re

import pytest

from tests.snova.sample import FAST_SHA3, SAMPLE, each_implementation
from tests.support import needs
from tests.support.boards import configuration_for, output_of
from tests.support.probes import built_for

pytestmark = [pytest.mark.system, needs.on_linux]

# Hardened compilers add the names that start with an underscore.
OUTSIDE = re.compile(r"pqv8_\w+|randombytes|mem(cpy|move|set|cmp)|bcmp|__\w+_chk\w*|_GLOBAL_\w+")
PLANTED = """
#include <stdlib.h>
static int calls;
int pqv8_planted_limit = 3;
void *helper(size_t size) {
    __asm__ volatile("mov x18, #0");
    return ++calls < pqv8_planted_limit ? malloc(size) : NULL;
}
"""


def llvm(name, *arguments):
    return output_of([needs.tool(f"llvm-{name}"), *arguments]).decode()


def offences(objects, prefix):
    lines = (line.split() for line in llvm("nm", "-P", *objects).splitlines())
    symbols = [fields[:2] for fields in lines if len(fields) > 1 and fields[0][0] != "$"]
    assert symbols
    found = set()
    for name, kind in symbols:
        if kind == "U" and not OUTSIDE.fullmatch(name):
            found.add(f"calls {name}")
        if kind in "BbCDdSsVv":
            found.add(f"writable {name}")
        if kind != "U" and kind.isupper() and not name.startswith(prefix):
            found.add(f"exports {name}")
    return found


def instructions(objects):
    listing = llvm("objdump", "-d", "--no-show-raw-insn", "--mattr=+sha3", *objects)
    return set(re.findall(r"\w+", listing))


@pytest.mark.claim("hygiene")
@each_implementation()
def test_no_heap_no_globals_and_one_namespace(implementation):
    built = built_for(configuration_for(None), implementation)
    base = implementation.label.replace("-", "_").replace("/", "_")
    assert offences(built.objects, f"pqv8_{base}_") == set()


@pytest.mark.claim("x18")
@each_implementation("aarch64", sample=SAMPLE[1:2])
def test_x18_is_left_alone_where_it_is_reserved(implementation):
    """Elsewhere it is one of the compiler's temporaries."""
    used = instructions(built_for(configuration_for(**FAST_SHA3), implementation).objects)
    assert "eor3" in used
    assert not used & {"x18", "w18"}


def test_planted_faults_are_found(tmp_path):
    configuration = configuration_for(**FAST_SHA3)
    source, planted = tmp_path / "planted.c", tmp_path / "planted.o"
    source.write_text(PLANTED)
    output_of([*configuration.toolchain.cc, *configuration.cflags, "-c", source, "-o", planted])

    assert offences([planted], "pqv8_planted_") == {
        "calls malloc",
        "writable calls",
        "writable pqv8_planted_limit",
        "exports helper",
    }
    assert "x18" in instructions([planted])
