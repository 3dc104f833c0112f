import csv
import io
import os
import re
import sys
from dataclasses import replace

import pytest

from mupq import report, store
from mupq.report.comma_separated import comma_separated
from mupq.report.view import view_of
from mupq.store import CodeSize, Compiler, Counter, Failure, Hashing, Machine, Result, Run, Skipped

SIZES = {"public-key": 1016, "secret-key": 48, "signature": 248}
REF = Result(
    "toy",
    "ref",
    "sign",
    "known answer",
    SIZES,
    speed={"keypair": (9000,), "sign": (5000, 1000, 3000, 2000, 19000)},
    stack={"keypair": 4096, "sign": 8192},
    hashing={"keypair": Hashing(1, 8), "sign": Hashing(1, 100_000)},
    code_size=CodeSize(1000, 20, 3),
    level=1,
    security="ok",
    symmetric="portable",
)
FAST = replace(
    REF, implementation="fast", speed={"sign": (100, 175, 300, 525, 900)}, symmetric="tuned"
)
RUN = Run(
    started="2030-01-02T03:04:05Z",
    revision="abc123",
    seed=7,
    message_bytes=59,
    machine=Machine("armv8-a", "qemu", "QEMU cortex-a72", emulated=True),
    toolchain=Compiler("gcc", "gcc 12.2", ("-O3", "-march=armv8-a"), lto=False),
    counter=Counter("qemu", "instructions"),
    results=(REF, FAST),
    complete=True,
)


def text_of(run):
    return report.markdown(report.document([view_of(run)]))


def tables_of(run):
    """By title: the headings, then the rows."""
    tables = {}
    for title, body in re.findall(r"## (.*)\n\n((?:\|.*\n)+)", text_of(run)):
        rows = [re.split(r" *(?<!\\)\| *", line)[1:-1] for line in body.splitlines()]
        assert all(re.fullmatch("-+:?", cell) for cell in rows.pop(1))
        tables[title.removesuffix(" - emulated")] = rows
    return tables


def test_speed_figures():
    assert tables_of(RUN)["Speed: sign"][1:] == [
        ["toy", "ref", "5", "3,000", "2,000", "5,000", "6,000", "± 155%", "1.00x"],
        ["toy", "fast", "5", "300", "175", "525", "400", "± 101%", "15.00x"],
    ]
    assert tables_of(RUN)["Speed: keypair"][1:] == [["toy", "ref", "1", *["9,000"] * 4, "1.00x"]]


def test_the_other_figures():
    tables = tables_of(RUN)
    assert tables["Stack"][1] == ["toy", "ref", "4,096", "8,192"]
    assert tables["Code size"][1] == ["toy", "ref", "1,000", "20", "3", "1,023"]
    assert tables["Share of hashing and AES"][1] == ["toy", "ref", "12.5", "<0.1"]
    assert tables["Sizes"][1:] == [["toy", "1", "1,016", "48", "248"]]


@pytest.mark.parametrize("unit", ["cycles", "instructions", "nanoseconds"])
def test_every_heading_has_the_runs_unit_and_no_other(unit):
    tables = tables_of(replace(RUN, counter=Counter("any", unit)))
    assert tables["Speed: sign"][0][3:7] == [
        f"{n} ({unit})" for n in ("median", "Q1", "Q3", "mean")
    ]
    headings = " ".join(heading for rows in tables.values() for heading in rows[0])
    assert set(re.findall("cycles|instructions|nanoseconds", headings)) == {unit}


def test_a_speed_up_needs_a_baseline_of_the_same_scheme():
    results = (REF, replace(FAST, scheme="other"), replace(FAST, speed={"sign": (0,)}))
    rows = tables_of(replace(RUN, results=results))["Speed: sign"]
    assert [row[-1] for row in rows] == ["speed-up (of means, over ref)", "1.00x", "-", "-"]
    rows = tables_of(replace(RUN, results=(FAST, replace(REF, implementation="clean"))))
    assert [row[-1] for row in rows["Speed: sign"]] == [
        "speed-up (of means, over clean)",
        "15.00x",
        "1.00x",
    ]


