"""Trees with subdirectories, C++, and an implementation's own compiler, flags and libraries."""

import csv
import io
import re

import pytest

from mupq import store
from mupq.build import build
from mupq.discover import find
from tests.support import needs
from tests.support.boards import configuration_for, output_of
from tests.support.shares import trusting_shares
from tests.support.toys import API, SIGN, write_scheme
from tests.support.trees import manifest, write_files

# Each part of the tree leaves a word in the program.
TREE = {
    "include/api.h": API,
    "src/sign.c": SIGN.replace('"fips202.h"', '"hash/fips202.h"'),
    "src/hash/fips202.h": "#include <stdint.h>\nvoid shake256(void *, size_t, ...);",
    "src/hash/fips202.c": '#include "api.h"\n#include "fips202.h"\nchar hash[] = "<own-hash>";\n'
    "void shake256(void *o, size_t n, ...) { (void)o, (void)n; }",
    "src/top.h": '#pragma once\n#define TOP "<top>"\n',
    "src/a/part.c": '#include "../top.h"\n#include "mul.h"\n#include "inner/x.c"\n'
    'char a[] = TOP MUL X;\nconst char *name(void) { return "<name>"; }',
    "src/a/inner/x.c": '#define X "<x>"\n',
    "src/b/part.c": '#include CONFIG\nchar b[] = "<b>" SETTING;',
    "src/b/data.S": '#include "../words.h"\n.data\n.ascii WORD\n.incbin "word.bin"\n'
    '#ifdef __ELF__\n.section .note.GNU-stack,"",%progbits\n#endif\n',
    "src/b/word.bin": "<bin>",
    "src/words.h": '#define WORD "<asm>"\n',
    "src/set/config.h": '#define SETTING "<config>"\n',
    "src/neon/mul.h": '#define MUL "<neon>"\n',
    "src/generic/mul.h": '#define MUL "<generic>"\n',
}
BASE = """root: ../../../up
sources: [src/*.c, src/hash/fips202.c, src/*/part.c, src/b/*.S]
include: [src/neon, src/generic, include]
defines: CONFIG="set/config.h"
"""
WORDS = {"own-hash", "top", "neon", "x", "name", "b", "config", "asm", "bin"}
# A variant's manifest and files, the words that it loses, and those that it gains.
VARIANTS = {
    "same": ("", {}, "", ""),
    "header": ("", {"top.h": '#pragma once\n#define TOP "<new>"\n'}, "top", "new"),
    "assembly": ("", {"words.h": '#define WORD "<new>"\n'}, "asm", "new"),
    "included": ("", {"x.c": '#define X "<new>"\n#ifndef TOP\n#error\n#endif\n'}, "x", "new"),
    "namesake": (
        "sources: b",
        {"b/part.c": '#include "../top.h"\nchar b[] = TOP;'},
        "b config",
        "",
    ),
    "wrapping": (
        "sources: b",
        {"b/part.c": '#include "../../../../up/src/b/part.c"\nchar more[] = "<new>";'},
        "",
        "new",
    ),
    "beside": (
        "",
        {"top.h": '#include "a/inner/x.c"\n', "a/inner/x.c": '#define TOP "<new>"\n'},
        "top",
        "new",
    ),
    "ahead": ("include: h", {"h/top.h": '#define TOP "<new>"\n'}, "top", "new"),
    "function": ("", {"f.c": 'const char *name(void) { return "<new>"; }'}, "", "new"),
    "unshadowed": ("exclude: src/neon/mul.h", {}, "neon", "generic"),
    "common": ("exclude: [fips202.c, fips202.h]", {}, "own-hash", ""),
}


def built_by_name(tree, platform="native", **options):
    catalog = find([tree])
    assert catalog.failures == ()
    outcomes = build(configuration_for(platform, **options), catalog.implementations)
    return {built.implementation.name: built for built in outcomes}


def words_in(built):
    assert built.error == ""
    found = {word.decode() for word in re.findall(rb"<([a-z-]+)>", built.program.read_bytes())}
    return found & {*WORDS, "new", "generic"}


def test_a_tree_and_its_variants_compile_the_right_files(toy_tree):
    up = write_files(toy_tree / "up", TREE)
    tree = manifest(toy_tree, "ref", BASE)
    for name, (text, files, _, _) in VARIANTS.items():
        manifest(toy_tree, name, f"extends: ref\n{text}", files)
    built = built_by_name(tree)
    assert words_in(built["ref"]) == WORDS
    for name, (_, _, lost, gained) in VARIANTS.items():
        assert words_in(built[name]) == WORDS - set(lost.split()) | set(gained.split()), name
    assert built["function"].replaced == {up / "src/a/part.c": ("name",)}

    # No manifest lists this file, and a variant compiles only its copy.
    write_files(up, {"src/a/inner/x.c": '#define X "<new>"\n'})
    [again] = build(configuration_for("native"), [built["same"].implementation])
    assert "new" in words_in(again) and again.digest != built["same"].digest


