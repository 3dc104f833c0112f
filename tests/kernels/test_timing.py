"""bench --kernels: what is counted, what is compared, and which file is taken."""

import shutil
from pathlib import Path

import pytest

from mupq import store
from mupq.discover import find
from mupq.run.kernels import compared
from tests.support import needs
from tests.support.boards import configuration_for
from tests.support.toys import SIGN, write_scheme

PLATFORM = "armv8-a+crypto"
FIXTURES = Path(__file__).parents[1] / "variants/fixtures"

HEADER = "#include <stdint.h>\nvoid twice(uint8_t *x);\nvoid half(uint8_t *x);\n"
TWICE = """\
#include "kernels.h"
void twice(uint8_t *x) {
    for (int i = 0; i < 16; i++) x[i] = (uint8_t)(%s);
}
"""
RIGHT = TWICE % "2 * x[i]"
HALF = '#include "kernels.h"\nvoid half(uint8_t *x) { x[0] /= 2; }\n'
PROBES = """\
#include "kernels.h"
#include "pqv8_probe.h"
static uint8_t x[16];
static void doubling(void) {
    pqv8_probe_secret(x, sizeof x);
    PQV8_PROBE_TIME(x, twice(x));
#ifdef MASK
    for (int i = 0; i < 16; i++) x[i] &= MASK;
#endif
    pqv8_probe_output(x, sizeof x);
}
static void unnamed(void) {
    pqv8_probe_secret(x, sizeof x);
    PQV8_PROBE_TIME_ONCE(x, half(x));
}
#ifdef EXTRA
#define FIRST {"an extra", doubling},
#else
#define FIRST
#endif
PQV8_PROBES(FIRST PQV8_PROBE(doubling), PQV8_PROBE(unnamed));
"""
FILES = {"kernels.h": HEADER, "twice.c": RIGHT, "half.c": HALF}
OWN = {"IMPL.yml": "kernels: probes.c\n", "probes.c": PROBES}


def write_variant(scheme, name, code, base="ref", manifest=""):
    (scheme / name).mkdir()
    (scheme / name / "IMPL.yml").write_text(f"extends: {base}\n{manifest}")
    (scheme / name / f"{name}.c").write_text(code)


@pytest.fixture
def toy(toy_tree):
    return write_scheme(toy_tree, "toy", {"ref": FILES | OWN})


@pytest.fixture
def bench(cli, toy_tree, tmp_path):
    """Runs bench, and returns the outcome and the run."""

    def run(*options, platform="native", counter="clock"):
        results = tmp_path / "runs"
        chosen = ("--schemes-from", toy_tree, "-p", platform, "--counter", counter)
        outcome = cli("bench", *chosen, "--results", results, "-i", 2, *options)
        newest = store.newest_first(results) if results.exists() else []
        return outcome, store.load(newest[0]) if newest else None

    return run


def by_name(outcomes):
    return {each.implementation: each for each in outcomes}


def test_each_kernel_is_compared_with_its_base(bench, toy):
    write_variant(toy, "right", TWICE % "x[i] + x[i]", manifest="defines: [EXTRA]\n")
    write_variant(toy, "further", HALF, base="right")
    write_variant(toy, "wrong", TWICE % "2 * x[i] + 1")
    write_variant(toy, "heir", HALF, base="wrong")
    write_variant(toy, "rare", TWICE % "2 * x[i] + (i == 3 && x[i] == 0x42)")
    write_variant(toy, "extreme", TWICE % "2 * x[i] + (i > 12 && (x[13] & x[14] & x[15]) == 255)")
    write_variant(toy, "crashing", TWICE % "*(volatile uint8_t *)(uintptr_t)x[i]")
    write_scheme(toy.parent, "toy", {"ref": {}, "sibling": FILES, "bare": {}})
    (toy / "sibling/IMPL.yml").write_text("kernels: ../ref/probes.c\n")

    outcome, run = bench("--kernels", "toy")
    results, failures = by_name(run.results), by_name(run.failures)
    assert outcome.status == 1
    assert {name: each.kernel_checks for name, each in results.items()} == {
        "ref": {},
        "right": {"doubling": "ref"},
        "further": {"an_extra": "right", "doubling": "right"},
        "sibling": {"doubling": "ref"},
    }
    differs = "the kernel doubling differs from that of ref"
    assert failures["wrong"].message == f"{differs} when its secret input is all zeros"
    assert failures["heir"].message == failures["wrong"].message
    assert failures["extreme"].message == f"{differs} when its secret input is all ones"
    assert failures["rare"].message.startswith(f"{differs} on a random input")
    assert "crashed with SIGSEGV in doubling" in failures["crashing"].message
    assert [(each.implementation, each.reason) for each in run.skipped] == [
        ("bare", "has no file of kernels")
    ]
    right = results["right"]
    assert (right.kind, right.sizes, right.stack, right.code_size) == ("kernels", {}, {}, None)
    assert list(right.speed) == ["an_extra", "doubling", "unnamed"] and not right.with_set_up
    assert right.repetitions["unnamed"] == 1


