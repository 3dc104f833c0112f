"""SNOVA is constant-time: a sample, and then all of it."""

import re
import shutil
from pathlib import Path

import pytest

from crypto_sign.snova.generate.table import read_parameter_sets
from mupq import paths
from tests.support import needs
from tests.support.boards import TIERS

SOLVER = Path(__file__).with_name("solver.c")
SMALL = "snova-24-5-16-4-esk"
# One of each round and rank, with both kinds of key and both streams among them.
ROUNDS_AND_RANKS = (
    "snova-28-17-16-2-esk",
    "snova-25-8-16-3-ssk",
    "snova-24-5-16-4-esk",
    "snova-r2-37-17-16-2-ssk",
    "snova-r2-25-8-16-3-esk",
    "snova-r2-24-5-16-4-shake-ssk",
    "snova-r2-24-5-16-5-esk",
    "snova-r3-i-k-aes",
    "snova-r3-v-s",
)


@pytest.fixture(autouse=True)
def _needs_plugins():
    needs.qemu_plugins()


def expect_passes(outcome, *expected):
    passes = re.findall(r"^pass  \S+/(\S+)  (\w+)", outcome.stdout, re.M)
    assert outcome.status == 0, outcome.stdout + outcome.stderr
    assert set(passes) >= set(expected), outcome.stdout


def check_scheme(cli, scheme, *words):
    needs.valgrind()
    outcome = cli("test", "--ct", scheme, "--impl", "ref,aarch64", *words)
    expect_passes(outcome, ("ref", "trace"), ("ref", "valgrind"), ("aarch64", "trace"))


@pytest.mark.parametrize("scheme", [SMALL, "snova-r3-i-s"])
def test_a_sample(cli, scheme):
    check_scheme(cli, scheme, "--secrets", 4)


def test_the_solver_on_singular_and_sparse_systems(cli):
    check_scheme(cli, SMALL, "--kernels", SOLVER, "--secrets", 8)


def trace_planted_solver(cli, tree, place, leak, *words):
    variant = tree / SMALL / "shortcut"
    variant.mkdir(parents=True)
    (variant / "IMPL.yml").write_text("extends: ref\n")
    solver = Path(shutil.copy(paths.data_root() / "crypto_sign/snova/ref/solve.c", variant))
    assert place in solver.read_text()
    solver.write_text(solver.read_text().replace(place, place + leak))

    choice = ("--schemes-from", tree, "--impl", "shortcut", "--method", "trace")
    outcome = cli("test", "--ct", SMALL, *choice, "--secrets", 4, *words)
    assert outcome.status == 1
    return outcome.stdout


def test_the_secrets_reach_zero_pivots(cli, toy_tree):
    place = "gf16 *pivot_row = &matrix[p * columns];"
    leak = 'if (pivot_row[p] == 0) { __asm__ volatile("nop"); }'
    said = trace_planted_solver(cli, toy_tree, place, leak)
    assert "sign: a branch depends on the secret, at eliminate+" in said


def test_the_probe_catches_a_solver_that_gives_up_early(cli, toy_tree):
    place = "singular |= gf16_zero_mask(pivot_row[p]);"
    leak = "if (singular) { return singular; }"
    said = trace_planted_solver(cli, toy_tree, place, leak, "--kernels", SOLVER)
    assert "solve: a branch depends on the secret, at eliminate+" in said


@pytest.mark.exhaustive
@pytest.mark.parametrize("scheme", [each.name for each in read_parameter_sets()])
def test_every_scheme(cli, scheme):
    check_scheme(cli, scheme)
    check_scheme(cli, scheme, "--kernels", SOLVER, "--secrets", 4)


@pytest.mark.exhaustive
@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize("level", ["-O2", "-O3", "-Os"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("implementation", ["aarch64", "ref"])
def test_compilers_levels_and_tiers(cli, implementation, compiler, level, tier):
    flags = {"-O2": ("--cflags=-O2",), "-O3": (), "-Os": ("-o", "size")}[level]
    words = ("--impl", implementation, "--cc", compiler, "-p", tier, *flags)
    words += ("--method", "trace", "--secrets", 4)
    for subject in ((), ("--kernels", SOLVER)):
        outcome = cli("test", "--ct", *ROUNDS_AND_RANKS, *words, *subject)
        assert outcome.status == 0, outcome.stdout + outcome.stderr
        assert outcome.stdout.count("pass  ") == len(ROUNDS_AND_RANKS)


@pytest.mark.exhaustive
@pytest.mark.parametrize("scheme", ROUNDS_AND_RANKS[:3])
def test_the_blockwise_variant_at_each_rank(cli, scheme):
    outcome = cli("test", "--ct", scheme, "--impl", "aarch64-blockwise")
    expect_passes(outcome, ("aarch64-blockwise", "trace"))


@pytest.mark.exhaustive
def test_under_link_time_optimisation(cli):
    check_scheme(cli, SMALL, "--lto")
