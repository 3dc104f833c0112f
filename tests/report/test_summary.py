"""The short report, and what --full adds."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from mupq import paths
from mupq.report.model import Notes
from mupq.report.text import show
from mupq.store import Failure, Flag
from tests.report.runs import EMULATED, REAL, modelled, result
from tests.report.test_formats import csv_rows, sections_of


@pytest.mark.parametrize("name", ["benchmarks", "modelled-rpi4"])
def test_one_scheme_fits_one_screen(cli, name):
    run = paths.data_root() / "results" / f"{name}.json"
    lines = cli("report", run, "--schemes", "snova-r3-i-s").stdout.splitlines()
    assert len(lines) <= 42 and max(len(line) for line in lines if line.startswith("|")) <= 100
    assert any("Prepared keys" in line for line in lines)


def test_empty_columns_go(cli, stored):
    bare = result("one", "fast", 10, stack={}, hashing={})
    sections = sections_of(cli("report", *stored(replace(REAL, results=(bare,)))).stdout)
    assert [rows[0][2:] for rows, _ in sections.values() if rows] == [
        ["keypair", "sign", "verify"],
        ["code"],
    ]


def test_all_that_guards_against_a_wrong_reading_stays(cli, stored):
    cached = Flag("speed", "verify", "carried-over", "verify reuses what sign computed")
    rows = (
        result("toy", "ref", 1000, 9, seed=1, security="broken", security_note="Forgery."),
        result("toy", "fast", 100, flags=(cached,), libraries=("libgmp.a",), heap={"sign": 4321}),
    )
    run = replace(EMULATED, results=rows, failures=(Failure("toy", "bad", "check", "wrong"),))
    text = cli("report", *stored(modelled(replace(run, complete=False)))).stdout
    guards = ["in modelled cycles - modelled Cortex-A72", "were not measured", "off by 5.4%"]
    guards += ["toy (!)", "Forgery", "50 (?)", "- (?)", "verify reuses", r"fast (\*)", "libgmp.a"]
    guards += ["toy/bad failed", "Too few samples", "did not finish", "4,321"]
    assert [each for each in guards if each not in text] == []


def test_flags_of_rows_that_are_left_out_are_a_flag_away(cli, stored):
    deep = result("other", "ref", 5, flags=(Flag("stack", "sign", "large-stack", "it is deep"),))
    [path] = stored(replace(REAL, results=(*REAL.results, deep), warnings=tuple(deep.warnings)))
    assert "it is deep" not in cli("report", path, "--schemes", "one").stdout
    assert "it is deep" in cli("report", path, "--schemes", "one", "--full").stdout


def test_a_variant_has_its_speed_up_over_its_base(cli, stored):
    run = replace(REAL, results=(*REAL.results, result("one", "mine", 600, base="fast")))
    rows, _ = sections_of(cli("report", *stored(run)).stdout)["Speed-up over the base, in cycles"]
    assert rows[1:] == [["one", "mine", "fast", "1.50x", "1.50x", "1.50x"]]


@pytest.mark.parametrize("argv", [(), ("--full",)])
@pytest.mark.parametrize("others", [(), (replace(REAL, seed=8, warnings=("It was hot.",)),)])
def test_a_note_is_said_once(cli, stored, argv, others):
    text = cli("report", *argv, *stored(replace(REAL, warnings=("It was hot.",)), *others)).stdout
    notes = Counter(line for line in text.splitlines() if line.startswith("- "))
    assert set(notes.values()) == {1} and "- It was hot." in notes


def test_a_failure_in_a_sweep_names_its_build(cli, stored):
    small = replace(REAL.toolchain, flags=("-Os", "-march=armv8-a"))
    failed = replace(
        REAL, toolchain=small, results=(), failures=(Failure("x", "y", "check", "no"),)
    )
    assert "In -Os: x/y failed (check): no" in cli("report", *stored(REAL, failed)).stdout


def test_a_signature_of_varying_length_is_shown_at_its_mean(cli, stored):
    rows = (
        result("toy", "ref", 9, 1, signature_lengths=(150,), signature_seen=150),
        result("toy", "fast", 9, 3, signature_lengths=(150, 160, 170), signature_seen=150),
    )
    [path] = stored(replace(REAL, results=rows))
    text = cli("report", path).stdout
    assert "signature mean 160." in text and "the longest possible has 200 bytes (toy)" in text
    [_, sizes], _ = sections_of(cli("report", path, "--full").stdout)["Sizes"]
    assert sizes[-1] == "mean 160"
    row = csv_rows(cli("report", path, "--format=csv"))[-1]
    assert (row["signature_bytes"], row["mean_signature_bytes"]) == ("200", "160")


@pytest.mark.parametrize(("columns", "widest"), [(60, 60), (200, 100)])
def test_a_terminal_gets_notes_wrapped_between_words(monkeypatch, capsys, columns, widest):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    note = "built with -mtune=cortex-a72 " * 9
    show([Notes("Notes", (note,))])
    _, *lines = re.sub(r"\x1b\[\d*m", "", capsys.readouterr().out).splitlines()
    assert widest - 20 < max(map(len, lines)) <= widest
    assert " ".join(lines).split() == note.split()
