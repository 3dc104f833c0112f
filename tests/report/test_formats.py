"""The command: several runs, chosen rows, and each format."""

import csv
import io
import re
from dataclasses import replace
from html import escape

import pytest

from mupq.store import CoreState, Failure
from tests.report.runs import AWKWARD, AWKWARD_RUN, EMULATED, REAL, result


def sections_of(text):
    """By title: a table's headings and rows, and the lines under it."""
    sections = {}
    for section in text.split("## ")[1:]:
        title, *lines = section.splitlines()
        rows = [re.split(r" *(?<!\\)\| *", line)[1:-1] for line in lines if line.startswith("|")]
        sections[title] = rows[:1] + rows[2:], " ".join(x for x in lines if x.startswith("- "))
    return sections


def table_and_notes(text, title):
    """The rows of one table, and the notes of the whole report."""
    sections = sections_of(text)
    return sections[title][0], " ".join(notes for _, notes in sections.values())


def csv_rows(outcome):
    return list(csv.DictReader(io.StringIO(outcome.stdout)))


def test_boards_stand_side_by_side_each_with_its_own_unit_and_baseline(cli, stored):
    rows, _ = sections_of(cli("report", "--full", *stored(REAL, EMULATED)).stdout)["Speed: sign"]
    assert rows[0][2:] == [
        "pi: median (cycles)",
        "pi: speed-up (of means, over ref)",
        "model, emulated: median (instructions)",
        "model, emulated: speed-up (of means, over ref)",
    ]
    assert rows[1:] == [
        ["one", "ref", "9,000", "1.00x", "4,000", "1.00x"],
        ["one", "fast", "900", "10.00x", "2,000", "2.00x"],
        ["three (!)", "ref", "100,000", "1.00x", "-", "-"],
        ["three (!)", "fast", "20,000", "5.00x", "6,000", "-"],
    ]


def test_two_runs_of_one_board_are_not_merged(cli, stored):
    clang = replace(REAL, toolchain=replace(REAL.toolchain, version="clang 14"))
    sections = sections_of(cli("report", "--full", *stored(REAL, clang)).stdout)
    rows, _ = sections["Code size"]
    assert rows[0][2:] == ["pi, gcc 12.2: total (bytes)", "pi, clang 14: total (bytes)"]
    for compiler in ("gcc 12.2", "clang 14"):
        assert sections[f"Method: pi, {compiler}"][1].startswith(f"- Compiler: {compiler}")


@pytest.mark.parametrize("others", [(), (EMULATED,)])
def test_every_table_in_latex_has_the_method_and_the_warnings_under_it(cli, stored, others):
    run = replace(REAL, warnings=("It was hot.",), failures=(Failure("x", "y", "build", "no"),))
    text = cli("report", "--format", "latex", *stored(run, *others)).stdout
    tables = re.findall(r"begin\{table\}.*?end\{table\}", text, re.DOTALL)
    tables = [each for each in tables if "Speed in instructions" not in each]
    assert len(tables) >= 7
    facts = "cycles|pi (local), Cortex-A72|perf|gcc 12.2|-O3|plain C|n = 5|abc123|hot|x/y|(!)"
    for notes in tables:
        assert [fact for fact in facts.split("|") if fact not in notes] == []


def test_rows_that_are_left_out_still_warn(cli, stored):
    quick = result("quick", "ref", 5, core_state=CoreState(pace=(2000,)))
    slow = result("slow", "ref", 5, core_state=CoreState(pace=(1000,)))
    [path] = stored(replace(REAL, results=(quick, slow)))
    assert "frequency fell" in cli("report", path, "--schemes", "slow").stdout
    rows = csv_rows(cli("report", path, "--schemes", "slow", "--format", "csv"))
    assert rows[0]["clock_sagged"] == "yes"


def test_a_retry_in_a_baseline_of_one_sample_does_not_double_the_speed_up(cli, stored):
    slow = result("one", "ref", 0, speed={"sign": (2000,)})
    fast = result("one", "fast", 0, speed={"sign": (200, 100, 100, 100, 100)})
    text = cli("report", *stored(replace(REAL, results=(slow, fast))), "--impl", "fast").stdout
    rows, notes = table_and_notes(text, "Speed in cycles")
    assert rows[1][-1] == "10.00x" and "may include a retry: one/ref" in notes
    assert "retry" not in cli("report", *stored(REAL)).stdout