def test_a_base_that_was_not_chosen_is_built_with_the_same_file(bench, toy, tmp_path):
    write_variant(toy, "congruent", TWICE % "2 * x[i] + 128")
    outcome, run = bench("toy", "--impl", "congruent", "--kernels")
    assert outcome.status == 1 and "toy/ref runs too, for comparison" in outcome.stderr
    assert not run.results and "kernel doubling differs" in run.failures[0].message

    shutil.rmtree(tmp_path / "runs")
    file = tmp_path / "normalising.c"
    file.write_text(f"#define MASK 127\n{PROBES}")
    command = ("toy", "--impl", "congruent", "--kernels", file)
    outcome, run = bench(*command)
    assert outcome.status == 0, outcome.stderr
    assert [each.kernel_checks for each in run.results] == [{"doubling": "ref"}]

    outcome, run = bench("toy/ref", "--kernels", file, "--resume")
    assert [each.implementation for each in run.results] == ["congruent", "ref"]
    file.write_text(f"#define MASK 63\n{PROBES}")
    outcome, _ = bench(*command, "--resume")
    assert outcome.status == 1 and "cannot resume" in outcome.stderr


def test_a_wrong_base_is_no_reference_even_if_it_was_not_chosen(bench, toy):
    write_variant(toy, "wrong", TWICE % "2 * x[i] + 1")
    write_variant(toy, "heir", HALF, base="wrong")
    outcome, run = bench("toy", "--impl", "heir", "--kernels")
    assert outcome.status == 1 and "differs from that of ref" in run.failures[0].message


def test_a_base_that_the_file_does_not_suit_leaves_the_kernels_unchecked(bench, toy):
    write_variant(toy, "mine", RIGHT, manifest="kernels: own.c\ndefines: [MINE]\n")
    (toy / "mine/own.c").write_text(f"#ifndef MINE\n#error not mine\n#endif\n{PROBES}")
    outcome, run = bench("toy/mine", "--kernels")
    assert outcome.status == 0 and run.results[0].kernel_checks == {}
    assert any("No kernel was compared with toy/ref" in each for each in run.warnings)


def test_the_whole_scheme_is_checked_too(bench, toy):
    (toy / "ref/sign.c").write_text(SIGN.replace("CRYPTO_BYTES) != 0", "0) != 0"))
    outcome, run = bench("toy", "--kernels")
    assert outcome.status == 1 and not run.results and run.failures[0].stage == "check"


def test_a_probe_times_one_statement(bench, toy):
    (toy / "ref/probes.c").write_text(
        PROBES.replace("half(x));", "half(x)); PQV8_PROBE_TIME(x, half(x));")
    )
    _, run = bench("toy", "--kernels")
    assert "the probe unnamed times more than one statement" in run.failures[0].message


def test_only_the_inputs_that_both_had_time_for_are_compared():
    own = {"k": {1: "a", 16: "b", 32: "c"}}
    assert compared(own, [("ref", {"k": {1: "a", 16: "b"}})]) == ({"k": "ref"}, [])
    assert compared(own, [("ref", {"k": {1: "a", 16: "b", 32: "x", 64: "y"}})])[1]
    # One that names an output on fewer inputs differs.
    assert compared(own, [("ref", {"k": {16: "b", 32: "c"}})])[1]
    assert compared(own, [("ref", {"other": {1: "a"}})]) == ({}, [])