def test_signatures_and_kems_have_tables_of_their_own():
    sizes = {"public-key": 800, "secret-key": 1632, "ciphertext": 768, "shared-secret": 32}
    speed = {"keypair": (1,), "encaps": (2,), "decaps": (39, 41)}
    kem = Result("box", "clean", "kem", "known answer", sizes, speed)
    tables = tables_of(replace(RUN, results=(kem, REF)))
    assert tables["Overview: sizes, medians and means (signatures)"][1:] == [
        ["toy", "ref", "1,016", "248", "9,000", "6,000 ± 155%"]
    ]
    assert tables["Overview: sizes and medians (KEMs)"][1:] == [
        ["box", "clean", "800", "768", "1", "2", "40"]
    ]
    assert tables["Sizes (KEMs)"][1:] == [["box", "-", "800", "1,632", "768", "32"]]
    assert [row[0] for row in tables["Speed: keypair (KEMs)"][1:]] == ["box"]


def test_a_variant_is_compared_with_its_base():
    variant = replace(FAST, implementation="mine", base="fast", speed={"sign": (200,) * 5})
    rows = tables_of(replace(RUN, results=(REF, FAST, variant)))["Speed: sign"]
    assert rows[0][-3:] == [
        "speed-up (of means, over ref)",
        "base",
        "speed-up (of means, over base)",
    ]
    assert [row[-3:] for row in rows[2:]] == [["15.00x", "-", "-"], ["30.00x", "fast", "2.00x"]]


def test_a_signature_of_varying_length_is_given_as_a_bound():
    run = replace(RUN, results=(replace(REF, signature_seen=200),))
    assert tables_of(run)["Sizes"][1][-1] == "up to 248"
    assert "has 200 bytes (toy)" in text_of(run)
    assert "up to" not in text_of(replace(RUN, results=(replace(REF, signature_seen=248),)))


def test_the_method_says_whose_code_ran():
    theirs = replace(FAST, scheme="other", symmetric="pqclean", origin="a crate")
    text = text_of(replace(RUN, results=(FAST, theirs)))
    assert "flags allow (toy/fast)." in text and "share is not measured (other/fast)." in text
    assert "Source: a crate (other)." in text


@pytest.mark.parametrize("symmetric", ["portable", "tuned", "pqclean"])
def test_hashing_of_its_own_is_never_called_ours(symmetric):
    own = replace(FAST, symmetric=symmetric, own_symmetric=("mix.c",), hashing={})
    text = report.markdown(
        report.document([view_of(replace(RUN, results=(own,)))], standalone=True)
    )
    assert set(re.findall(r"Hashing and AES: .*?\)\.", text)) == {
        "Hashing and AES: its own, in whole or part (toy/fast)."
    }
    assert "no share is measured: mix.c (fast)." in text

    run = replace(RUN, results=(own, replace(FAST, scheme="other")))
    text = report.markdown(report.document([view_of(run)], standalone=True))
    assert set(re.findall(r"flags allow \((.*?)\)", text)) == {"the other schemes' fast"}


def test_what_was_not_measured_has_no_table():
    bare = replace(REF, speed={}, hashing={}, code_size=None)
    assert list(tables_of(replace(RUN, results=(bare,)))) == ["Stack", "Sizes"]
    assert tables_of(replace(RUN, results=())) == {}


def test_the_method_stands_beneath():
    method = text_of(RUN).partition("## Method")[2]
    for fact in ("not cycles", "armv8-a (qemu, emulated)", "gcc 12.2", "-O3 -march=armv8-a"):
        assert fact in method
    for fact in ("without LTO", "plain C (ref)", "59-byte", "seed 7", "abc123"):
        assert fact in method
    assert "##" not in method