def test_a_speed_up_covers_the_same_retries_on_both_sides(cli, stored):
    attempts = (3, 1, 4, 1, 5, *[1] * 20)
    slow = result("one", "ref", 0, speed={"sign": tuple(200 * each for each in attempts[:5])})
    fast = result("one", "fast", 0, speed={"sign": tuple(100 * each for each in attempts)})
    text = cli("report", *stored(replace(REAL, results=(slow, fast))), "--impl", "fast").stdout
    rows, notes = table_and_notes(text, "Speed in cycles")
    assert rows[1][-1] == "2.00x" and "inputs that both had" in notes


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--schemes first", "one/ref:1 one/fast:10"),
        ("--schemes t*,one --impl fast", "one/fast:10 three/fast:5"),
        ("--schemes ONE/Fast,crypto_sign/three/ref/", "one/fast:10 three/ref:1"),
        ("--schemes crypto_sign/one/ --exclude One/ref --baseline REF", "one/fast:10"),
        ("--level 3 --impl FAST --baseline crypto_sign/One/fast/", "three/fast:0.045"),
        ("--exclude first --impl r*", "three/ref:1"),
        ("--level 3,5", "three/ref:1 three/fast:5"),
        ("--level 1 --baseline fast", "one/ref:0.1 one/fast:1"),
        ("--level 3 --baseline one/fast", "three/ref:0.009 three/fast:0.045"),
    ],
)
def test_choosing_rows_and_the_baseline(cli, stored, options, expected):
    rows = csv_rows(cli("report", *stored(REAL), "--format", "csv", *options.split()))
    signing = (row for row in rows if row["operation"] == "sign")
    assert [f"{r['scheme']}/{r['implementation']}:{r['speed_up']}" for r in signing] == (
        expected.split()
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--schemes thre", "Did you mean three"),
        ("--impl slow", "no implementation"),
        ("--level 5", "no result is left"),
        ("--level 12", "from 1 to 5"),
        ("--baseline fats", "Did you mean fast"),
    ],
)
def test_a_choice_of_nothing_is_wrong_usage(cli, stored, options, message):
    outcome = cli("report", *stored(REAL), *options.split())
    assert (outcome.status, outcome.stdout) == (2, "") and message in outcome.stderr


def test_no_csv_column_holds_two_units(cli, stored):
    rows = csv_rows(cli("report", *stored(REAL, EMULATED), "--format", "csv"))
    cells = [(r["emulated"], r["median_in_cycles"], r["median_in_instructions"]) for r in rows]
    assert (cells[1], cells[13]) == (("no", "9000", ""), ("yes", "", "4000"))
    heading = cli("report", *stored(REAL, EMULATED), "--format", "csv").stdout.split("\n")[0]
    assert len(set(heading.split(","))) == len(heading.split(","))


@pytest.mark.parametrize("argv", ["md", "csv", "--format=md", "--format=latex", "--format=html"])
def test_emulation_and_weak_sets_are_marked(cli, stored, argv):
    text = cli("report", argv, *stored(EMULATED)).stdout
    assert "emulated" in text and "(!) Published attacks" in text
    assert "cycles" not in text.replace("not cycles", "")


def test_the_suffix_chooses_the_format_and_no_run_is_overwritten(cli, stored, tmp_path):
    [path] = stored(REAL)
    assert cli("report", path, "--output", tmp_path / "t.tex").stdout == ""
    assert (tmp_path / "t.tex").read_text() == cli("report", path, "--format", "latex").stdout
    before = path.read_bytes()
    assert cli("report", path, "--output", path).status == 2
    assert path.read_bytes() == before


def test_names_stay_text(cli, stored):
    [path] = stored(AWKWARD_RUN)
    page = cli("report", path, "--format", "html").stdout
    assert "<i>" not in page and page.count("</script>") == 1
    assert escape(AWKWARD).encode("ascii", "xmlcharrefreplace").decode() in page
    assert r"=a\textbar{}b\&c\_d\textless{}i" in cli("report", path, "--format", "latex").stdout
    lines = list(csv.reader(io.StringIO(cli("report", "csv", path).stdout)))
    assert {len(line) for line in lines} == {11}
    assert [f"'{AWKWARD}"] * 2 in [line[:2] for line in lines]
    assert r"| =a\|b&c_d\<i>" in cli("report", "md", path).stdout


def test_the_csv_of_pqm4(cli, stored):
    speed = {"keypair": (1, 2), "encaps": (30, 35), "decaps": (600, 400)}
    kem = result("box", "clean", 0, kind="kem", speed=speed)
    text = cli("report", "csv", *stored(replace(REAL, results=(REAL.results[1], kem)))).stdout
    lines = [line.rstrip(",") for line in text.splitlines()]
    assert [line for line in lines if line.endswith("Evaluation")] == [
        f"{name} Evaluation" for name in ("Speed", "Memory", "Hashing", "Size")
    ]
    assert lines[1] == "Key Encapsulation Schemes"
    assert lines[2].startswith("Scheme,Implementation,Key Generation [cycles] (mean),Key Gener")
    assert lines[2].endswith(",Decapsulation [cycles] (min),Decapsulation [cycles] (max)")
    assert lines[3:5] == [
        "box (2 executions),clean,1,1,2,32,30,35,500,400,600",
        "Signature Schemes",
    ]
    assert {"one,fast,1000,2000,3000", "one,fast,25.0,25.0,25.0"} < set(lines)
    assert lines[-1] == "one,fast,5000,20,3,5023"


def test_a_withheld_share_leaves_the_others_in_the_layout_of_pqm4(cli, stored):
    whole = REAL.results[1]
    shares = {name: share for name, share in whole.hashing.items() if name != "keypair"}
    run = stored(replace(REAL, results=(replace(whole, hashing=shares),)))
    assert "\none,fast,,25.0,25.0," in cli("report", "csv", *run).stdout
    assert "\n| one | fast |  | 25.0% | 25.0% |\n" in cli("report", "md", *run).stdout


def test_the_markdown_of_pqm4(cli, stored):
    lines = cli("report", "md", *stored(EMULATED)).stdout.splitlines()
    assert lines[:2] == ["# Speed Evaluation", "## Key Encapsulation Schemes"]
    assert lines[5].startswith("| scheme | implementation | key generation [instructions] | sign [")
    assert lines[7].startswith("| one (5 executions) | fast | AVG: 4,000 <br /> MIN: 4,000 <br /> ")
    assert "| one | fast | 25.0% | 25.0% | 25.0% |" in lines