# `chain` is 100 multiplications that each wait for the last, as do those of the next call, a load
# and a store, and the return. The probes' set-up is far dearer.
CHAIN = """\
.text
.globl chain
chain:
    ldr x1, [x0]
    .rept 100
    mul x1, x1, x1
    .endr
    str x1, [x0]
    ret
.globl nothing
nothing:
    ret
"""
COUNTED = """\
#include <stdint.h>
#include "pqv8_probe.h"
void chain(uint64_t *x), nothing(void);
uint64_t cube(uint64_t x);
static uint64_t x[1000];
static inline uint64_t inline_cube(uint64_t y) { return y * y * y; }
static void empty(void) { PQV8_PROBE_TIME(x, (void)0); }
static void call(void) { PQV8_PROBE_TIME(x, nothing()); }
static void marked(void) {
    pqv8_probe_secret(x, sizeof x);
    for (int i = 0; i < 1000; i++) x[i] |= 1;
    PQV8_PROBE_TIME(x, chain(x));
    pqv8_probe_output(x, sizeof x);
}
static void unmarked(void) {
    pqv8_probe_secret(x, sizeof x);
    chain(x);
    pqv8_probe_public(x, sizeof x);
    chain(x);
    pqv8_probe_keep(x);
}
static void unused(void) { PQV8_PROBE_TIME(x, cube(3)); }
static void inlined(void) {
    uint64_t in, out;
    pqv8_probe_secret(&in, sizeof in);
    PQV8_PROBE_TIME(&out, out = inline_cube(in));
    pqv8_probe_output(&out, sizeof out);
}
static void consuming(void) {
    x[1] = 1;
    PQV8_PROBE_TIME(x, if (x[1]) { chain(x); x[1] = 0; });
}
static void filling(void) { PQV8_PROBE_TIME(x, pqv8_probe_secret(x, 8)); }
PQV8_PROBES(PQV8_PROBE(empty), PQV8_PROBE(call), PQV8_PROBE(marked), PQV8_PROBE(unmarked),
            PQV8_PROBE(unused), PQV8_PROBE(inlined), PQV8_PROBE(consuming), PQV8_PROBE(filling));
"""
CUBE = "#include <stdint.h>\nuint64_t cube(uint64_t x) { return x * x * x; }\n"


@pytest.fixture
def counted(bench, toy_tree):
    """Times the probes of COUNTED under QEMU, and returns the result."""
    needs.qemu_plugins()
    files = {"chain.S": CHAIN, "cube.c": CUBE} | OWN | {"probes.c": COUNTED}
    write_scheme(toy_tree, "toy", {"ref": files})

    def run(*options, **where):
        outcome, stored = bench("toy", "--kernels", *options, **where)
        assert outcome.status == 0, outcome.stderr
        return stored.results[0]

    return run


@pytest.mark.system
@pytest.mark.parametrize(
    "options",
    [
        "--cc gcc",
        "--cc gcc -l",
        "--cc clang",
        *(
            pytest.param(each, marks=pytest.mark.exhaustive)
            for each in ("--cc clang -l", "--cc gcc -o size", "--cc clang -o size")
        ),
    ],
)
def test_an_exact_counter_counts_the_statement_alone(counted, options):
    configuration_for(PLATFORM, cc=options.split()[1])
    result = counted(*options.split(), platform=PLATFORM, counter="qemu")
    assert set(result.repetitions.values()) == {1}
    assert result.with_set_up == ("unmarked", "filling")
    cost = {name: value for name, (value, same) in result.speed.items() if value == same}
    # A call is BL and RET, and each argument one more instruction.
    assert (cost["empty"], cost["call"], cost["marked"], cost["unused"]) == (0, 2, 105, 5)
    assert cost["inlined"] == 4  # a load, two multiplications and a store
    assert 2 * 105 <= cost["unmarked"] <= 2 * 105 + 20


@pytest.mark.system
def test_the_model_repeats_short_kernels(counted):
    configuration_for("cortex-a55")
    result = counted(platform="cortex-a55", counter="model")
    assert result.repetitions["marked"] > 16 and result.instructions["marked"] == (105, 105)
    assert all(400 <= each <= 520 for each in result.speed["marked"])  # 4 or 5 cycles for a MUL
    assert result.speed["empty"] == (0, 0)
    assert result.instructions["unused"] == (5, 5) and min(result.instructions["inlined"]) >= 4
    # Its repetitions would find nothing left to do.
    assert result.repetitions["consuming"] == 1 and min(result.instructions["consuming"]) > 105


@pytest.mark.system
@pytest.mark.parametrize(
    ("probes", "variant", "kernels"),
    [
        ("probes.c", "start-aarch64", ("solve",)),
        ("names.c", "names-aarch64", ("make_tables", "transpose")),
    ],
)
def test_released_probes_are_timed_and_marked(cli, tmp_path, probes, variant, kernels):
    configuration_for(PLATFORM)
    chosen = (f"snova-24-5-16-4-ssk/{variant}", "--schemes-from", FIXTURES, "-p", PLATFORM)
    file = FIXTURES / "probes" / probes
    outcome = cli("bench", *chosen, "--kernels", file, "-i", 1, "--results", tmp_path)
    assert outcome.status == 0, outcome.stderr
    [result] = store.load(store.newest_first(tmp_path)[0]).results
    assert tuple(result.speed) == result.with_set_up == kernels and not result.kernel_checks
    assert min(map(min, result.speed.values())) > 20


