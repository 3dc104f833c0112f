"""A variant's code reaches every caller, and nothing that it replaces is counted."""

import pytest

from mupq.build import build, code_size
from tests.support.boards import configuration_for, run_program
from tests.support.toys import read_scheme, write_scheme

# The program prints before the harness starts, so these tests need nothing of its protocol.
CALLER = """\
#include <stdio.h>
#include <stdlib.h>
#include "kernel.h"
__attribute__((constructor)) static void show(void) {
    printf("%d %d %d", kernel(), twice(), OFFSET);
    exit(0);
}
"""
HEADER = "#define OFFSET {}\nint kernel(void);\nint twice(void);\n"
TWICE = "int twice(void) { return 2 * kernel() + OFFSET; }\n"


def in_c(value, name="kernel"):
    return f'#include "kernel.h"\nint {name}(void) {{ return {value}; }}\n'


def in_assembly(value, name="kernel"):
    return f".text\n.globl {name}, _{name}\n{name}:\n_{name}:\n mov w0, #{value}\n ret\n"


def in_a_section(name, size):
    return f'#include "pqv8_asm.h"\nbegin_function {name}\n.space {size}\nend_function {name}\n'


@pytest.fixture
def toy(toy_tree):
    files = {"caller.c": CALLER, "kernel.h": HEADER.format(0), "kernel.c": in_c(1) + TWICE}
    return write_scheme(toy_tree, "toy", {"ref": files})


def add_variant(toy, files, name="mine", base="ref"):
    (toy / name).mkdir()
    for file, text in ({"IMPL.yml": f"extends: {base}\n"} | files).items():
        (toy / name / file).write_text(text)


def built(toy, name="mine", **options):
    configuration = configuration_for("armv8-a+crypto", **options)
    [implementation] = [each for each in read_scheme(toy).implementations if each.name == name]
    return configuration, *build(configuration, [implementation])


def printed(toy, name="mine", **options):
    configuration, outcome = built(toy, name, **options)
    assert not outcome.error, outcome.error
    return run_program(configuration, outcome.program).decode()


@pytest.mark.parametrize("cc", ["gcc", pytest.param("clang", marks=pytest.mark.system)])
@pytest.mark.parametrize("lto", [False, pytest.param(True, marks=pytest.mark.system)])
def test_a_function_reaches_every_caller_along_a_chain(toy, cc, lto):
    add_variant(toy, {"first.c": in_c(3)}, "first")
    add_variant(toy, {"second.S": in_assembly(5)}, "second", "first")
    add_variant(toy, {"third.c": in_c(7)}, "third", "second")
    outputs = [printed(toy, name, cc=cc, lto=lto) for name in ("first", "second", "third")]
    assert outputs == ["3 6 0", "5 10 0", "7 14 0"]


def test_a_file_replaces_the_one_of_its_name_until_it_is_removed(toy):
    add_variant(toy, {"kernel.h": HEADER.format(100), "kernel.c": in_c(4) + TWICE})
    assert printed(toy) == "4 108 100"
    (toy / "mine/kernel.c").unlink()
    assert printed(toy) == "1 102 100"
    (toy / "mine/kernel.h").unlink()
    assert printed(toy) == "1 2 0"


@pytest.mark.parametrize("files", [{"a.c": in_c(3, "kernal")}, {"a.S": in_assembly(3, "kernal")}])
def test_a_misspelt_function_fails_the_build(toy, files):
    add_variant(toy, files)
    _, outcome = built(toy)
    assert not outcome.programs
    assert outcome.error.startswith(str(toy / "mine" / next(iter(files))))
    assert "kernal replaces no function of ref" in outcome.error
    assert "kernel?" in outcome.error


def test_a_misspelt_function_is_noticed_beside_a_live_one_at_the_same_address(toy):
    add_variant(toy, {"a.S": in_a_section("kernel", 4) + in_a_section("twise", 8)})
    assert "twise replaces no function of ref" in built(toy)[1].error


def test_a_helper_in_another_file_is_no_misspelling(toy):
    caller = "int helper(void);\n" + in_c("helper()")
    add_variant(toy, {"a.c": caller, "b.S": in_assembly(9, "helper")})
    assert printed(toy) == "9 18 0"


def test_a_compiler_error_names_the_file_that_the_user_edits(toy):
    add_variant(toy, {"a.c": in_c("nothing")})
    assert f"{toy}/mine/a.c:2:" in built(toy)[1].error


def test_a_variant_has_its_own_namespace(toy):
    (toy / "ref/kernel.h").write_text("#define kernel pqv8_toy_ref_kernel\n" + HEADER.format(0))
    add_variant(toy, {"a.c": in_c(3)}, "ref-2")
    [[symbol]] = built(toy, "ref-2")[1].replaced.values()
    assert symbol.lstrip("_") == "pqv8_toy_ref_2_kernel"


@pytest.mark.parametrize(
    "heavy",
    [
        {"heavy.c": "static const char t[4000] = {1};\nint kernel(int i) { return t[i]; }"},
        {"heavy.S": in_assembly(1) + ".space 4000\n"},
        {"heavy.S": in_a_section("kernel", 4000)},
        {"heavy.S": in_a_section("kernel", 4000) + in_a_section("other", 8)},
    ],
    ids=["c", "assembly", "one-section", "own-section"],
)
def test_code_size_leaves_out_what_was_replaced(toy, heavy):
    (toy / "ref/kernel.c").write_text('#include "kernel.h"\n' + TWICE)
    for name, text in heavy.items():
        (toy / "ref" / name).write_text(text)
    add_variant(toy, {"a.c": in_c(3)})
    base, variant = (code_size(*built(toy, name)).text for name in ("ref", "mine"))
    assert base - variant == pytest.approx(4000, abs=32)
