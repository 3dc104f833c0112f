"""Our code gives its known answers with each version of gcc and clang, hardened or not."""

import pytest

from mupq import store
from tests.kernels import families
from tests.snova.sample import IMPLEMENTATIONS, ROUNDS_AND_RANKS
from tests.snova.test_budgets import too_large
from tests.support import compilers
from tests.support.boards import configuration_for
from tests.support.cores import CORE_BUILDS, KECCAK, core_claim

TUNED = [label for label in IMPLEMENTATIONS if label.endswith("/aarch64")]
SAMPLE = [f"{scheme}/aarch64" for scheme in ROUNDS_AND_RANKS]
OTHERS = ["snova-25-8-16-3-ssk/ref", "snova-24-5-16-4-esk/aarch64-blockwise"]
KERNELS = [f"{scheme}/{families.VARIANT}" for scheme in families.SAMPLE]
# What make test-system builds. Each compiler gets every round, and the two share the ranks.
SHARES = (
    ("snova-28-17-16-2-esk", "snova-r2-25-8-16-3-esk", "snova-r3-v-s"),
    ("snova-24-5-16-4-esk", "snova-r2-24-5-16-5-esk", "snova-r3-i-k-aes"),
)
USUAL = {
    (compiler, ""): {*(f"{scheme}/aarch64" for scheme in SHARES[turn]), *KERNELS[turn::2]}
    for turn, compiler in enumerate(compilers.NEWEST)
} | {(compiler, "hardened"): {SAMPLE[1]} for compiler in compilers.NEWEST}

# What Debian, Ubuntu and Fedora build their packages with, taken together.
HARDENING = (
    "-O2 -fPIE -fexceptions -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE={fortify} -Werror=format-security "
    "-Wformat -fstack-protector-strong -mbranch-protection=standard -fno-omit-frame-pointer "
    "-mno-omit-leaf-frame-pointer"
)
# The platform and the flags, by the name that docs/security.md gives.
BUILDS = {
    "": ("armv8-a+crypto", ""),
    "hardened": ("armv8-a+crypto", HARDENING),
    "armv8-a": ("armv8-a", ""),
    "fast SHA3": ("armv8.2-a+sha3", "-DPQV8_FAST_SHA3"),
}


def flags_for(compiler, flags):
    """Without what an older compiler lacks for AArch64."""
    family, _, number = compiler.partition("-")
    version, is_gcc = int(number), family == "gcc"
    if flags == HARDENING and (is_gcc or version >= 18):
        flags += " -fstack-clash-protection"
    return flags.format(fortify=2 if is_gcc and version < 12 else 3)


def case(compiler, build, label):
    row = "kernel-answer" if label in KERNELS else "known-answer"
    marks = [pytest.mark.system, pytest.mark.claim(row, detail=build)]
    marks += [] if label in USUAL.get((compiler, build), ()) else [pytest.mark.exhaustive]
    name = "-".join(filter(None, (compiler, build.replace(" ", "-"), label)))
    return pytest.param(compiler, build, label, id=name, marks=marks)


def cases():
    for compiler in compilers.ALL:
        tuned = TUNED if compiler in compilers.NEWEST else SAMPLE
        yield from (case(compiler, "", label) for label in (*tuned, *OTHERS, *KERNELS))
        yield from (case(compiler, "hardened", label) for label in (*SAMPLE, *OTHERS, *KERNELS))
        yield case(compiler, "armv8-a", "snova-25-8-16-3-ssk/aarch64")
        yield case(compiler, "fast SHA3", "snova-r2-24-5-16-4-shake-ssk/aarch64")


def checked_run(cli, runs, implementation, platform, *argv):
    """bench checks the known answer before it measures the stack and the code."""
    configuration_for(platform)
    argv = ("-p", platform, *argv, "--nospeed", "--nohashing", "--results", runs)
    outcome = cli("bench", implementation, *argv)
    assert outcome.status == 0, outcome.stderr
    run = store.load(store.newest(runs))
    assert [(each.label, each.checked_by) for each in run.results] == [
        (implementation, "known answer")
    ]
    return run


@pytest.mark.parametrize(("compiler", "build", "implementation"), list(cases()))
def test_one_record(cli, tmp_path, compiler, build, implementation):
    platform, flags = BUILDS[build]
    argv = ("--cc", compilers.command(compiler), f"--cflags={flags_for(compiler, flags)}")
    run = checked_run(cli, tmp_path, implementation, platform, *argv)
    assert f" {compiler.partition('-')[2]}." in run.toolchain.version
    if implementation.endswith("/aarch64") and not build:
        assert too_large(run) == []


def core_cases():
    """In CI, tests/model/test_baseline.py checks a known answer on each core with plain gcc."""
    sample = {("gcc-15", "cortex-a55", KECCAK), ("clang-22", "graviton3", KECCAK)}
    for case in ((cc, *build) for cc in ("gcc", *compilers.NEWEST) for build in CORE_BUILDS):
        yield pytest.param(*case, marks=() if case in sample else pytest.mark.exhaustive)


@pytest.mark.system
@core_claim("known-answer")
@pytest.mark.parametrize(("compiler", "board", "scheme"), list(core_cases()))
def test_each_core_gives_the_known_answer(cli, tmp_path, compiler, board, scheme):
    cc = compilers.command(compiler) if compiler in compilers.ALL else compiler
    assert too_large(checked_run(cli, tmp_path, f"{scheme}/aarch64", board, "--cc", cc)) == []
