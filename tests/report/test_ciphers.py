"""Ciphers in reports and comparisons, on a simulated chip and beside other machines."""

import csv
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from mupq import report, store
from mupq.report import Choice, plots, views
from mupq.report.model import Table
from tests.report.runs import REAL, SIMULATED_RUNS, cipher

OF_OTHER_KINDS = r"(?i)qemu|emulated|keypair|signat|hashing|retr[yi]|level|copies|caches"
ON_A_CORE = replace(REAL, results=(*REAL.results, cipher("ref", 59, 480)))


def tables_of(*runs, form=report.document):
    sections = form(views(runs, Choice()))
    return {each.title: each for each in sections if isinstance(each, Table)}


def with_results(run, change):
    return replace(run, results=tuple(map(change, run.results)))


def test_the_lengths_share_a_row_and_a_further_byte_is_between_whole_blocks():
    rows = tables_of(*reversed(SIMULATED_RUNS))["Speed in simulated cycles"].rows
    assert [" ".join(row[1:]) for row in rows] == [
        "ref xor 4,200 13,800 205,800 525.0 215.6 201.0 200.0 -",
        "ref xor-context 3,800 13,400 205,400 475.0 209.4 200.6 200.0 -",
        "avr xor 2,600 7,400 103,400 325.0 115.6 101.0 100.0 1.99x",
        "avr xor-context 2,200 7,000 103,000 275.0 109.4 100.6 100.0 1.99x",
        "avr fixed-xor 1,600 6,400 102,400 200.0 100.0 100.0 100.0 -",
    ]
    assert {row[0] for row in rows} == {"drip (!)"}


def test_what_takes_no_message_is_given_once():
    tables = tables_of(*SIMULATED_RUNS)
    calls = tables["Set-up and single calls in simulated cycles"]
    assert [" ".join(row[1:]) for row in calls.rows] == [
        "ref 900 100 3,200 - -",
        "avr 900 100 1,600 90 1,550",
    ]
    memory = tables["Memory in bytes - simulated"]
    assert len(memory.rows) == 2
    assert dict(
        zip((each.name for each in memory.columns[2:]), memory.rows[1][2:], strict=True)
    ) == {
        **{"flash": "1,520", "RAM": "23", "stack": "96", "+flash": "700"},
        **{"prepared stack": "22", "context": "57", "fixed context": "25"},
    }


def test_preparing_pays_once_all_of_its_steps_have():
    rows = tables_of(SIMULATED_RUNS[0])["Every operation in simulated cycles"].rows
    gains = {row[2]: row[-2:] for row in rows if row[1] == "avr"}
    assert gains["xor-context"] == ("1.18x", "3")  # 900 + 100, at 400 saved a use
    assert gains["block"] == gains["set-key"] == ("-", "-")


@pytest.mark.parametrize("argv", [(), ("--full",), ("--format", "latex")], ids=" ".join)
@pytest.mark.parametrize("count", [1, 3])
def test_the_notes_are_about_ciphers_on_a_simulator(cli, stored, argv, count):
    def with_tag(result):
        return replace(result, sizes=result.sizes | {"tag": 8})

    runs = (with_results(run, with_tag) for run in SIMULATED_RUNS[-count:])
    text = cli("report", *argv, *stored(*runs)).stdout
    for words in ("CALL to its RET", "not on a real chip", "no associated data", "(!) Published"):
        assert words in text
    assert not re.findall(OF_OTHER_KINDS, text)


def test_simulated_cycles_share_no_table_with_a_cores(cli, stored):
    tables = tables_of(ON_A_CORE, *SIMULATED_RUNS)
    assert "Speed in cycles (signatures)" in tables
    real, chip = (tables[f"Speed in {u}cycles (stream ciphers)"] for u in ("", "simulated "))
    assert [{row[2] for row in each.rows} for each in (real, chip)] == [
        {"pi"},
        {"atmega128 simulated"},
    ]
    names = [each.name for each in tables["Memory in bytes (stream ciphers)"].columns]
    assert "code" in names and "flash" not in names
    outcome = cli("compare", *stored(ON_A_CORE, SIMULATED_RUNS[0]))
    assert outcome.status == 1 and "No ratio crosses units" in outcome.stderr


def test_builds_keep_their_own_rows_and_the_best_is_marked():
    def small(run):
        toolchain = replace(run.toolchain, flags=("-Os", "-mmcu=atmega128"))
        return replace(run, toolchain=toolchain, results=(cipher("ref", run.message_bytes, 4000),))

    rows = tables_of(*SIMULATED_RUNS, *map(small, SIMULATED_RUNS))["Speed in simulated cycles"].rows
    assert [row[2:6] for row in rows if row[1] == "ref" and row[3] == "xor"] == [
        ("-O3", "xor", "best 4,200", "best 13,800"),
        ("-Os", "xor", "5,000", "17,000"),
    ]


