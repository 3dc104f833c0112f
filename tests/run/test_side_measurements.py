"""A side measurement that fails costs its figure alone, unless it shows the scheme to be wrong."""

import pytest

from mupq import store
from mupq.build import Toolchain
from mupq.errors import HangError, MeasurementError
from mupq.run import Harness
from tests.harness import faults
from tests.support import needs
from tests.support.toys import write_scheme


@pytest.fixture
def bench(cli, toy_tree, tmp_path):
    def command(*argv):
        runs = tmp_path / "runs"
        outcome = cli("bench", "--schemes-from", toy_tree, "--results", runs, "-i", 1, *argv)
        return outcome, store.load(store.newest(runs))

    return command


def raising(error):
    def method(*_):
        raise error

    return method


def test_the_speed_stays_and_the_report_says_what_is_missing(
    cli, bench, toy_tree, tmp_path, monkeypatch
):
    tool = tmp_path / "size"
    tool.write_text("#!/bin/sh\necho 'is not an object file' >&2; exit 1\n")
    tool.chmod(0o755)
    monkeypatch.setattr(Toolchain, "binutil", lambda *_: str(tool))
    monkeypatch.setattr(Harness, "memory", raising(MeasurementError("no memory")))
    monkeypatch.setattr(Harness, "hashing", raising(HangError("no answer")))
    write_scheme(toy_tree, "toy", {"ref": {}, "twin": {}})
    outcome, run = bench()
    assert (outcome.status, run.failures, run.complete, len(run.results)) == (0, (), True, 2)
    for result in run.results:
        assert result.speed["sign"] and not (result.stack or result.hashing or result.code_size)
    remarks, names = zip(*(each.split(" (") for each in run.warnings), strict=True)
    assert remarks == (
        "No code size: is not an object file",
        "No stack use: no memory",
        "No hashing share: no answer",
    )
    assert all("toy/ref" in each and "toy/twin" in each for each in names)
    report = cli("report", "--results", tmp_path / "runs")
    assert all(remark in report.stdout and remark in outcome.stdout for remark in remarks)


def test_code_that_goes_wrong_on_the_painted_stack_fails(bench, toy_tree):
    """It reads memory that it never wrote."""
    reads_paint = faults.in_sign(
        "uint64_t deep[1 << 16]; volatile uint64_t *volatile at = deep;"
        "if (at[1 << 15] == 0xA7C15E93D2486BF1) sm[0] ^= 1;"
    )
    write_scheme(toy_tree, "toy", {"ref": reads_paint})
    outcome, run = bench("--nohashing")
    assert (outcome.status, run.results, run.warnings) == (1, (), ())
    assert (run.failures[0].stage, run.failures[0].message) == ("stack", "verify returned -1")


@needs.on_linux
@pytest.mark.parametrize("cc", ["gcc", pytest.param("clang", marks=pytest.mark.system)])
def test_sections_with_names_of_their_own_are_counted(bench, toy_tree, cc):
    sections = (
        '.section .fast,"ax"\n.zero 4000\n.section tables,"a"\n.zero 400\n'
        '.section .state,"aw"\n.zero 40\n.section .room,"aw",@nobits\n.zero 4\n'
        '.section .remark,""\n.zero 40000\n.section .note.GNU-stack,""\n'
    )
    write_scheme(toy_tree, "toy", {"ref": {}, "placed": {"placed.S": sections}})
    outcome, run = bench("--cc", cc, "--nohashing", "--nostack")
    assert outcome.status == 0, outcome.stderr
    ref, placed = (each.code_size for each in run.results)
    assert placed == store.CodeSize(ref.text + 4400, ref.data + 40, ref.bss + 4)