def test_every_title_of_an_emulated_run_says_so():
    titles = re.findall(r"## (.*)\n\n\|", text_of(RUN))
    assert len(titles) == 7 and all(title.endswith(" - emulated") for title in titles)
    assert "emulated" not in text_of(replace(RUN, machine=replace(RUN.machine, emulated=False)))


def test_a_weak_set_is_marked_in_every_table():
    run = replace(RUN, results=(replace(REF, security="below-level", security_note="Forgery."),))
    assert {row[0] for rows in tables_of(run).values() for row in rows[1:]} == {"toy (!)"}
    assert "(!) below-level: Forgery (toy)." in text_of(run)


def test_all_that_went_wrong_is_shown():
    text = text_of(
        replace(
            RUN,
            counter=Counter("clock", "nanoseconds"),
            results=(replace(REF, checked_by="round trip"),),
            failures=(Failure("toy", "bad", "build", "In function f:\nx.c:1: error: no\n ^"),),
            skipped=(Skipped("toy", "avx2", "needs an x86_64 CPU"),),
            warnings=("The CPU was throttled.",),
            complete=False,
        )
    )
    assert "did not finish" in text
    assert "nanoseconds come from an emulator" in text
    assert "checked by round trips and negative tests only (toy/ref)" in text
    assert "toy/bad failed (build): x.c:1: error: no\n" in text
    assert "needs an x86_64 CPU (toy/avx2)" in text
    assert "The CPU was throttled." in text


def test_names_stay_text():
    run = replace(RUN, results=(replace(REF, scheme="=a|b,<i>\n_c_d"),))
    assert tables_of(run)["Stack"][1][0] == r"=a\|b,\<i> \_c_d"
    [row, _] = csv.DictReader(io.StringIO(comma_separated([view_of(run)])))
    assert row["scheme"] == "'=a|b,<i>\n_c_d"


def test_csv_has_a_row_for_each_operation():
    rows = list(csv.DictReader(io.StringIO(comma_separated([view_of(RUN)]))))
    assert [(row["implementation"], row["operation"], row["median"]) for row in rows] == [
        ("ref", "keypair", "9000"),
        ("ref", "sign", "3000"),
        ("fast", "sign", "300"),
        ("fast", "keypair", ""),
    ]
    expected = {"unit": "instructions", "q3": "525", "speed_up": "10", "stack_bytes": "8192"}
    expected |= {"signature_bytes": "248", "symmetric": "tuned", "revision": "abc123"}
    assert expected.items() <= rows[2].items()


def test_a_narrow_terminal_loses_no_digit(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setenv("COLUMNS", "30")
    report.print_tables(
        replace(RUN, results=(replace(REF, speed={"sign": (1234567890123,)}),)), full=True
    )
    assert terminal.getvalue().count("1,234,567,890,123") == 5
    assert "## " not in terminal.getvalue()


def test_the_command_takes_the_newest_run_or_a_named_one(cli, tmp_path):
    older = replace(RUN, revision="older", complete=False)
    store.save(older, tmp_path / "z.json")
    os.utime(tmp_path / "z.json", (1e9, 1e9))
    store.save(RUN, tmp_path / "a.json")
    expected = report.markdown(report.summary([view_of(RUN)]))
    assert cli("report", "--results", tmp_path).stdout == expected
    assert cli("report", "--format", "md", tmp_path).stdout == expected
    outcome = cli("report", "--format", "csv", tmp_path / "z.json")
    assert (outcome.status, outcome.stdout) == (0, comma_separated([view_of(older)]))
    assert "did not finish" in outcome.stderr


def test_the_command_says_what_is_wrong(cli, tmp_path):
    nothing = cli("report", "--results", tmp_path / "none")
    assert nothing.status == 1 and "there is no run in" in nothing.stderr
    (tmp_path / "cut.json").write_text("{")
    cut = cli("report", tmp_path / "cut.json")
    assert cut.status == 1 and "cut.json" in cut.stderr
    assert cli("report", "md", "a.json", "b.json").status == 2