def test_a_flag_on_a_prepared_figure_is_marked_and_explained_in_a_sweep():
    def flag(result):
        found = store.Flag("speed", "xor-context", "carried-over", "xor-context keeps state")
        return replace(result, prepared=replace(result.prepared, flags=(found,)))

    runs = [with_results(run, flag) for run in SIMULATED_RUNS]
    text = report.markdown(report.summary(views(runs, Choice())))
    assert "2,200 (?)" in text and "275.0 (?)" in text and "withheld" in text
    assert "drip/avr: xor-context keeps state" in text and "(?) This figure may mislead" in text


def test_noise_is_not_taken_for_retries():
    noisy = replace(cipher("ref", 59, 480), speed={"xor": (100, 100, 100, 200, 200)})
    [row, _] = tables_of(replace(REAL, results=(noisy,)))["Speed in cycles"].rows
    assert row[2:4] == ("xor", "100")


def test_csv_keeps_each_units_cost_per_byte_apart(cli, stored):
    text = cli("report", "--format", "csv", *stored(ON_A_CORE, *SIMULATED_RUNS)).stdout
    rows = {
        (row["implementation"], row["operation"], row["message_bytes"]): row
        for row in csv.DictReader(text.splitlines())
        if row["scheme"] == "drip"
    }
    names = ("per_byte_in_cycles", "per_byte_in_simulated_cycles", "flash_bytes", "ram_bytes")
    assert [rows["avr", "xor", "64"][each] for each in names] == ["", "115.625", "1520", "23"]
    assert [rows["ref", "xor", "59"][each] for each in names] == ["49.492", "", "", ""]
    assert rows["avr", "xor", "64"]["further_byte_in_simulated_cycles"] == "100"
    names = ("prepared", "prepared_key_bytes", "per_byte_in_simulated_cycles")
    assert [rows["avr", "set-key", "8"][each] for each in names] == ["yes", "57", ""]


def test_pqm4s_layout_gives_the_unit_and_the_length(cli, stored):
    lines = cli("report", "csv", *stored(SIMULATED_RUNS[1])).stdout.splitlines()
    assert lines[0].startswith("Speed Evaluation,simulated atmega128")
    assert "Messages of 64 bytes." in lines[5] and "Xor [simulated cycles] (mean)" in lines[6]
    assert lines[7].startswith("drip (3 executions),avr,7400,7400,7400")


def test_pqm4s_layout_heads_ciphers_as_it_does_the_other_kinds(cli, stored):
    text = cli("report", "md", *stored(SIMULATED_RUNS[1])).stdout
    assert "## Stream Ciphers\n| scheme | implementation | xor [simulated cycles] |" in text
    assert "## Stream Ciphers\n| Scheme | Implementation | Xor [bytes] |" in text


def test_cost_is_plotted_against_flash():
    sheets = plots.of(views(SIMULATED_RUNS[:1], Choice()))
    texts = {each.name: " ".join(ElementTree.fromstring(each.svg()).itertext()) for each in sheets}
    assert list(texts) == ["speed-up-stream", "cost-and-size-stream"]
    assert "flash (bytes)" in texts["cost-and-size-stream"]
    assert not re.findall(OF_OTHER_KINDS, " ".join(texts.values()))


def test_runs_are_joined_only_at_one_length(cli, stored):
    first = SIMULATED_RUNS[0]
    halves = (replace(first, results=(each,)) for each in first.results)
    assert "1.62x" in cli("report", "--join", *stored(*halves)).stdout
    assert "different message length" in cli("report", "--join", *stored(*SIMULATED_RUNS)).stderr


def test_the_gate_judges_one_exact_pair_and_lets_a_further_form_pass(cli, stored):
    [path] = stored(SIMULATED_RUNS[-1])
    outcome = cli("compare", "ref", "avr", "--run", path, "--fail-above", "0")
    assert outcome.status == 0 and "5 compared, 0 failed, 0 undecided" in outcome.stderr
    assert "fixed-xor: only in B" in outcome.stdout and "not on a real chip" in outcome.stdout
    assert not re.findall("retr[yi]|randomness", outcome.stdout)
    assert cli("compare", "avr", "ref", "--run", path, "--fail-above", "0").status == 1


@pytest.mark.parametrize(
    ("after", "cause"),
    [
        ((cipher("ref", 1024, 3201, 1), cipher("avr", 1024, 1600)), "drip/ref xor: B costs 0.03%"),
        (
            (cipher("ref", 1024, 3200), replace(cipher("ref", 1024, 1600), implementation="avr")),
            "drip/avr fixed-xor: B has no samples",
        ),
    ],
)
def test_the_gate_fails_on_one_more_cycle_or_a_lost_form(cli, stored, after, cause):
    before = SIMULATED_RUNS[-1]
    outcome = cli("compare", *stored(before, replace(before, results=after)), "--fail-above", "0")
    assert outcome.status == 1 and f"FAILED: {cause}" in outcome.stderr