CPP = """#include <stdexcept>
#include <vector>
#include "size.hpp"
extern "C" {
#include "aes.h"
}
static std::vector<int> table(SIZE, 7);
char *volatile seen;
extern "C" int is_ready(void) {
    std::vector<char> bytes(1000);
    seen = bytes.data();
    try { bytes.at(table.size() * 1000); } catch (const std::exception &) {
        return table.at(1) == 7;
    }
    return 0;
}
"""
CALLER = "int is_ready(void);\n" + SIGN.replace("if (randombytes", "if (!is_ready() || randombytes")
MIXED = {"sign.c": CALLER, "table.cc": CPP, "size.hpp": "#define SIZE 3\n"}


def bench(cli, tree, *argv):
    outcome = cli("bench", "--schemes-from", tree, "--results", tree / "runs", "-i", 1, *argv)
    run = store.load(store.newest(tree / "runs"))
    return outcome, {each.implementation: each for each in (*run.results, *run.failures)}


@pytest.mark.parametrize(
    "options",
    [
        ("-p", "native"),
        ("-p", "armv8-a+crypto"),
        pytest.param(("-p", "native", "--cc", "clang"), marks=pytest.mark.exhaustive),
        pytest.param(("-p", "armv8-a+crypto", "--cc", "clang"), marks=pytest.mark.exhaustive),
        pytest.param(("-p", "armv8-a+crypto", "--lto"), marks=pytest.mark.exhaustive),
    ],
)
def test_cpp_runs_with_its_constructors_and_its_heap_is_counted(cli, toy_tree, options):
    needs.linux()
    configuration_for(options[1])
    write_scheme(toy_tree, "toy", {"ref": MIXED | {"IMPL.yml": "cflags: -std=c++14 -std=c11"}})
    outcome, results = bench(cli, toy_tree, "--nohashing", *options)
    assert outcome.status == 0, outcome.stderr
    assert results["ref"].heap["keypair"] >= 1000
    assert "constructor" in {flag.cause for flag in results["ref"].flags}


def test_stray_cpp_is_left_out(toy_tree):
    strays = {"bench.cpp": "#include <absent>\nint main() { }", "wrapper.cpp": "#include <absent>"}
    write_scheme(toy_tree, "toy", {"ref": strays, "broken": strays | {"sign.c": "no C"}})
    built = built_by_name(toy_tree)
    assert not built["ref"].error and "built without wrapper.cpp, since" in built["ref"].warning
    assert "sign.c" in built["broken"].error and "absent" not in built["broken"].error


def test_what_cannot_be_built_its_own_way_fails_alone(toy_tree):
    without_cpp = toy_tree / "gcc"
    real = configuration_for("armv8-a+crypto").toolchain.cc[0]
    without_cpp.write_text(
        f'#!/bin/sh\ncase "$*" in *c++*) echo no cc1plus >&2; exit 1;; --version) echo other;;\n'
        f'*) exec {real} "$@";; esac\n'
    )
    without_cpp.chmod(0o755)
    cases = {
        "cc: no-such-cc": "no-such-cc was not found",
        "cflags: -fno-such-flag": "refuses the flags",
        "cflags: -march=armv8.2-a+sha3": "switch on sha3 and sha512, which armv8-a+crypto lacks",
        "libraries: nosuchlibrary": "Install libnosuchlibrary.a",
        "cc: ../../gcc\nsources: x.cpp": "it has C++, which",
    }
    impls = {f"i{n}": {"IMPL.yml": text, "x.cpp": ""} for n, text in enumerate(cases)}
    write_scheme(toy_tree, "toy", {"ref": {}, **impls})
    built = built_by_name(toy_tree, "armv8-a+crypto")
    assert not built["ref"].error
    for name, complaint in zip(impls, cases.values(), strict=True):
        assert complaint in built[name].error
    assert "install" in built["i4"].error


MIX = """static void mix(uint8_t *out, size_t size, const uint8_t *in, size_t in_size) {
    uint64_t sum = 1;
    while (in_size--) sum = (sum ^ *in++) * 0x100000001b3;
    for (size_t i = 0; i < size; i++) out[i] = (uint8_t)(sum >> i % 8 * 8);
}"""


def archive(directory, name, source):
    write_files(directory, {f"{name}.c": source, "idle.c": "char idle[50000] = {1};"})
    output_of(["cc", "-fPIC", "-c", f"{name}.c", "idle.c"], directory)
    output_of(["ar", "rcs", f"lib{name}.a", f"{name}.o", "idle.o"], directory)