@pytest.mark.system
@pytest.mark.parametrize(
    ("scheme", "base", "faster"),
    [
        ("symmetric", "portable", "sha256_4096"),
        ("kyber768", "clean", "ntt"),
        ("saber", "clean", "MatrixVectorMul"),
        *(
            pytest.param(scheme, "clean", kernel, marks=pytest.mark.exhaustive)
            for scheme, kernel in [("ml-kem-512", "ntt"), ("rainbowI-classic", "gfmat_prod")]
        ),
    ],
)
def test_the_files_that_come_with_pqv8(cli, tmp_path, scheme, base, faster):
    configuration_for(PLATFORM)
    options = ("-p", PLATFORM, "-i", 1, "--budget", 0.01, "--results", tmp_path)
    outcome = cli("bench", "--kernels", scheme, *options)
    assert outcome.status == 0, outcome.stderr
    plain, tuned = store.load(store.newest_first(tmp_path)[0]).results
    assert tuned.kernel_checks == dict.fromkeys(plain.speed, base) and not tuned.with_set_up
    assert 3 * tuned.speed[faster][0] < plain.speed[faster][0]


def test_an_own_file_is_inherited_and_is_no_source(toy):
    write_variant(toy, "mine", RIGHT)
    found = find([toy.parent], ["toy"]).implementations
    assert [each.kernels for each in found] == [toy / "ref/probes.c"] * 2
    assert not any(each.kernels in each.files for each in found)


def test_an_own_file_is_not_exported(cli, toy, tmp_path):
    outcome = cli("export", "toy", tmp_path / "out", "--schemes-from", toy.parent)
    assert outcome.status == 0, outcome.stderr
    names = {file.name for file in (tmp_path / "out").rglob("*")}
    assert "twice.c" in names and not names & {"probes.c", "pqv8_probe.h"}


def test_symmetric_is_chosen_only_by_name(toy_tree):
    def labels(*trees_and_names):
        return [each.label for each in find(*trees_and_names, fetch=False).implementations]

    assert labels([], ["Symmetric/tuned"]) == ["symmetric/tuned"]
    assert not any(each.startswith("symmetric") for each in labels([], ["s[ny]*"]))
    write_scheme(toy_tree, "symmetric")
    assert labels([toy_tree], ["symmetric"]) == ["symmetric/ref"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("bench toy --kernels absent.c", "--kernels must name a C file, and absent.c is none"),
        ("bench --kernels yot", "no scheme or group matches 'yot'"),
        ("bench toy --kernels", "toy/ref has no file of kernels"),
        ("test --ct --kernels toy", "toy/ref has no file of kernels"),
        ("bench toy --kernels --nospeed", "--nospeed leaves nothing"),
        ("bench toy --kernels --mlen 7", "--kernels excludes --mlen"),
        ("bench symmetric", "has only kernels, for bench --kernels"),
        ("new symmetric mine", "has only kernels, for bench --kernels"),
        ("export symmetric out", "has only kernels, for bench --kernels"),
        ("test symmetric", "has only kernels, for bench --kernels"),
        ("bench symmetric --kernels --symmetric pqclean", "--symmetric pqclean would replace"),
    ],
)
def test_wrong_usage(cli, toy_tree, command, message):
    write_scheme(toy_tree, "toy")
    outcome = cli(*command.split(), "--schemes-from", toy_tree)
    assert outcome.status == 2 and message in outcome.stderr


def test_a_manifest_that_names_no_file(toy):
    (toy / "ref/probes.c").unlink()
    [failure] = find([toy.parent], ["toy"]).failures
    assert "names probes.c, but" in failure.message


# Its signature is a byte shorter whenever the key is odd.
SHORT = (
    SIGN.replace("CRYPTO_BYTES", "(32u - (KEY[0] & 1))")
    .replace("static void tag", "#define KEY key\nstatic void tag")
    .replace("int crypto_sign(", "#undef KEY\n#define KEY sk\nint crypto_sign(")
    .replace("int crypto_sign_open(", "#undef KEY\n#define KEY pk\nint crypto_sign_open(")
)


def test_signatures_of_varying_length_are_stored(bench, toy_tree):
    write_scheme(toy_tree, "toy", {"ref": {}, "short": {"sign.c": SHORT}})
    _, run = bench("toy", "-i", 12, "--nostack", "--nohashing", "--nosize")
    fixed, short = run.results
    assert fixed.signature_lengths == ()
    assert len(short.signature_lengths) == 12 and set(short.signature_lengths) == {31, 32}
