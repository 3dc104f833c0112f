"""Runs of kernels, in reports and in comparisons."""

import re
from dataclasses import replace

import pytest

from mupq.store import Flag, Result
from tests.report.runs import EMULATED, REAL, modelled
from tests.report.test_formats import csv_rows, sections_of, table_and_notes

TITLE = "Kernels in instructions - emulated"


def kernels(name, costs, **fields):
    speed = {kernel: (cost,) * 5 for kernel, cost in costs.items()}
    return Result("toy", name, "kernels", "", {}, speed, **fields)


PLAIN = kernels("plain", {"ntt": 4000, "add": 90, "pack": 600}, repetitions={"add": 16})
NEON = kernels(
    "neon",
    {"ntt": 1000, "add": 30, "mul": 77},
    kernel_checks={"ntt": "plain"},
    repetitions={"add": 64},
    with_set_up=("add",),
)
MINE = kernels("mine", {"ntt": 500}, base="neon")
RUN = replace(EMULATED, results=(NEON, PLAIN))


def test_a_base_and_its_variants_stand_side_by_side(cli, stored):
    rows, notes = table_and_notes(cli("report", *stored(RUN)).stdout, TITLE)
    assert [row[1:] for row in rows] == [
        ["kernel", "plain", "neon", "over plain", "calls", "checked"],
        ["ntt", "4,000", "1,000", "4.00x", "1", "against plain"],
        ["add", "90", "30 (+)", "3.00x (+)", "16 to 64", "not checked"],
        ["mul", "-", "77", "-", "1", "not checked"],
        ["pack", "600", "-", "-", "1", "not checked"],
    ]
    assert "(+) The interval also holds" in notes


@pytest.mark.parametrize(
    ("argv", "heading", "cell"),
    [((), "over neon", "2.00x"), (("--baseline=plain",), "over plain", "8.00x")],
)
def test_a_variant_is_held_against_its_own_base(cli, stored, argv, heading, cell):
    text = cli("report", *stored(replace(RUN, results=(MINE, NEON, PLAIN))), *argv).stdout
    [(rows, _), _] = sections_of(text).values()
    assert (rows[0][-3], rows[1][-3], rows[1][-1]) == (heading, cell, "against plain; not mine")


def test_each_run_has_its_own_row_and_its_own_base(cli, stored):
    small = replace(
        RUN,
        toolchain=replace(RUN.toolchain, flags=("-Os", "-march=armv8-a")),
        results=(replace(NEON, speed={"ntt": (900,) * 5}), kernels("plain", {"ntt": 9000})),
    )
    text = cli("report", *stored(RUN, small)).stdout
    [rows] = (rows for title, (rows, _) in sections_of(text).items() if title.endswith(TITLE))
    assert [row[-6:-2] for row in rows[1:3]] == [
        ["-O3", "best 4,000", "1,000", "4.00x"],
        ["-Os", "9,000", "best 900", "10.00x"],
    ]


def test_a_spread_is_no_retry_and_a_flag_withholds(cli, stored):
    wide = replace(
        PLAIN, speed={"ntt": (4000, 4000, 9000)}, flags=(Flag("speed", "ntt", "x", "y"),)
    )
    text = cli("report", *stored(replace(RUN, results=(wide, NEON)))).stdout
    assert re.search(r"\| ntt +\| 4,000 \(\?\) \| +1,000 \| +- \(\?\) \|", text)


@pytest.mark.parametrize(
    "argv",
    ["md", "csv", "--format=md", "--full", "--format=latex", "--format=html", "--format=csv"],
)
def test_every_format_has_them_and_nothing_about_schemes(cli, stored, argv, monkeypatch):
    monkeypatch.setattr("mupq.report.plots.of", lambda _: [])
    few = replace(PLAIN, speed={"ntt": (4000,)}, no_estimate={"add": "stalls"})
    outcome = cli("report", argv, *stored(modelled(replace(RUN, results=(few, NEON)))))
    assert outcome.status == 0 and "ntt" in outcome.stdout and re.search("4,?000", outcome.stdout)
    assert re.search("set.up", outcome.stdout)
    if argv in ("--format=md", "--full", "--format=latex"):
        assert not re.search("(?i)key|level|retr[yi]|round trip|message|sizes", outcome.stdout)


def test_the_csv_ends_with_their_columns(cli, stored):
    ntt, add, *_ = csv_rows(cli("report", "--format=csv", *stored(RUN)))
    assert list(ntt.items())[-3:] == [
        ("repetitions", "1"),
        ("checked_against", "plain"),
        ("with_set_up", "no"),
    ]
    assert (add["with_set_up"], add["baseline"], add["speed_up"]) == ("yes", "plain", "3")


def test_two_implementations_are_compared_in_the_kernels_that_both_have(cli, stored):
    argv = ("--run", *stored(RUN), "--fail-above", 0)
    outcome = cli("compare", "plain", "neon", *argv)
    assert outcome.status == 0 and "4.000x" in outcome.stdout and "retr" not in outcome.stdout
    assert "pack: only in A" in outcome.stderr and "mul: only in B" in outcome.stderr
    assert "set-up (toy/neon add)" in outcome.stdout
    assert cli("compare", "neon", "plain", *argv).status == 1


def test_a_kernel_that_the_second_run_lost_trips_the_gate(cli, stored):
    fewer = replace(RUN, results=(NEON, kernels("plain", {"ntt": 4000, "add": 90})))
    outcome = cli("compare", *stored(RUN, fewer), "--fail-above", 0)
    assert outcome.status == 1 and "FAILED: toy/plain pack" in outcome.stderr
    assert cli("compare", *stored(fewer, RUN), "--fail-above", 0).status == 0


def test_kernels_are_no_baseline_for_operations(cli, stored):
    other = replace(REAL, results=(replace(PLAIN, scheme="one", implementation="ref"),))
    outcome = cli("compare", *stored(other, REAL), "--fail-above", 50)
    assert outcome.status == 1 and "A measured kernels, and B signatures" in outcome.stderr


def test_an_interrupt_does_not_move_a_speed_up(cli, stored):
    interrupted = replace(PLAIN, speed={"ntt": (4000, 4000, 4000, 4000, 24_000)})
    files = stored(replace(RUN, results=(NEON, interrupted)))
    text = cli("report", "--full", *files).stdout
    assert re.search(r"\| 4,000 \| +1,000 \| +4.00x \|", text)
    assert not re.search("means|Outliers", text)
    ntt, *_ = csv_rows(cli("report", "--format=csv", *files))
    assert (ntt["speed_up"], ntt["speed_up_of_means"]) == ("4", "8")