@pytest.fixture
def unlike(toy_tree):
    """A scheme whose implementations work only if each is built as it asks."""
    needs.tool("clang")
    archive(toy_tree / "lib", "big", "const char t[9000] = {1};\nint is_ready(void) { return *t; }")
    archive(toy_tree / "lib", "hash", "int sha256_block(void) { return 1; }")
    only = "#if !({})\n#error\n#endif\n".format
    impls = {
        "ref": {"x.c": only("!defined __OPTIMIZE_SIZE__")},
        "alike": {"IMPL.yml": "cc: gcc\ncflags: -O3 -Wall -DX", "x.c": only("X")},
        "small": {"IMPL.yml": "cflags: -Os", "x.c": only("__OPTIMIZE_SIZE__")},
        "clang": {"IMPL.yml": "cc: clang", "x.c": only("__clang__")},
        "big": {"IMPL.yml": "libraries: big\ncflags: -L../../lib", "sign.c": CALLER},
        "hash": {
            "IMPL.yml": "libraries: ../../lib/libhash.a",
            "sign.c": CALLER.replace("is_ready", "sha256_block"),
        },
        "covert": {"sign.c": SIGN.replace('#include "fips202.h"', MIX).replace("shake256", "mix")},
    }
    write_scheme(toy_tree, "toy", impls)
    return toy_tree


@trusting_shares
def test_a_row_that_was_built_otherwise_says_so_everywhere(cli, unlike):
    needs.linux()
    outcome, results = bench(cli, unlike, "-p", "native", "--nostack", "--full")
    assert outcome.status == 0, outcome.stderr
    marked = {"small", "clang", "big", "hash"}
    assert {name for name, each in results.items() if each.is_built_otherwise} == marked
    assert 9000 <= results["big"].code_size.total - results["ref"].code_size.total < 10000
    assert results["big"].hashing and not results["hash"].hashing
    assert results["hash"].own_symmetric == ("libhash.a",)
    assert (results["covert"].symmetric, results["covert"].hashing) == ("none", {})
    [fastest] = re.findall(r"- Hashing and AES: the fastest code[^(]*\(([^)]*)\)\.", outcome.stdout)
    assert set(fastest.split(", ")) == {"ref", "alike", "small", "clang", "big"}

    run = store.newest(unlike / "runs")
    legend = "Built otherwise than the rest: with -Os, without -O3 (toy/small)."
    for form in ("md", "latex", "html"):
        text = re.sub(r"[\\{}]", "", cli("report", run, "--format", form).stdout)
        # A plot marks the scheme's name if such a row happens to be its fastest.
        assert set(re.findall(r"(\w+) \(\*\) *[|&<]", text)) - {"toy"} == marked and legend in text
        assert "Code size includes what is linked from libbig.a, libhash.a." in text
    for form in ("md", "csv"):
        assert legend in cli("report", form, run).stdout
    rows = csv.DictReader(io.StringIO(cli("report", run, "--format", "csv").stdout))
    cells = {row["implementation"]: row for row in rows}
    assert {name for name, row in cells.items() if row["built_otherwise"]} == marked
    assert "clang" in cells["clang"]["compiler"] and "-Os" in cells["small"]["flags"]
    compared = cli("compare", "ref", "small", "--results", unlike / "runs").stdout
    assert "were not built alike" in compared and "in B: with -Os" in compared

    archive(unlike / "lib", "big", "int is_ready(void) { return 1; }")
    resumed, _ = bench(cli, unlike, "-p", "native", "--nostack", "--resume")
    assert "the sources of toy/big have changed" in resumed.stderr
    assert "toy/clang have changed" not in resumed.stderr


@pytest.mark.exhaustive
def test_another_compiler_goes_without_lto(cli, unlike):
    outcome, results = bench(cli, unlike, "-p", "native", "--lto")
    assert outcome.status == 0, outcome.stderr
    assert (results["clang"].toolchain.lto, results["small"].toolchain.lto) == (False, True)
    assert "without -flto" in outcome.stdout


@pytest.mark.exhaustive
def test_no_flag_of_its_own_escapes_the_sanitizers(cli, toy_tree):
    overflow = SIGN.replace(
        "memcpy(pk, sk, 16);", "for (volatile int i = 0; i < 17; i++) pk[i] = 0;"
    )
    files = {"sign.c": overflow, "IMPL.yml": "cc: clang\ncflags: -fno-sanitize=all"}
    archive(toy_tree / "lib", "x", "int is_ready(void) { return 1; }")
    linked = {"sign.c": CALLER, "IMPL.yml": "libraries: ../../lib/libx.a"}
    write_scheme(toy_tree, "toy", {"ref": MIXED, "faulty": files, "linked": linked})
    outcome = cli("test", "--schemes-from", toy_tree, "--sanitize", "-p", "native")
    assert re.search(r"pass.* toy/ref", outcome.stdout, re.I), outcome.stdout + outcome.stderr
    assert re.search(r"AddressSanitizer: .*WRITE.*faulty/sign.c", outcome.stdout)
    assert "do not check the code that toy/linked takes from libx.a" in outcome.stderr
