"""The build for macOS, with zig's clang, headers and linker in place of Apple's. Nothing runs."""

import shlex
from dataclasses import replace

import pytest

from mupq.boards import Target, find_board
from mupq.build import HASHING, PLAIN, build, code_size, configure, skip_reason
from mupq.discover import find
from tests.hosts import tools
from tests.support.cores import KECCAK, each_core_build
from tests.support.toys import read_scheme, write_scheme

pytestmark = pytest.mark.system

# zig cc has its own spelling of -march, so it only links; its clang takes our flags as they are.
COMPILER = """\
#!/bin/sh
zig={zig}
case " $* " in
*" -lm "*)
    for word; do
        shift
        case $word in -march=* | -mtune=*) ;; *) set -- "$@" "$word" ;; esac
    done
    ZIG_GLOBAL_CACHE_DIR="$zig/cache" ZIG_LOCAL_CACHE_DIR="$zig/cache" \\
        exec "$zig/zig" cc -target aarch64-macos.13.0 "$@" ;;
esac
exec "$zig/zig" clang --target=arm64-apple-macos13 -nostdinc -isystem "$zig/lib/include" \\
    -isystem "$zig/lib/libc/include/any-darwin-any" -Wno-unused-command-line-argument "$@"
"""
CALLER = """\
int in_c(void), in_assembly(void);
__attribute__((constructor)) static void call(void) { in_c(), in_assembly(); }
"""
ARM64_EXECUTABLE = bytes.fromhex("cffaedfe 0c000001 00000000 02000000")
# One of each rank, since each has inline assembly of its own.
SNOVA = ["snova-24-5-16-4-ssk", "snova-25-8-16-3-esk", "snova-28-17-16-2-ssk"]


@pytest.fixture(scope="module")
def for_mac():
    zig = tools.from_pypi(tools.ZIG) / "ziglang"
    compiler = zig / "clang-for-macos"
    compiler.write_text(COMPILER.format(zig=shlex.quote(str(zig))))
    compiler.chmod(0o755)

    def configuration(board):
        target = Target(replace(find_board(board), operating_system="Darwin"), remote=True)
        return configure(target, cc=shlex.quote(str(compiler)))

    return configuration


def linked(configuration, implementations, linked_as=(PLAIN,)):
    outcomes = build(configuration, implementations, linked_as)
    assert [each.error for each in outcomes] == [""] * len(implementations)
    programs = [program for each in outcomes for program in each.programs.values()]
    assert {program.read_bytes()[:16] for program in programs} == {ARM64_EXECUTABLE}
    return outcomes


def test_the_harness_and_snova_link(for_mac):
    configuration = for_mac("apple-m1")
    assert "-mtune=apple-m1" in configuration.cflags
    implementations = find((), SNOVA, (), ["aarch64"]).implementations
    outcomes = linked(configuration, implementations, (PLAIN, HASHING))
    program = outcomes[0].program
    symbols = configuration.toolchain.symbols([program])[program]
    assert "_dlopen" in {each.name for each in symbols if each.undefined}  # for kperf
    for built in outcomes:
        size = code_size(configuration, built)
        assert (size.text > 10_000, size.data, size.bss) == (True, 0, 0)


@pytest.mark.exhaustive
def test_every_snova_and_a_scheme_of_each_standard_link(for_mac):
    names = ["snova", "ml-dsa-44", "falcon-512", "sphincs-shake-128f-simple", "ml-kem-768"]
    configuration = for_mac("apple-m1")
    chosen = find((), names).implementations
    linked(configuration, [i for i in chosen if not skip_reason(i, configuration.board)])


@each_core_build(sample=[("cortex-a55", KECCAK)])
def test_each_core_links_as_mach_o(for_mac, board, scheme):
    linked(for_mac(board), find((), [scheme], (), ["aarch64"]).implementations)


def test_the_assembly_without_extensions_links_too(for_mac, toy_tree):
    linked(for_mac("armv8-a"), read_scheme(write_scheme(toy_tree, "toy")).implementations)


def test_code_size_counts_each_kind_of_section(for_mac, toy_tree):
    tables = "const char table[1000] = {1};\nchar data[200] = {1};\nchar zeros[30];\n"
    toy = write_scheme(toy_tree, "toy", {"ref": {}, "tables": {"tables.c": tables}})
    configuration = for_mac("apple-m1")
    outcomes = linked(configuration, read_scheme(toy).implementations)
    plain, more = (code_size(configuration, built) for built in outcomes)
    assert (more.text - plain.text, more.data, more.bss) == (1000, 200, 30)


def test_code_size_counts_sections_with_names_of_their_own(for_mac, toy_tree):
    sections = (
        ".section __TEXT,__fast,regular,pure_instructions\n.zero 4000\n"
        ".section __DATA_CONST,__tables\n.zero 400\n.section __DATA,__state\n.zero 40\n"
        ".zerofill __DATA,__room,_room,4\n.section __OWN,__more\n.zero 16\n"
        ".section __DWARF,__debug_str,regular,debug\n.zero 40000\n"
    )
    toy = write_scheme(toy_tree, "toy", {"ref": {}, "placed": {"placed.S": sections}})
    configuration = for_mac("apple-m1")
    outcomes = linked(configuration, read_scheme(toy).implementations)
    plain, more = (code_size(configuration, built) for built in outcomes)
    assert (more.text - plain.text, more.data, more.bss) == (4400, 40 + 4 + 16, 0)


def test_a_variant_replaces_c_and_assembly(for_mac, toy_tree):
    def assembly(name, length):
        return f".text\n.globl _{name}\n_{name}:\n.rept {length - 1}\nnop\n.endr\nret\n"

    base = {"c.c": "int in_c(void) { return 1; }\n", "s.S": assembly("in_assembly", 50)}
    toy = write_scheme(toy_tree, "toy", {"ref": base | {"caller.c": CALLER}})
    (toy / "mine").mkdir()
    (toy / "mine/IMPL.yml").write_text("extends: ref\n")
    (toy / "mine/new.S").write_text(assembly("in_c", 12) + assembly("in_assembly", 5))
    configuration = for_mac("apple-m1")
    ref, mine = linked(configuration, read_scheme(toy).implementations)
    assert sorted(mine.replaced.values()) == [("_in_assembly",), ("_in_c",)]
    growth = code_size(configuration, mine).text - code_size(configuration, ref).text
    assert growth == 4 * ((12 - 2) + (5 - 50))

    program = mine.program
    symbols = configuration.toolchain.symbols([program])[program]
    at = {each.name: each.address for each in symbols}
    assert at["_in_assembly"] - at["_in_c"] == 4 * 12  # both are the variant's
